// The ops that a core's loops issue again and again. A call with the same arguments as before reuses its op, whose
// parameters and addresses have been checked; all that depends on the state of the core is still looked at each time.
//
//     const auto key = KeyOf(api, site, tensor, count);
//     if (Op* op = core.recurring.Find(key); op != nullptr && core.buffers.Leases(tensor)) return core.Reissue(*op);
//     ...
//     core.Issue(op);
//     core.recurring.Keep(key, op);
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "machine/op.h"

namespace glasscore {

// All that a call's op depends on, but for its `parameters`, its address in GM and the leases of its tensors.
template <size_t kWords>
using CallKey = std::array<uint64_t, kWords>;

inline uint64_t KeyWord(uint64_t value) { return value; }

template <typename T>
uint64_t KeyWord(Narrow<T> value)
{
    return static_cast<uint64_t>(value.given);
}

// Not in the order of the fields, or g++ would take them in one load, which stalls behind the caller's narrow stores.
inline uint64_t KeyWord(const Local& tensor)
{
    const uint32_t kind = static_cast<uint32_t>(tensor.position) | uint32_t{tensor.buffer} << 8 |
                          static_cast<uint32_t>(tensor.type) << 24;
    return tensor.address | uint64_t{kind} << 32;
}

template <typename... Arguments>
[[gnu::always_inline]] inline CallKey<3 + sizeof...(Arguments)> KeyOf(const char* api, Site site,
                                                                      const Arguments&... arguments)
{
    return {reinterpret_cast<uint64_t>(api), reinterpret_cast<uint64_t>(site.file), site.line, KeyWord(arguments)...};
}

class RecurringOps {
public:
    static constexpr uint32_t kMaxOps = 128;

    void Reset();

    template <size_t kWords>
    [[gnu::always_inline]] Op* Find(const CallKey<kWords>& key)
    {
        faultless_ = true;
        for (size_t slot = SlotOf(key); slots_[slot] != nullptr; slot = (slot + 1) % kSlots) {
            if (slots_[slot]->Has(key)) return &slots_[slot]->op;
        }
        return nullptr;
    }

    // For an op that has been issued since Find, with that key.
    template <size_t kWords>
    void Keep(const CallKey<kWords>& key, const Op& op)
    {
        static_assert(kWords <= kMaxWords);
        size_t slot = SlotOf(key);
        while (slots_[slot] != nullptr && !slots_[slot]->Has(key)) slot = (slot + 1) % kSlots;
        Keep(slots_[slot], key.data(), kWords, op);
    }

    // A call that has a fault must have it each time, so its op is not kept.
    void NoteFault() { faultless_ = false; }

private:
    static constexpr size_t kMaxWords = 10, kSlotBits = 9, kSlots = 1 << kSlotBits;

    struct Kept {
        template <size_t kWords>
        [[gnu::always_inline]] bool Has(const CallKey<kWords>& other) const
        {
            uint64_t difference = words ^ kWords;
#pragma GCC unroll 10
            for (size_t i = 0; i < kWords; i++) difference |= key[i] ^ other[i];
            return difference == 0;
        }

        size_t words = 0;
        CallKey<kMaxWords> key{};
        Op op{nullptr, Pipe::S, Site::None()};
    };

    // Not from the two pointers, which change from run to run.
    template <size_t kWords>
    [[gnu::always_inline]] static size_t SlotOf(const CallKey<kWords>& key)
    {
        uint64_t mixed = 0;
#pragma GCC unroll 10
        for (size_t i = 2; i < kWords; i++) mixed = mixed * 9 + key[i];
        return mixed * 0x9E3779B97F4A7C15U >> (64 - kSlotBits);
    }

    void Keep(Kept*& slot, const uint64_t* key, size_t words, const Op& op);

    bool faultless_ = false;
    uint32_t used_ = 0;
    uint32_t turnedAway_ = 0;
    uint64_t serial_ = 0;
    std::array<Kept*, kSlots> slots_{};
    std::vector<std::unique_ptr<Kept>> store_;
};

}  // namespace glasscore
