// The two versions of LoadData that do img2col, and the registers that they read.
#include <optional>

#include "units/cube/img2col.h"

namespace glasscore {
namespace {

constexpr const char* kApi = "LoadData3D";
constexpr int64_t kMaxSide = 32767;
constexpr int64_t kMaxStride = 63;
constexpr int64_t kMaxPadding = 255;
constexpr int64_t kFilterExtension = 256;
constexpr uint64_t kLeastBoundary = 1024;

struct Img2ColRegisters : CoreState {
    std::optional<FeatureMap> maps[2];  // Left and right
    uint64_t padBits = 0;
    LoadDataRepeatParam repeat;
    uint32_t boundary = 0;
};

Img2ColRegisters& RegistersAt(Site site) { return Core::Current(site).State<Img2ColRegisters>(); }

// Checks what both versions share. Nothing, if the load is refused or empty.
std::optional<Img2Col> Describe(CubeCall& call, Local dst, Local src, const FilterWindow& window, bool rightMap)
{
    call.Place("src", src, {Space::L1});
    const bool intoL0B = call.Place("dst", dst, {Space::L0A, Space::L0B}) == Space::L0B;
    const auto& registers = call.core.State<Img2ColRegisters>();
    const std::optional<FeatureMap>& map = registers.maps[rightMap ? 1 : 0];
    if (call.Runs() && !map) {
        call.Refuse(Text(kApi, " reads the ", rightMap ? "right" : "left", " feature map register, which is not set"),
                    "call SetFmatrix first, with the mode that fMatrixCtrl names, or leave isSetFMatrix on");
    }
    if (!call.Runs()) return std::nullopt;
    const auto take = [&](auto value, const char* name, int64_t most) {
        return static_cast<int64_t>(call.Take(value, name, 0, most));
    };
    Img2Col load{};
    load.down = {take(map->l1H, "l1H", kMaxSide),
                 map->padList[2],
                 map->padList[3],
                 take(window.filterH, "filterH", UINT8_MAX),
                 take(window.strideH, "strideH", kMaxStride),
                 take(window.dilationFilterH, "dilationFilterH", UINT8_MAX)};
    load.across = {take(map->l1W, "l1W", kMaxSide),
                   map->padList[0],
                   map->padList[1],
                   take(window.filterW, "filterW", UINT8_MAX),
                   take(window.strideW, "strideW", kMaxStride),
                   take(window.dilationFilterW, "dilationFilterW", UINT8_MAX)};
    load.padBits = registers.padBits;
    load.transposes = intoL0B;
    if (!call.Runs() || load.down.size == 0 || load.across.size == 0) return std::nullopt;
    return load;
}

// Whether the window can slide over the map.
bool CheckWindow(CubeCall& call, const Img2Col& load, DType type)
{
    if (load.down.stride == 0 || load.across.stride == 0) {
        call.core.Unsupported(call.op.site, "an img2col load with a stride of 0");
    }
    for (const auto& [slide, side] : {std::pair(load.down, "H"), std::pair(load.across, "W")}) {
        if (slide.Span() <= slide.Padded()) continue;
        call.Refuse(Text(kApi, "'s filter", side, " spans ", slide.Span(), " pixels, but l1", side,
                         " with its padding is only ", slide.Padded()),
                    "check the feature map's size, padList and the dilation");
    }
    if (load.transposes && BitsOf(type) < 16) {
        call.Refuse(Text(kApi, " transposes only 16-bit and 32-bit types, not ", type),
                    "use LoadDataWithTranspose; an img2col load into L0B always transposes");
    }
    return call.Runs();
}

void TakeChannels(CubeCall& call, Img2Col& load, uint64_t channels, DType type)
{
    const uint64_t lanes = LanesPerBlock(type), rest = channels % lanes, least = type == DType::Int4 ? 8 : 4;
    load.channelBytes = channels * BitsOf(type) / 8;
    if (rest == 0 || (rest >= least && (rest & (rest - 1)) == 0)) return;
    call.Refuse(Text(kApi, "'s channelSize is ", channels, ", but for ", type, " it must be a multiple of ", lanes,
                     ", or exceed one by a power of two from ", least, " up"),
                "pad the channels");
}

void ApplyRepeat(CubeCall& call, Img2Col& load, const LoadDataRepeatParam& repeat)
{
    const uint64_t times = call.Take(repeat.repeatTime, "repeatTime");
    const uint64_t stride = call.TakeStride(times, repeat.repeatStride, "repeatStride");
    if (call.Take(repeat.repeatMode, "repeatMode", 0, 1) == 1) {
        load.blocks.repeats = times;
        load.blocks.stride = stride * (call.Supports("Cube.features", "wide-repeat") ? 2 : 1);
    } else {
        load.rows.repeats = times;
        load.rows.stride = stride * kFractalRows;
    }
}

// The place of the window whose corner is at `corner`.
uint64_t PlaceOf(CubeCall& call, const Slide& slide, Narrow<int16_t> corner, const char* name)
{
    const auto offset = static_cast<int64_t>(call.Take(corner, name, -kMaxPadding, kMaxSide)) + slide.padBefore;
    if (call.Runs() && (offset < 0 || offset % slide.stride != 0)) {
        call.core.Unsupported(call.op.site, Text("an img2col load whose ", name, " is not a place of the window"));
    }
    return offset / slide.stride;
}

}  // namespace

void rt::LoadImg2Col(Local dst, Local src, const Img2ColParams& params, Site site)
{
    CubeCall call(kApi, Pipe::MTE1, site);
    if (!call.Runs()) return;
    std::optional<Img2Col> load = Describe(call, dst, src, params, params.fMatrixCtrl);
    if (!load) return;
    if (params.enSmallK) call.core.Unsupported(site, "an img2col load with enSmallK");
    load->down.filter += params.filterSizeH ? kFilterExtension : 0;
    load->across.filter += params.filterSizeW ? kFilterExtension : 0;
    load->transposes |= params.enTranspose;

    const uint64_t lanes = LanesPerBlock(dst.type), channels = call.Take(params.channelSize, "channelSize");
    const uint64_t firstColumn = call.Take(params.kStartPt, "kStartPt");
    const uint64_t columns = call.Take(params.kExtension, "kExtension");
    const uint64_t firstRow = call.Take(params.mStartPt, "mStartPt", 0, kMaxSide);
    const uint64_t rows = call.Take(params.mExtension, "mExtension");
    const uint64_t width = channels * load->down.filter * load->across.filter;
    if (width == 0 || columns == 0 || rows == 0 || !CheckWindow(call, *load, dst.type)) return;
    TakeChannels(call, *load, channels, dst.type);
    call.RequireMultiple("kStartPt", firstColumn, lanes, "start at a whole fractal");
    if (RoundUp(firstColumn + columns, lanes) < width) {
        call.RequireMultiple("kExtension", columns, lanes, "only the last columns may be part of a fractal");
    }
    if (BitsOf(dst.type) < 32 && RoundUp(firstRow + rows, kFractalRows) < load->down.Places() * load->across.Places() &&
        rows % kFractalRows != 0) {
        call.Warn(Text(kApi, "'s mExtension is ", rows, ", but must be a multiple of 16 short of the last rows"),
                  "round mExtension up");
    }

    const auto& registers = call.core.State<Img2ColRegisters>();
    load->rows = {firstRow, rows};
    load->blocks = {firstColumn / lanes, CeilDiv(columns, lanes)};
    ApplyRepeat(call, *load, registers.repeat);
    if (load->rows.repeats > 1) load->rows.length = RoundUp(rows, kFractalRows);
    if (registers.boundary != 0) {
        call.Take(Narrow<uint32_t>(registers.boundary), "boundary, from SetLoadDataBoundary,", kLeastBoundary);
    }
    if (!call.Runs() || load->rows.Count() == 0 || load->blocks.Count() == 0) return;
    load->Issue(call, dst, src, registers.boundary);
}

void rt::LoadImg2ColV1(Local dst, Local src, const Img2ColV1Params& params, Site site)
{
    CubeCall call(kApi, Pipe::MTE1, site);
    if (!call.Runs()) return;
    std::optional<Img2Col> load = Describe(call, dst, src, params, false);
    if (!load) return;
    if (call.Take(params.cSize, "cSize", 0, 1) == 1) call.core.Unsupported(site, "an img2col load with cSize");
    const auto height = static_cast<int64_t>(call.Take(params.filterH, "filterH", 1));
    const auto width = static_cast<int64_t>(call.Take(params.filterW, "filterW", 1));
    if (!call.Runs() || !CheckWindow(call, *load, dst.type)) return;

    const uint64_t plane = call.Take(params.c1Index, "c1Index", 0, 4095);
    const uint64_t windowRow = call.Take(params.fetchFilterH, "fetchFilterH", 0, height - 1);
    const uint64_t windowColumn = call.Take(params.fetchFilterW, "fetchFilterW", 0, width - 1);
    const uint64_t times = call.Take(params.repeatTime, "repeatTime", 1);
    const bool downwards = call.Take(params.repeatMode, "repeatMode", 0, 1) == 1;
    const uint64_t top = PlaceOf(call, load->down, params.leftTopH, "leftTopH");
    const uint64_t left = PlaceOf(call, load->across, params.leftTopW, "leftTopW");
    load->rows = {top * load->across.Places() + left, kFractalRows * (downwards ? times : 1)};
    load->blocks = {(plane * height + windowRow) * width + windowColumn, downwards ? 1 : times};
    // This version is not told how many planes there are.
    load->channelBytes = (plane + times) * kBlockBytes;
    load->dstStride = call.TakeStride(times, params.jumpStride, "jumpStride", 1, 127);
    if (call.Runs()) load->Issue(call, dst, src, uint64_t{call.core.State<Img2ColRegisters>().boundary} * kBlockBytes);
}

void rt::SetFeatureMap(const FeatureMap& map, bool rightRegister, Site site)
{
    RegistersAt(site).maps[rightRegister ? 1 : 0] = map;
}

void rt::SetImg2ColPadding(uint64_t elementBits, Site site) { RegistersAt(site).padBits = elementBits; }

void rt::SetImg2ColRepeat(const LoadDataRepeatParam& params, Site site) { RegistersAt(site).repeat = params; }

void rt::SetImg2ColBoundary(uint32_t boundary, Site site) { RegistersAt(site).boundary = boundary; }

}  // namespace glasscore
