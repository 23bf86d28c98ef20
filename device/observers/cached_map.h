// A map for the hot path, where the same few keys come again and again.
#pragma once

#include <array>
#include <cstdint>
#include <map>

namespace glasscore {

template <typename Value>
class CachedMap {
public:
    using Key = std::pair<const void*, uint64_t>;

    [[gnu::always_inline]] Value& At(const void* pointer, uint64_t number)
    {
        Slot& slot = slots_[(reinterpret_cast<uint64_t>(pointer) + number) * 0x9E3779B97F4A7C15U >> 59];
        if (__builtin_expect(slot.key != Key{pointer, number}, 0)) Fill(slot, pointer, number);
        return *slot.value;
    }

    void Clear()
    {
        slots_.fill({});
        all_.clear();
    }

private:
    struct Slot {
        Key key{nullptr, 0};
        Value* value = nullptr;
    };

    [[gnu::cold, gnu::noinline]] void Fill(Slot& slot, const void* pointer, uint64_t number)
    {
        // The key that gives way moves next door, so two that share a slot do not search the map in turn.
        std::swap(slot, slots_[(&slot - slots_.data()) ^ 1]);
        if (slot.key != Key{pointer, number}) slot = {{pointer, number}, &all_[{pointer, number}]};
    }

    std::array<Slot, 32> slots_{};
    std::map<Key, Value> all_;
};

}  // namespace glasscore
