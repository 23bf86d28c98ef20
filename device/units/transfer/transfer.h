// What every form of copy shares: the path between two memories, and the op that moves the bytes.
#pragma once

#include "glasscore/abi/transfer.h"
#include "machine/core.h"
#include "units/transfer/atomic_mode.h"

namespace glasscore {

constexpr int64_t kMaxBursts = 4095;

constexpr uint64_t RoundUpToBlock(uint64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes; }

inline uint64_t AddressOf(const Endpoint& end) { return end.inGm ? AddressOf(end.global) : AddressOf(end.local); }
inline DType TypeOf(const Endpoint& end) { return end.inGm ? end.global.type : end.local.type; }

// A pair of int4 counts as one element of a byte.
inline uint32_t ElementBytes(const Endpoint& end) { return (BitsOf(TypeOf(end)) + 7) / 8; }

// One call that copies from `src` to `dst`.
class Transfer {
public:
    Transfer(const char* api, const Endpoint& dst, const Endpoint& src, Site site)
        : core(Core::Current(site)), op(api, Pipe::S, site), dst_(dst), src_(src)
    {
        if (src.inGm && InUb(dst)) {
            Choose(Space::GM, Space::UB, Pipe::MTE2, core.Has(Space::UB));
        } else if (dst.inGm && InUb(src)) {
            Choose(Space::UB, Space::GM, Pipe::MTE3, core.Has(Space::UB));
        } else {
            FindPath();
        }
    }

    // False if the copy is meant for the other kind of core, or has no path.
    bool Runs() const { return runs_; }
    Space From() const { return from_; }
    Space To() const { return to_; }

    // Reports `bad-parameter` unless the copy is between GM and UB. `form` names what needs that.
    bool RequireGmAndUb(const char* form);

    // The value as the chip receives it. One that wraps or is out of range is reported, and the copy is dropped.
    template <typename T>
    uint64_t Take(Narrow<T> value, const char* parameter, int64_t least = 0, int64_t most = T(~T{}))
    {
        const T kept = core.Fit(value, op.name, parameter, op.site);
        if (kept != value.given || !core.InRange(kept, least, most, op.name, parameter, op.site)) runs_ = false;
        return kept;
    }

    // The same, for a stride or gap between `count` things: it means nothing if there is only one.
    template <typename T>
    uint64_t TakeStride(uint64_t count, Narrow<T> value, const char* parameter, int64_t least = 0,
                        int64_t most = T(~T{}))
    {
        return count > 1 ? Take(value, parameter, least, most) : 0;
    }

    // Reports `bad-parameter`, and drops the copy.
    void Refuse(const std::string& message, const std::string& help);

    // Issues `op`, with these bytes of the two ends as its operands.
    __attribute__((always_inline)) void Move(const Region& dstRegion, const Region& srcRegion, uint16_t gmAlignment = 1)
    {
        op.operandCount = 0;
        Add("dst", Access::Write, dst_, dstRegion, gmAlignment);
        Add("src", Access::Read, src_, srcRegion, gmAlignment);
        if (dst_.inGm) {
            const auto& mode = core.State<AtomicMode>();
            if (mode.On()) mode.ApplyTo(core, op);
        } else if (from_ == to_) {
            CheckOverlap(dstRegion, srcRegion);
        }
        core.Issue(op);
    }

    // Reports `bad-parameter` if the region covers some byte twice: the order of such writes is undefined.
    void RequireDisjoint(const Region& dstRegion);

    Core& core;
    Op op;

private:
    static bool InUb(const Endpoint& end)
    {
        return !end.inGm && end.local.position >= Position::VECIN && end.local.position <= Position::VECCALC;
    }

    void Choose(Space from, Space to, Pipe pipe, bool runs)
    {
        from_ = from;
        to_ = to;
        op.pipe = pipe;
        runs_ = runs;
    }

    void Add(const char* name, Access access, const Endpoint& end, const Region& region, uint16_t gmAlignment)
    {
        if (end.inGm) {
            op.Add(name, access, end.global, region).alignment = gmAlignment;
        } else {
            op.Add(name, access, end.local, region);
        }
    }

    void FindPath();
    void CheckOverlap(const Region& dstRegion, const Region& srcRegion);

    const Endpoint& dst_;
    const Endpoint& src_;
    Space from_ = Space::GM;
    Space to_ = Space::GM;
    bool runs_ = false;
};

// How each row of a copy grows to whole blocks on its way into local memory.
struct RowPadding {
    uint64_t rowBytes;
    uint32_t leftBytes;
    uint64_t paddedBytes;
    uint32_t elementBytes;
    bool repeatsFirst;  // The filler is the row's first element, not `bits`
    uint64_t bits;

    // Gives `op` the compute and the taint that pad its rows. This object must outlive the op.
    void ApplyTo(Op& op) const;
};

}  // namespace glasscore
