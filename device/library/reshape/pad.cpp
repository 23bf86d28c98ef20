// Pad and UnPad.
#include "glasscore/abi/reshape.h"
#include "library/rows/regroup.h"

namespace glasscore {

using namespace library;

void rt::Pad(Local dst, Local src, const PadParams& params, const AscendC::tiling::PadTiling& tiling, TmpBuffer tmp,
             Site site)
{
    RowSteps steps("Pad", site);
    const uint32_t rows = tiling.srcHeight, width = tiling.srcWidth;
    if (!steps.Runs() || !steps.InRange(width, 1, INT32_MAX, "the tiling's width")) return;
    const auto padded = static_cast<uint32_t>(RoundUp(width, LanesPerBlock(src.type)));
    // Rows that are whole blocks already have spare columns at their end, which are overwritten.
    const bool aligned = padded == width;
    const uint32_t valid = aligned ? std::min(tiling.srcOriWidth, width) : width, room = padded - valid;
    if (!steps.InRange(params.leftPad.given, 0, aligned ? 0 : room, "leftPad") ||
        !steps.InRange(params.rightPad.given, 0, room - params.leftPad.given, "rightPad")) {
        return;
    }
    const uint32_t left = params.leftPad, right = params.rightPad;
    if (aligned && right != room) steps.core().Unsupported(site, "a Pad of only some of a row's spare columns");
    const Grid target = steps.Output("dstTensor", dst, rows, padded),
               source = steps.Input("srcTensor", src, rows, width);
    if (!steps.Ready()) return;

    if (aligned) {
        steps.Convert(target, source);
    } else if (steps.Apart("dstTensor", target.Flat(), "srcTensor", source.Flat())) {
        GatherRows(steps, Workspace(steps, tmp), target, source, left);
    }
    const uint64_t bits = ScalarBits(dst.type, params.padValue);
    steps.FillColumns(target, 0, left, bits);
    steps.FillColumns(target, left + valid, left + valid + right, bits);
}

void rt::UnPad(Local dst, Local src, const UnPadParams& params, const AscendC::tiling::UnPadTiling& tiling,
               TmpBuffer tmp, Site site)
{
    RowSteps steps("UnPad", site);
    const uint32_t rows = tiling.srcHeight, width = tiling.srcWidth, perBlock = LanesPerBlock(src.type);
    if (!steps.Runs() || !steps.InRange(width, 1, INT32_MAX, "the tiling's width") ||
        !steps.MultipleOf(width, perBlock, "the tiling's width") ||
        !steps.InRange(params.rightPad.given, 0, perBlock - 1, "rightPad")) {
        return;
    }
    const uint32_t kept = width - params.rightPad;
    const Span target = steps.Output("dstTensor", dst, uint64_t{rows} * kept);
    const Grid source = steps.Input("srcTensor", src, rows, width);
    if (steps.Ready()) PackRows(steps, Workspace(steps, tmp), target, source.Left(kept));
}

}  // namespace glasscore
