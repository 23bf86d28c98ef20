// Fixpipe, the DataCopy that is the same instruction, and their registers.
#include <cmath>
#include <optional>

#include "units/cube/cube_call.h"
#include "units/cube/fixpipe_arithmetic.h"
#include "units/cube/unit_flags.h"
#include "units/transfer/atomic_mode.h"

namespace glasscore {
namespace {

constexpr int64_t kMaxColumns = 4095;
constexpr int64_t kMaxNdRows = 8192;
constexpr int64_t kMaxMatrixStride = 512;
constexpr uint64_t kSumRowBytes = kStripLanes * kSumBytes;

enum class Scaling : uint8_t { None, One, PerColumn };

struct Mode {
    QuantMode_t value;
    const char* name;
    DType from;
    DType to;  // Int8 stands for both types of byte
    Scaling scaling;
};

constexpr Mode kModes[] = {
    {NoQuant, "NoQuant", DType::Other, DType::Other, Scaling::None},
    {F322F16, "F322F16", DType::Float, DType::Half, Scaling::None},
    {F322BF16, "F322BF16", DType::Float, DType::BFloat16, Scaling::None},
    {DEQF16, "DEQF16", DType::Int32, DType::Half, Scaling::One},
    {VDEQF16, "VDEQF16", DType::Int32, DType::Half, Scaling::PerColumn},
    {QF322B8_PRE, "QF322B8_PRE", DType::Float, DType::Int8, Scaling::One},
    {VQF322B8_PRE, "VQF322B8_PRE", DType::Float, DType::Int8, Scaling::PerColumn},
    {REQ8, "REQ8", DType::Int32, DType::Int8, Scaling::One},
    {VREQ8, "VREQ8", DType::Int32, DType::Int8, Scaling::PerColumn},
};

bool Converts(const Mode& mode, DType from, DType to)
{
    if (mode.from == DType::Other) return from == to && (from == DType::Float || from == DType::Int32);
    return mode.from == from && mode.to == (to == DType::UInt8 ? DType::Int8 : to);
}

struct FixpipeRegisters : CoreState {
    struct Matrices {
        Narrow<uint16_t> count, srcStride, dstStride;
    };

    std::optional<Matrices> matrices;
    std::optional<uint64_t> scale;
    std::optional<Local> scales;
};

// One call. Columns that fill no whole strip of the destination go in an op of their own.
class FixpipeCall : public CubeCall {
public:
    FixpipeCall(const Endpoint& dst, Local src, Site site) : CubeCall("Fixpipe", Pipe::FIX, site), dst_(dst), src_(src)
    {
    }

    const Mode& TakeMode(QuantMode_t quantPre)
    {
        const auto named = [=](const Mode& each) { return each.value == quantPre; };
        const Mode* const found = std::find_if(std::begin(kModes), std::end(kModes), named);
        if (found == std::end(kModes)) core.Unsupported(op.site, Text("Fixpipe with quantisation mode ", +quantPre));
        const Mode& mode = *found;
        if (!Runs() || Converts(mode, src_.type, TypeOf(dst_))) return mode;
        std::string fitting;
        for (const Mode& other : kModes) {
            if (Converts(other, src_.type, TypeOf(dst_))) fitting += Text(fitting.empty() ? "" : " or ", other.name);
        }
        Refuse(Text("Fixpipe's quantPre is ", mode.name, ", which does not turn ", src_.type, " into ", TypeOf(dst_)),
               fitting.empty() ? "no mode does: change the type of dst" : "set quantPre to " + fitting);
        return mode;
    }

    void Run(const Mode& mode, const Local* scales, const FixpipeParamsV220& params, CO2Layout layout)
    {
        toNd_ = layout == CO2Layout::ROW_MAJOR;
        TakePlaces();
        TakeShape(params);
        const UnitFlag flag = TakeUnitFlag(*this, params.unitFlag);
        if (!Runs() || matrices_ == 0 || rows_ == 0 || columns_ == 0) return;
        TakeLayout(params, flag);
        TakeScales(mode, scales, params.deqScalar);
        conversion_ = {src_.type, TypeOf(dst_), params.reluEn, mode.scaling != Scaling::None,
                       NumberModes::Of(core).saturation()};
        const uint64_t whole = columns_ - columns_ % std::max(kStripLanes, toNd_ ? 0 : dstWidth_);
        RequireDisjoint(DstRegion(0, toNd_ || whole == 0 ? columns_ : whole),
                        toNd_ ? "dstStride counts the elements from row to row, so it is at least nSize"
                              : "for NZ, dstStride counts the 32-byte blocks from one column of fractals to the next");
        if (!Runs()) return;
        core.State<UnitFlags>().OnRead(*this, SrcRegion(0, RoundUp(columns_, kStripLanes)), flag);
        if (whole != 0) Move(0, whole);
        op.continues = whole != 0;
        if (whole != columns_) Move(whole, columns_ - whole);
    }

private:
    uint64_t DstLaneBytes() const { return BitsOf(TypeOf(dst_)) / 8; }

    void TakePlaces()
    {
        Place("src", src_, {Space::L0C});
        if (dst_.inGm) return;
        if (Supports("Cube.features", "fixpipe-to-ub")) {
            Place("dst", dst_, {Space::UB, Space::GM});
        } else if (Place("dst", dst_, {Space::L1, Space::GM}) == Space::L1 && Runs()) {
            if (toNd_) Refuse("Fixpipe into L1 cannot change NZ to ND", "pass CFG_NZ, or clear nz2ndEn");
            if (DstLaneBytes() == kSumBytes) {
                Refuse(Text("Fixpipe into L1 writes types of 8 or 16 bits, not ", TypeOf(dst_)),
                       "convert with quantPre, or go through GM");
            }
        }
    }

    void TakeShape(const FixpipeParamsV220& params)
    {
        columns_ = Take(params.nSize, "nSize", 0, kMaxColumns);
        rows_ = Take(params.mSize, "mSize", 0, toNd_ ? kMaxNdRows : UINT16_MAX);
        matrices_ = toNd_ ? Take(params.ndNum, "ndNum") : 1;
        srcStride_ = TakeStride(CeilDiv(columns_, kStripLanes), params.srcStride, "srcStride") * kSumRowBytes;
        srcMatrixStride_ =
            TakeStride(matrices_, params.srcNdStride, "srcNdStride", 0, kMaxMatrixStride) * kFractalRows * kSumRowBytes;
        dstMatrixStride_ = TakeStride(matrices_, params.dstNdStride, "dstNdStride") * DstLaneBytes();
    }

    void TakeLayout(const FixpipeParamsV220& params, UnitFlag flag)
    {
        if (columns_ > kStripLanes && srcStride_ < rows_ * kSumRowBytes) {
            Warn(Text("Fixpipe's srcStride is ", srcStride_ / kSumRowBytes, ", less than its mSize of ", rows_,
                      ", so it reads some sums twice"),
                 "srcStride counts rows of L0C: it is Mmad's m, rounded up to a multiple of 16");
        }
        if (params.isChannelSplit && (toNd_ || TypeOf(dst_) != DType::Float || flag != UnitFlag::Off)) {
            Refuse("Fixpipe splits channels only for a float result in NZ, with no unitFlag", "clear isChannelSplit");
        }
        if (toNd_) {
            dstStride_ = TakeStride(rows_, params.dstStride, "dstStride", 1) * DstLaneBytes();
            return;
        }
        // Bytes merge two strips into one fractal, and split floats make two of one.
        dstWidth_ = DstLaneBytes() == 1 ? 2 * kStripLanes : params.isChannelSplit ? kStripLanes / 2 : kStripLanes;
        RequireMultiple("nSize", columns_, std::min(dstWidth_, kStripLanes), "round nSize up, or write ND");
        dstStride_ = TakeStride(CeilDiv(columns_, dstWidth_), params.dstStride, "dstStride", 1) * kBlockBytes;
    }

    void TakeScales(const Mode& mode, const Local* scales, uint64_t scale)
    {
        scale_ = scale;
        if (mode.scaling == Scaling::One) CheckScale(Scale::Decode(scale));
        if (mode.scaling != Scaling::PerColumn) return;
        if (scales == nullptr) {
            return Refuse(Text("Fixpipe's quantPre is ", mode.name, ", which needs a scale for each column"),
                          "pass the scales as cbufWorkspace; for DataCopy, name them with SetFixPipeConfig first");
        }
        Place("cbufWorkspace", *scales, {Space::L1, Space::FixpipeBuffer});
        scales_ = scales;
    }

    void CheckScale(const Scale& scale)
    {
        if (!std::isnormal(scale.factor) && scale.factor != 0) {
            Refuse("Fixpipe's scale is infinite, NaN or subnormal",
                   "the low 32 bits of deqScalar are the bits of a float, not its value");
        } else if (DstLaneBytes() == 1 && scale.isSigned != (TypeOf(dst_) == DType::Int8)) {
            Warn(Text("bit 46 of Fixpipe's scale asks for ", scale.isSigned ? "int8" : "uint8", ", but dst holds ",
                      TypeOf(dst_)),
                 "set bit 46 for int8_t, and clear it for uint8_t");
        }
    }

    Region SrcRegion(uint64_t first, uint64_t count) const
    {
        const uint64_t width = std::min(count, kStripLanes);
        return Region::Run(src_.address + first / kStripLanes * srcStride_, width * kSumBytes)
            .Repeat(rows_, kSumRowBytes)
            .Repeat(count / width, srcStride_)
            .Repeat(matrices_, srcMatrixStride_);
    }

    Region DstRegion(uint64_t first, uint64_t count) const
    {
        if (toNd_) {
            return Region::Run(AddressOf(dst_) + first * DstLaneBytes(), count * DstLaneBytes())
                .Repeat(rows_, dstStride_)
                .Repeat(matrices_, dstMatrixStride_);
        }
        const uint64_t width = std::min(count, dstWidth_);
        return Region::Run(AddressOf(dst_) + first / dstWidth_ * dstStride_, rows_ * width * DstLaneBytes())
            .Repeat(count / width, dstStride_);
    }

    void Move(uint64_t first, uint64_t count)
    {
        const FixpipeArithmetic arithmetic{conversion_,
                                           scales_ != nullptr,
                                           scale_,
                                           matrices_,
                                           rows_,
                                           count,
                                           std::min(count, kStripLanes),
                                           toNd_ ? count : std::min(count, dstWidth_)};
        op.operandCount = 0;
        Add("dst", Access::Write, dst_, DstRegion(first, count), toNd_ ? 1 : kBlockBytes);
        if (first != 0) op.operands[0].alignment = 1;
        if (const auto& atomic = core.State<AtomicMode>(); dst_.inGm && atomic.On()) atomic.ApplyTo(core, op);
        op.Add("src", Access::Read, src_, SrcRegion(first, count));
        if (scales_ != nullptr) {
            op.Add("cbufWorkspace", Access::Read, *scales_,
                   Region::Run(scales_->address + first * sizeof(uint64_t), count * sizeof(uint64_t)));
        }
        arithmetic.ApplyTo(op);
        op.repeats = static_cast<uint32_t>(toNd_ ? matrices_ * rows_ : CeilDiv(columns_, dstWidth_));
        core.Issue(op);
    }

    const Endpoint& dst_;
    Local src_;
    bool toNd_ = false;
    uint64_t matrices_ = 0;
    uint64_t rows_ = 0;
    uint64_t columns_ = 0;
    uint64_t dstWidth_ = kStripLanes;  // Of an NZ strip, in lanes
    uint64_t srcStride_ = 0;           // The strides are in bytes
    uint64_t srcMatrixStride_ = 0;
    uint64_t dstStride_ = 0;
    uint64_t dstMatrixStride_ = 0;
    Conversion conversion_{};
    uint64_t scale_ = 0;
    const Local* scales_ = nullptr;
};

FixpipeRegisters& RegistersAt(Site site) { return Core::Current(site).State<FixpipeRegisters>(); }

}  // namespace

void rt::Fixpipe(const Endpoint& dst, Local src, const Local* scales, const FixpipeParamsV220& params, CO2Layout layout,
                 Site site)
{
    FixpipeCall call(dst, src, site);
    if (call.Runs()) call.Run(call.TakeMode(params.quantPre), scales, params, layout);
}

// The manual no longer has these parameters. Only the forms that can mean just one thing run.
void rt::FixpipeInBursts(const Endpoint& dst, Local src, const FixpipeBursts& params, Site site)
{
    FixpipeCall call(dst, src, site);
    if (!call.Runs()) return;
    const Nz2NdParams& nd = params.nz2ndParams;
    const uint64_t strips = call.Take(params.cburstNum, "cburstNum");
    const uint64_t rows = call.Take(params.burstLen, "burstLen") * kBlockBytes / kSumRowBytes;
    const uint64_t laneBytes = BitsOf(TypeOf(dst)) / 8;
    const bool plainTarget = nd.nz2ndEn ? nd.ndNum == 1 : params.dstStride == 0 && laneBytes > 1;
    if (params.srcStride != 0 || !plainTarget) {
        call.core.Unsupported(site, "FixpipeParams with gaps or several matrices (FixpipeParamsV220 is modelled)");
    }
    FixpipeParamsV220 whole(strips * kStripLanes, rows, RoundUp(rows, kFractalRows), params.dstStride, params.reluEn,
                            params.quantParams.quantPre, params.quantParams.deqScalar, 1, 0, 0, params.unitFlag);
    if (nd.nz2ndEn) {
        whole.nSize = nd.originalNSize;
    } else {
        whole.dstStride = rows * kStripLanes * laneBytes / kBlockBytes;
    }
    call.Run(call.TakeMode(whole.quantPre), nullptr, whole, nd.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ);
}

void rt::CopyFromL0C(const Endpoint& dst, Local src, const DataCopyCO12DstParams& params, Site site)
{
    FixpipeCall call(dst, src, site);
    if (!call.Runs()) return;
    if (params.clipReluPre != 0 || params.eltWiseOp != 0) {
        call.core.Unsupported(site, "DataCopy out of L0C with clipReluPre or eltWiseOp");
    }
    const FixpipeRegisters& registers = RegistersAt(site);
    const Mode& mode = call.TakeMode(params.quantPre);
    if (mode.scaling == Scaling::One && !registers.scale) {
        return call.Refuse(Text("DataCopy's quantPre is ", mode.name, ", but no scale has been set"),
                           "call SetFixpipePreQuantFlag first");
    }
    if (params.nz2ndEn && !registers.matrices) {
        return call.Refuse("DataCopy's nz2ndEn is set, but the number of matrices is not",
                           "call `SetFixpipeNz2ndFlag(1, 1, 1)` first");
    }
    const FixpipeRegisters::Matrices matrices = registers.matrices.value_or(FixpipeRegisters::Matrices{});
    FixpipeParamsV220 whole(params.nSize, params.mSize, params.srcStride, params.dstStride,
                            call.Take(params.reluPre, "reluPre", 0, 1) != 0, params.quantPre,
                            registers.scale.value_or(0), matrices.count, matrices.srcStride, matrices.dstStride,
                            params.unitFlag);
    whole.isChannelSplit = params.channelSplit;
    call.Run(mode, registers.scales ? &*registers.scales : nullptr, whole,
             params.nz2ndEn ? CO2Layout::ROW_MAJOR : CO2Layout::NZ);
}

void rt::SetFixpipeMatrices(Narrow<uint16_t> count, Narrow<uint16_t> srcStride, Narrow<uint16_t> dstStride, Site site)
{
    RegistersAt(site).matrices = {count, srcStride, dstStride};
}

void rt::SetFixpipeScale(uint64_t scale, Site site) { RegistersAt(site).scale = scale; }

void rt::SetFixpipeScales(Local scales, bool clearsUnitFlags, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::FIX)) return;
    if (clearsUnitFlags) core.State<UnitFlags>().Clear();
    // A call that only clears the flags passes any tensor.
    if (clearsUnitFlags && SpaceOf(scales, core.chip()) != Space::FixpipeBuffer) return;
    CubeCall call("SetFixPipeConfig", Pipe::S, site);
    call.Place("quantPre", scales, {Space::FixpipeBuffer});
    if (call.Runs()) RegistersAt(site).scales = scales;
}

}  // namespace glasscore
