#include "library/toolkit/rows.h"

namespace glasscore::library {
namespace {

// Whether one instruction for each row is fewer than one for each repeat's width of columns.
bool RowsAreFewer(Rows rows, uint32_t lanes)
{
    return rows.count <= CeilDiv(rows.width, lanes) || rows.FromColumn(0).repeatStride > kMaxRepeatStride;
}

// Calls visit(first, count) as ForEachPart does, for steps that share no bytes.
template <typename Visit>
void ForEachIndependent(Steps& steps, uint32_t total, uint32_t most, Visit visit)
{
    ForEachPart(total, most, [&](uint32_t first, uint32_t count) {
        if (first != 0) steps.Independent();
        visit(first, count);
    });
}

VectorOperand OperandOf(Rows rows)
{
    return {rows.start.tensor, Field(1, 8), Field(rows.FromColumn(0).repeatStride, 8)};
}

}  // namespace

void ConvertRows(Steps& steps, Rows dst, Rows src)
{
    if (!dst.HasGaps() && !src.HasGaps()) return steps.Convert(dst.All(), src.All());
    const uint32_t lanes = std::min(LanesPerRepeat(dst.Type()), LanesPerRepeat(src.Type()));
    if (RowsAreFewer(dst, lanes) || RowsAreFewer(src, lanes)) {
        return ForEachIndependent(steps, dst.count, 1,
                                  [&](uint32_t row, uint32_t) { steps.Convert(dst.Row(row), src.Row(row)); });
    }
    const RoundMode mode = dst.Type() == DType::BFloat16 ? RoundMode::CAST_RINT : RoundMode::CAST_NONE;
    ForEachIndependent(steps, dst.count, kMaxRepeats, [&](uint32_t top, uint32_t rows) {
        ForEachIndependent(steps, dst.width, lanes, [&](uint32_t left, uint32_t columns) {
            const VectorOperand to = OperandOf(dst.Tile(top, rows, left, columns));
            const VectorOperand from = OperandOf(src.Tile(top, rows, left, columns));
            if (dst.Type() == src.Type()) return rt::CopyLanes(steps.Repeated("Copy", columns, rows), to, from);
            rt::Cast(steps.Repeated("Cast", columns, rows), to, from, mode);
        });
    });
}

void ApplyByColumn(Steps& steps, VectorOp op, Rows rows, Source operand)
{
    if (operand.scalar && !rows.HasGaps()) return steps.Apply(op, rows.All(), rows.All(), operand);
    const uint32_t lanes = LanesPerRepeat(rows.Type());
    if (RowsAreFewer(rows, lanes)) {
        return ForEachIndependent(steps, rows.count, 1, [&](uint32_t row, uint32_t) {
            steps.Apply(op, rows.Row(row), rows.Row(row), operand);
        });
    }
    ForEachIndependent(steps, rows.width, lanes, [&](uint32_t left, uint32_t columns) {
        const Strided strip = rows.FromColumn(left);
        if (operand.scalar) return steps.Apply(op, {columns, rows.count}, strip, strip, operand.number);
        steps.Apply(op, {columns, rows.count}, strip, strip, {operand.span.From(left), 0});
    });
}

void ApplyByRow(Steps& steps, VectorOp op, Rows rows, Span blocks)
{
    ForEachIndependent(steps, rows.width, LanesPerRepeat(rows.Type()), [&](uint32_t left, uint32_t columns) {
        const Strided strip = rows.FromColumn(left);
        steps.Apply(op, {columns, rows.count}, strip, strip, {blocks, 1, 0});
    });
}

}  // namespace glasscore::library
