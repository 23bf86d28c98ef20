// The steps whose operands are matrices.
#include "library/toolkit/patches.h"

namespace glasscore::library {
namespace {

template <typename... Grids>
bool AllContiguous(const Grid& dst, const Grids&... sources)
{
    return dst.Contiguous(dst.rows, dst.columns) && (sources.Contiguous(dst.rows, dst.columns) && ...);
}

Span Elements(const Grid& grid) { return {grid.tensor, grid.rows * grid.columns}; }

}  // namespace

void Steps::Apply(VectorOp op, Grid dst, Grid a, Grid b)
{
    if (AllContiguous(dst, a, b)) return Apply(op, Elements(dst), Elements(a), Elements(b));
    ForEachPatch(*this, dst, LanesPerRepeat(dst.Type()), WidestStride(dst, a, b),
                 [&](const Patch& patch) { Apply(op, patch.repeats, patch.Of(dst), patch.Of(a), patch.Of(b)); });
}

void Steps::Apply(VectorOp op, Grid dst, Grid a, double b)
{
    if (AllContiguous(dst, a)) return Apply(op, Elements(dst), Elements(a), b);
    ForEachPatch(*this, dst, LanesPerRepeat(dst.Type()), WidestStride(dst, a),
                 [&](const Patch& patch) { Apply(op, patch.repeats, patch.Of(dst), patch.Of(a), b); });
}

void Steps::Convert(Grid dst, Grid src)
{
    if (AllContiguous(dst, src)) return Convert(Elements(dst), Elements(src));
    const bool copies = dst.Type() == src.Type();
    const uint32_t width = std::min(LanesPerRepeat(dst.Type()), LanesPerRepeat(src.Type()));
    ForEachPatch(*this, dst, width, WidestStride(dst, src), [&](const Patch& patch) {
        const VectorCall call = Repeated(copies ? "Copy" : "Cast", patch.repeats.lanes, patch.repeats.count);
        if (copies) {
            rt::CopyLanes(call, patch.Operand(dst), patch.Operand(src));
        } else {
            rt::Cast(call, patch.Operand(dst), patch.Operand(src), ToNearest(dst.Type()));
        }
    });
}

void Steps::ApplyToRows(VectorOp op, Grid rows, Source b)
{
    b.scalar ? Apply(op, rows, rows, b.number) : Apply(op, rows, rows, Grid::EveryRow(b.span));
}

}  // namespace glasscore::library
