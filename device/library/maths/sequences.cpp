// CumSum and Arange.
#include "glasscore/abi/maths.h"
#include "glasscore/abi/transpose.h"
#include "library/toolkit/workspace.h"

namespace glasscore {
namespace library {
namespace {

constexpr uint32_t kBand = kAddressListSize;  // The rows that one instruction transposes
constexpr uint32_t kMaxSide = 1024;           // Keeps a transposition within one instruction's repeats

// Of floats. Both sides are multiples of kBand.
void Transpose(Steps& steps, Span dst, Span src, uint32_t rows, uint32_t columns)
{
    constexpr uint32_t kLanes = LanesPerBlock(DType::Float);
    for (uint32_t band = 0; band < rows; band += kBand) {
        std::array<Local, kBand> to, from;
        for (uint32_t i = 0; i < kBand; i++) {
            from[i] = src.From((band + i) * columns).tensor;
            to[i] = dst.From(i / 2 * rows + band + i % 2 * kLanes).tensor;
        }
        if (band != 0) steps.Independent();
        steps.Begin();
        rt::TransposeBlocks(to.data(), from.data(), {false, false, columns / kLanes, rows, 1}, steps.site());
    }
}

// Turns a tile's columns into rows and adds each to the next, so every sum is taken in order.
void SumAlongRows(Steps& steps, Workspace& workspace, Grid dst, Grid src)
{
    constexpr uint32_t kBytes = sizeof(float);
    const uint32_t width = workspace.Fit(std::min(src.columns, kMaxSide), 2 * kBand * kBytes, kBand, kBand * kBytes);
    const uint32_t height = workspace.Fit(std::min(src.rows, kMaxSide), (2 * width + 1) * kBytes, kBand);
    const Span tile = workspace.Take(DType::Float, height * width);
    const Span turned = workspace.Take(DType::Float, height * width);
    const Span carried = workspace.Take(DType::Float, height);
    ForEachPart(src.rows, height, [&](uint32_t top, uint32_t rows) {
        const auto tall = static_cast<uint32_t>(RoundUp(rows, kBand));
        ForEachPart(src.columns, width, [&](uint32_t left, uint32_t columns) {
            const auto wide = static_cast<uint32_t>(RoundUp(columns, kBand));
            const Grid staged{tile.tensor, rows, columns, wide};
            steps.Convert(staged, src.Tile(top, rows, left, columns));
            Transpose(steps, turned, tile, tall, wide);
            Span before = carried.First(rows);
            for (uint32_t column = 0; column < columns; column++) {
                const Span current = turned.Slice(uint64_t{column} * tall, rows);
                if (left + column != 0) steps.Add(current, current, before);
                before = current;
            }
            if (left + columns < src.columns) steps.Copy(carried.First(rows), before);
            Transpose(steps, tile, turned, wide, tall);
            steps.Convert(dst.Tile(top, rows, left, columns), staged);
        });
    });
}

void SumDownFloats(Steps& steps, Grid dst, Grid src)
{
    steps.Copy(dst.Row(0), src.Row(0));
    for (uint32_t row = 1; row < src.rows; row++) steps.Add(dst.Row(row), dst.Row(row - 1), src.Row(row));
}

void SumDownHalves(Steps& steps, Workspace& workspace, Grid dst, Grid src)
{
    const uint32_t width = workspace.Fit(src.columns, 2 * sizeof(float), LanesPerBlock(DType::Half));
    const Span sums = workspace.Take(DType::Float, width), terms = workspace.Take(DType::Float, width);
    ForEachPart(src.columns, width, [&](uint32_t left, uint32_t columns) {
        const Span sum = sums.First(columns), term = terms.First(columns);
        for (uint32_t row = 0; row < src.rows; row++) {
            steps.Cast(row == 0 ? sum : term, src.Row(row).From(left));
            if (row != 0) steps.Add(sum, sum, term);
            steps.Cast(dst.Row(row).Slice(left, columns), sum);
        }
    });
}

}  // namespace
}  // namespace library

using namespace library;

void rt::CumSum(const RunningSum& sum, TmpBuffer tmp, Site site)
{
    Steps steps("CumSum", site);
    if (!steps.Runs() || !steps.InRange(sum.rows, 1, kMaxElements, "outter") ||
        !steps.InRange(sum.columns, 1, kMaxElements / sum.rows, "inner") ||
        !steps.MultipleOf(sum.columns, LanesPerBlock(sum.src.type), "inner")) {
        return;
    }
    const Grid dst = Grid::Dense({sum.dst}, sum.rows, sum.columns), src = Grid::Dense({sum.src}, sum.rows, sum.columns);
    const Span lastRow{sum.lastRow, sum.writesLastRow ? sum.columns : 0};
    if (!steps.Writable("dstTensor", dst.All()) || !steps.Usable("srcTensor", src.All()) ||
        !steps.Writable("lastRowTensor", lastRow) ||
        !steps.SameOrApart("dstTensor", dst.All(), "srcTensor", src.All())) {
        return;
    }
    Workspace workspace(steps, tmp);
    if (sum.alongRows) {
        SumAlongRows(steps, workspace, dst, src);
    } else if (sum.src.type == DType::Half) {
        SumDownHalves(steps, workspace, dst, src);
    } else {
        SumDownFloats(steps, dst, src);
    }
    workspace.Apart("dstTensor", dst.All());
    workspace.Apart("srcTensor", src.All());
    if (sum.writesLastRow) steps.Copy(lastRow, dst.Row(sum.rows - 1));
}

void rt::Arange(const char* api, Local dst, double first, double step, int32_t count, Site site)
{
    Steps steps(api, site);
    if (!steps.Runs() || !steps.InRange(count, 1, INT32_MAX, "count")) return;
    const Span all{dst, static_cast<uint32_t>(count)};
    if (!steps.Writable("dst", all)) return;
    if (Finding* finding = step < 0 ? steps.core().Report("bad-parameter", Severity::Warning, site) : nullptr) {
        finding->Says(Text(api, ": diffValue is negative, which the manual does not allow"))
            .Help("count upwards, then negate the result with `Muls`");
    }
    // Whole numbers up to here are exact in half, so longer sequences start afresh.
    constexpr uint32_t kExactHalves = 2048;
    ForEachPart(all.count, dst.type == DType::Half ? kExactHalves : all.count, [&](uint32_t at, uint32_t length) {
        const Span part = all.Slice(at, length);
        const double start = at == 0 ? first : first + at * step;
        rt::CreateVecIndex(steps.Counted("CreateVecIndex", length), {part.tensor},
                           step == 1 ? ScalarBits(dst.type, start) : 0);
        if (step == 1) return;
        steps.Mul(part, part, step);
        steps.Add(part, part, start);
    });
}

}  // namespace glasscore
