// What every form of copy shares: the path between two memories, and the op that moves the bytes.
#pragma once

#include "units/transfer/atomic_mode.h"
#include "units/transfer/instruction.h"

namespace glasscore {

constexpr int64_t kMaxBursts = 4095;

// A pair of int4 counts as one element of a byte.
inline uint32_t ElementBytes(const Endpoint& end) { return (BitsOf(TypeOf(end)) + 7) / 8; }

// While a cube core serves a vector core's Matmul, it also runs that core's copies into L1.
struct CubeCoreLink : CoreState {
    void (*forward)(Core& core, const Op& op) = nullptr;
};

// For a library that the manual lists for a chip, though not the path that it needs.
void AssumePath(Core& core, Space from, Space to);

// One call that copies from `src` to `dst`.
class Transfer : public Instruction {
public:
    Transfer(const char* api, const Endpoint& dst, const Endpoint& src, Site site)
        : Instruction(api, Pipe::S, site), dst_(dst), src_(src)
    {
        if (src.inGm && InUb(dst)) {
            Choose(Space::GM, Space::UB, Pipe::MTE2, RunsHere(Space::UB));
        } else if (dst.inGm && InUb(src)) {
            Choose(Space::UB, Space::GM, Pipe::MTE3, RunsHere(Space::UB));
        } else {
            FindPath();
        }
    }

    Space From() const { return from_; }
    Space To() const { return to_; }
    bool JoinsGmAndUb() const { return (src_.inGm && to_ == Space::UB) || (dst_.inGm && from_ == Space::UB); }

    // Reports `bad-parameter` unless the copy is between GM and UB. `form` names what needs that.
    bool RequireGmAndUb(const char* form);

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
        } else if (to_ == Space::L1 && !core.Has(Space::L1)) {
            return core.State<CubeCoreLink>().forward(core, op);
        }
        core.Issue(op);
    }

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

    bool RunsHere(Space space)
    {
        if (core.Has(space)) return true;
        WarnIfNoCoreHas(space);
        return false;
    }

    [[gnu::cold]] void WarnIfNoCoreHas(Space space);
    void FindPath();
    void CheckOverlap(const Region& dstRegion, const Region& srcRegion);

    const Endpoint& dst_;
    const Endpoint& src_;
    Space from_ = Space::GM;
    Space to_ = Space::GM;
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
