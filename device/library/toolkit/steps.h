// One call of a high-level function, as a sequence of basic vector instructions at the user's line.
//
//     Steps steps("Sigmoid", site);
//     if (!steps.Runs()) return;
//     Workspace workspace(steps, tmp);
//     const Span e = workspace.Take(DType::Float, workspace.Fit(x.count, sizeof(float), 8));
//     ForEachPart(x.count, e.count, [&](uint32_t at, uint32_t count) {
//         steps.Mul(e.First(count), x.From(at), -1);
//         ...
//     });
//
// A barrier separates each step from the next, and follows the last. The call leaves the mask full and in normal mode,
// as a basic call with a count does.
#pragma once

#include "glasscore/abi/elementwise.h"
#include "library/toolkit/grid.h"
#include "machine/core.h"

namespace glasscore::library {

// The bytes of `value` as an element of `type`.
uint64_t ScalarBits(DType type, double value);

// A span, or one number for every lane.
struct Source {
    Source(Span values) : span(values), scalar(false) {}
    Source(double value) : number(value), scalar(true) {}

    Span span;
    double number = 0;
    bool scalar;
};

// Calls visit(first, count) for consecutive parts of `total`, each of at most `most`.
template <typename Visit>
void ForEachPart(uint32_t total, uint32_t most, Visit visit)
{
    for (uint32_t first = 0, count = 0; first < total; first += count) {
        count = std::min(most, total - first);
        visit(first, count);
    }
}

class Steps {
public:
    Steps(const char* api, Site site);
    Steps(const Steps&) = delete;
    Steps& operator=(const Steps&) = delete;
    ~Steps();

    // False on a cube core, where a vector function does nothing.
    bool Runs() const { return core_.Has(Pipe::V); }
    Core& core() const { return core_; }
    const char* api() const { return api_; }
    Site site() const { return site_; }

    // A scalar `b` gives the instruction's scalar form (Adds, Muls, Maxs, Mins, Axpy), where it has one.
    void Apply(VectorOp op, Span dst, Span a, Source b = 0.0);
    void Add(Span dst, Span a, Source b) { Apply(VectorOp::Add, dst, a, b); }
    void Sub(Span dst, Span a, Source b) { b.scalar ? Add(dst, a, -b.number) : Apply(VectorOp::Sub, dst, a, b); }
    void Mul(Span dst, Span a, Source b) { Apply(VectorOp::Mul, dst, a, b); }
    void Div(Span dst, Span a, Span b) { Apply(VectorOp::Div, dst, a, b); }
    void Max(Span dst, Span a, Source b) { Apply(VectorOp::Max, dst, a, b); }
    void Min(Span dst, Span a, Source b) { Apply(VectorOp::Min, dst, a, b); }
    void Abs(Span dst, Span a) { Apply(VectorOp::Abs, dst, a); }
    void Exp(Span dst, Span a) { Apply(VectorOp::Exp, dst, a); }
    void Ln(Span dst, Span a) { Apply(VectorOp::Ln, dst, a); }
    void Sqrt(Span dst, Span a) { Apply(VectorOp::Sqrt, dst, a); }

    // Any number of repeats, at any repeat stride: it takes as many instructions as their 8-bit fields require.
    void Apply(VectorOp op, Repeats repeats, Strided dst, Strided a, Strided b);
    void Apply(VectorOp op, Repeats repeats, Strided dst, Strided a, double b = 0);

    void Apply(VectorOp op, Grid dst, Grid a, Grid b);
    void Apply(VectorOp op, Grid dst, Grid a, double b = 0);
    // In place, with one row or one number for every row.
    void ApplyToRows(VectorOp op, Grid rows, Source b);

    void Fill(Span dst, double value);
    // Of 16- or 32-bit elements, bit for bit.
    void Copy(Span dst, Span src);
    void Cast(Span dst, Span src, RoundMode mode = RoundMode::CAST_NONE);
    // To nearest, between half, bfloat16 and float; a copy if the types are the same.
    void Convert(Span dst, Span src);
    void Convert(Grid dst, Grid src);

    // One bit for each element of `a`, in whole repeats: `bits` needs MaskBytes(a.count).
    void Compare(Span bits, Span a, CompareMode mode, Source b);
    void Select(Span dst, Span bits, Span ifSet, Source otherwise);
    static constexpr uint32_t MaskBytes(uint32_t lanes) { return RoundUp(lanes, kBlockBytes * 8) / 8; }

    // After the last step: the manual lets the function overwrite this operand, so it counts as unwritten from now.
    void Spoil(const char* name, Span span);

    // For any other rt:: instruction: each of these begins a step.
    VectorCall Counted(const char* name, uint32_t count);
    VectorCall Repeated(const char* name, Mask mask, uint32_t repeats);
    void Begin();

    // The next step needs no barrier, since it shares no written bytes with those since the last barrier.
    void Independent() { pending_ = false; }
    // Makes later work on `to` wait for earlier work on `from`, with an event that the kernel is not using.
    void Order(Pipe from, Pipe to);

    // Reports `bad-parameter` unless the condition holds, and returns it.
    bool InRange(int64_t value, int64_t least, int64_t most, const char* parameter) const;
    bool MultipleOf(int64_t value, int64_t unit, const char* parameter) const;
    bool Apart(const char* firstName, Span first, const char* secondName, Span second) const;
    // The same bytes, or none in common.
    bool SameOrApart(const char* firstName, Span first, const char* secondName, Span second) const;
    // Reports a bad address under the function's own name, and returns whether the steps can go on. As for a basic
    // call, reading past a buffer is a fault only if those lanes come to be used.
    bool Usable(const char* name, Span span, Access access = Access::Read) const;
    bool Writable(const char* name, Span span) const { return Usable(name, span, Access::Write); }

private:
    // The chips have no CAST_NONE to bfloat16, and no other mode for most exact casts.
    static RoundMode ToNearest(DType to) { return to == DType::BFloat16 ? RoundMode::CAST_RINT : RoundMode::CAST_NONE; }
    void ApplyRepeats(VectorOp op, Repeats repeats, Strided dst, Strided a, const Strided* b, double scalar);

    Core& core_;
    const char* api_;
    Site site_;
    bool pending_ = false;
};

}  // namespace glasscore::library
