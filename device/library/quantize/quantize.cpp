// AscendQuant and AscendDequant.
#include "glasscore/abi/quantize.h"

#include "glasscore/abi/gather.h"
#include "library/quantize/tiles.h"

namespace glasscore {
namespace library {
namespace {

bool CheckChannels(const Steps& steps, const Scaling& scaling, uint32_t count)
{
    const uint32_t channels = scaling.scaleCount;
    if (!steps.InRange(channels, 1, count, "scaleCount") ||
        !steps.MultipleOf(channels, LanesPerBlock(DType::Int8), "scaleCount") ||
        !steps.MultipleOf(count, channels, "calCount") ||
        !steps.Usable("scaleTensor", {scaling.scale.tensor, channels})) {
        return false;
    }
    return !scaling.offset.isTensor || (steps.InRange(scaling.offsetCount, channels, channels, "offsetCount") &&
                                        steps.Usable("offsetTensor", {scaling.offset.tensor, channels}));
}

// The low word of each 64-bit scale is a float.
Source LowWords(Steps& steps, Span dst, Span scales)
{
    constexpr int64_t kEvenElements = 1;
    const Span words = scales.As(DType::Float);
    steps.Begin();
    rt::GatherMask(dst.tensor, words.tensor, {true, kEvenElements, {}}, true, words.count, {1, 1, 8, 0}, steps.site());
    return dst;
}

}  // namespace
}  // namespace library

using namespace library;

// As the manual says, every step is in half.
void rt::Quantize(Local dst, Local src, TmpBuffer tmp, const Scaling& scaling, uint32_t count, Site site)
{
    Steps steps("AscendQuant", site);
    if (!steps.Runs() || count == 0 || !steps.Writable("dstTensor", {dst, count}) ||
        !steps.Usable("srcTensor", {src, count}))
        return;
    const bool perChannel = scaling.scale.isTensor;
    if (perChannel && !CheckChannels(steps, scaling, count)) return;
    if (dst.address != src.address && !steps.Apart("dstTensor", {dst, count}, "srcTensor", {src, count})) return;

    const uint32_t width = perChannel ? scaling.scaleCount : count;
    const Grid to = Grid::Dense({dst}, count / width, width), from = Grid::Dense({src}, count / width, width);
    Workspace workspace(steps, tmp);
    const Tiles tiles(workspace, from, DType::Half, LanesPerBlock(DType::Int8), perChannel && src.type != DType::Half);
    workspace.Apart("dstTensor", to.All());
    workspace.Apart("srcTensor", from.All());
    tiles.ForEach(from, [&](Grid tile, uint32_t top, uint32_t left) {
        steps.Convert(tile, from.Tile(top, tile.rows, left, tile.columns));
        steps.ApplyToRows(VectorOp::Mul, tile, ColumnFactors(steps, tiles.Row(), scaling.scale, tile, left));
        steps.ApplyToRows(VectorOp::Add, tile, ColumnFactors(steps, tiles.Row(), scaling.offset, tile, left));
        steps.Convert(to.Tile(top, tile.rows, left, tile.columns), tile);
    });
}

void rt::Dequantize(Local dst, Local src, TmpBuffer tmp, const TensorOrNumber& scale, DequantParams params,
                    bool foldsSingleRow, Site site)
{
    Steps steps("AscendDequant", site);
    if (!steps.Runs() || params.m == 0 || !steps.InRange(params.n, 1, kMaxElements / params.m, "n") ||
        !steps.MultipleOf(params.n, LanesPerBlock(DType::Int32), "n") ||
        !steps.InRange(params.calCount, 1, params.n, "calCount")) {
        return;
    }
    const uint32_t unit = LanesPerBlock(dst.type), width = params.calCount;
    if (foldsSingleRow && params.m == 1 && width % unit == 0 && params.n % width == 0)
        params = {params.n / width, width, width};
    const Grid from{src, params.m, width, params.n};
    const Grid to{dst, params.m, width, static_cast<uint32_t>(RoundUp(params.n, unit))};
    const Span scales{scale.tensor, scale.isTensor ? width : 0};
    if (!steps.Writable("dstTensor", to.All()) || !steps.Usable("srcTensor", from.All()) ||
        !steps.Usable("deqScale", scales) || !steps.Apart("dstTensor", to.All(), "srcTensor", from.All())) {
        return;
    }

    Workspace workspace(steps, tmp);
    const bool convertsScales = scale.isTensor && scales.Type() != DType::Float;
    const Tiles tiles(workspace, from, DType::Float, convertsScales ? LanesPerBlock(DType::Half) : unit,
                      convertsScales);
    workspace.Apart("dstTensor", to.All());
    workspace.Apart("srcTensor", from.All());
    tiles.ForEach(from, [&](Grid tile, uint32_t top, uint32_t left) {
        steps.Convert(tile, from.Tile(top, tile.rows, left, tile.columns));
        const Source factors = scales.Type() == DType::UInt64
                                   ? LowWords(steps, tiles.Row().First(tile.columns), scales.Slice(left, tile.columns))
                                   : ColumnFactors(steps, tiles.Row(), scale, tile, left);
        steps.ApplyToRows(VectorOp::Mul, tile, factors);
        steps.Convert(to.Tile(top, tile.rows, left, tile.columns), tile);
    });
}

}  // namespace glasscore
