// Cast, and the conversions that scale by the DEQSCALE register.
#include <cstring>

#include "glasscore/abi/kernel.h"
#include "units/vector/convert.h"
#include "units/vector/lanes.h"
#include "units/vector/simd.h"

namespace glasscore {
namespace {

constexpr std::array<const char*, 8> kModeNames = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                                   "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};
constexpr uint32_t kTableBytes = kDeqLanes * sizeof(uint64_t);

struct Conversion {
    RoundMode mode;
    Saturation saturation;
    float scale;
};

[[noreturn]] void RefuseCast(Core& core, Site site, DType from, DType to, const char* mode)
{
    std::string offered;
    for (const char* other : kModeNames) {
        if (core.settings().Supports(Text("Cast.", from, ".", to), other))
            offered += Text(offered.empty() ? "" : ", ", other);
    }
    const std::string pair = Text("Cast from ", from, " to ", to);
    if (!offered.empty()) RefuseOnChip(core, site, Text(pair, " with ", mode), Text("this pair takes ", offered));
    RefuseOnChip(core, site, pair,
                 from == to ? "copy with `DataCopy` or `Adds`" : "convert in two steps, through half or float");
}

// The register, which holds whatever the last kernel left until this one sets it.
uint64_t DeqScale(Core& core, const VectorCall& call, const char* setter, uint64_t fallback)
{
    const std::optional<uint64_t> scale = NumberModes::Of(core).deqScale;
    if (scale) return *scale;
    if (Finding* finding = core.Report("uninitialized", Severity::Error, call.site)) {
        finding->Says(Text(call.api, " scales by the DEQSCALE register, which this kernel has not set"))
            .Help(Text("call `", setter, "` first"));
    }
    return fallback;
}

void ComputeCast(const Op& op, const Packed& data)
{
    const auto& conversion = op.Parameters<Conversion>();
    ForEachChunk(LanesOf(op.operands[0]), [&](size_t at, size_t count) {
        CastLanes(op.operands[1].type, op.operands[0].type, conversion.mode, conversion.saturation,
                  LaneAt(op, data, 1, at), LaneAt(op, data, 0, at), count);
    });
}

// The exact product, as a float that rounds to half as the product would: an inexact one gets an odd last bit.
float Scaled(int32_t value, float scale)
{
    constexpr uint64_t kDropped = (uint64_t{1} << 29) - 1;
    const auto bits = Reinterpret<uint64_t>(static_cast<double>(value) * scale);
    return Canonical(static_cast<float>(Reinterpret<double>((bits | ((bits & kDropped) + kDropped)) & ~kDropped)));
}

// From int32_t to half. With two sources it is AddDeqRelu.
void ComputeScaled(const Op& op, const Packed& data)
{
    const auto& conversion = op.Parameters<Conversion>();
    alignas(32) float values[kChunkLanes];
    ForEachChunk(LanesOf(op.operands[0]), [&](size_t at, size_t count) {
        const uint32_t* first = data.As<uint32_t>(1) + at;
        const uint32_t* second = op.operandCount == 3 ? data.As<uint32_t>(2) + at : nullptr;
        Vectorized([=, out = values, scale = conversion.scale] {
            if (second == nullptr) {
                for (size_t i = 0; i < count; i++) out[i] = Scaled(static_cast<int32_t>(first[i]), scale);
                return;
            }
            for (size_t i = 0; i < count; i++) {
                const float value = Scaled(static_cast<int32_t>(first[i] + second[i]), scale);
                out[i] = value <= 0 ? 0 : value;
            }
        });
        FromFloats(DType::Half, RoundMode::CAST_RINT, conversion.saturation, values, LaneAt(op, data, 0, at), count);
    });
}

float HalfScale(Core& core, const VectorCall& call)
{
    constexpr uint64_t kOne = 0x3C00;
    if (!NumberModes::Of(core).Supports(core, "VectorUnit", "deq-scale")) return 1;
    return ScalarToFloat(DType::Half, DeqScale(core, call, "SetDeqScale(half(1.0))", kOne));
}

void Convert(Core& core, const VectorCall& call, Compute compute, const Conversion& conversion,
             const VectorOperand& dst, const VectorOperand& src0, const VectorOperand* src1)
{
    const uint32_t toBits = BitsOf(dst.tensor.type), fromBits = BitsOf(src0.tensor.type);
    Lanes lanes(core, call, std::max(toBits, fromBits));
    Op op = lanes.NewOp();
    lanes.Add(op, "dst", Access::Write, dst);
    lanes.Add(op, src1 == nullptr ? "src" : "src0", Access::Read, src0);
    if (src1 != nullptr) lanes.Add(op, "src1", Access::Read, *src1);
    // Lanes of two widths can never coincide, and a repeat reads all of its source before it writes.
    for (uint32_t source = 1; source < op.operandCount; source++) {
        lanes.CheckOverlap(op, source, toBits == fromBits ? Overlap::Safe : Overlap::WithinRepeat);
    }
    op.lanewise = toBits == fromBits;
    op.compute = compute;
    op.parameters = &conversion;
    core.Issue(op);
}

struct Quantization {
    const Lanes& lanes;
    uint64_t entry;
};

// The product saturates to nine bits before the offset is added.
uint8_t Quantized(int16_t value, uint64_t entry)
{
    constexpr uint32_t kScaleBits = 0xFFFFE000;  // The chip keeps ten digits of the scale
    const float product = static_cast<float>(value) * Reinterpret<float>(static_cast<uint32_t>(entry) & kScaleBits);
    const auto offset = static_cast<float>(static_cast<int32_t>((entry >> kDeqOffsetShift & 0x1FF) ^ 0x100) - 0x100);
    const float least = (entry >> kDeqSignedShift & 1) != 0 ? -128 : 0;
    const float sum = product == product ? std::clamp(__builtin_rintf(product), -256.0F, 255.0F) + offset : 0;
    return static_cast<uint8_t>(static_cast<int32_t>(std::clamp(sum, least, least + 255)));
}

void ComputeQuantized(const Op& op, const Packed& data)
{
    const auto& quantization = op.Parameters<Quantization>();
    quantization.lanes.ForEachLane([&](uint32_t packed, uint32_t place) {
        const uint64_t entry = op.operandCount == 3 ? data.As<uint64_t>(2)[place % kDeqLanes] : quantization.entry;
        data.operand[0][packed] = Quantized(data.As<int16_t>(1)[packed], entry);
    });
}

void TaintQuantized(const Op& op, const Packed& unwritten, const Packed& /*data*/)
{
    op.Parameters<Quantization>().lanes.ForEachLane([&](uint32_t packed, uint32_t place) {
        const bool junkScale = op.operandCount == 3 && unwritten.As<uint64_t>(2)[place % kDeqLanes] != 0;
        unwritten.operand[0][packed] = junkScale || unwritten.As<uint16_t>(1)[packed] != 0 ? 0xFF : 0;
    });
}

// From int16_t to bytes. Each block of the source fills one half of a block of the result.
void Quantize(Core& core, const VectorCall& call, const VectorOperand& dst, const VectorOperand& src, bool byTable,
              bool secondHalf)
{
    const char* setter = byTable ? "SetDeqScale(vdeq, vdeqInfo)" : "SetDeqScale(scale, offset, signMode)";
    Lanes lanes(core, call, BitsOf(DType::Int16));
    const Quantization quantization{lanes, DeqScale(core, call, setter, 0)};

    const uint32_t blockBytes = Fit(core, dst.blockStride, call.api, "dstBlkStride", call.site) * kBlockBytes;
    std::array<Piece, Lanes::kMaxWidth> pieces{};
    uint32_t pieceCount = 0;
    for (uint32_t lane = 0; lane < lanes.Width(); lane++) {
        if (!lanes.Selects(lane)) continue;
        if (lane % kDeqLanes == 0 || !lanes.Selects(lane - 1)) {
            pieces[pieceCount++].offset =
                lane / kDeqLanes * blockBytes + (secondHalf ? kDeqLanes : 0) + lane % kDeqLanes;
        }
        pieces[pieceCount - 1].bytes++;
    }
    const uint64_t step = uint64_t{Fit(core, dst.repeatStride, call.api, "dstRepStride", call.site)} * kBlockBytes;
    if (lanes.Empty()) return;

    Op op = lanes.NewOp();
    lanes.Add(op, "dst", Access::Write, dst.tensor,
              {dst.tensor.address, step, lanes.Total(), lanes.PerRepeat(), pieceCount, pieces.data()});
    lanes.Add(op, "src", Access::Read, src);
    if (byTable) {
        const uint64_t address = (quantization.entry & 0x3FFF) * kBlockBytes;
        const Local table = rt::LocalAt(rt::LocalPointer(Position::VECCALC, address), DType::UInt64, call.site);
        op.Add("vdeq", Access::Read, table, Region::Run(address, kTableBytes));
    }
    lanes.CheckOverlap(op, 1, Overlap::WithinRepeat);
    op.compute = ComputeQuantized;
    op.taint = TaintQuantized;
    op.parameters = &quantization;
    core.Issue(op);
}

void ConvertScaled(Core& core, const VectorCall& call, const VectorOperand& dst, const VectorOperand& src0,
                   const VectorOperand* src1)
{
    const Conversion conversion{RoundMode::CAST_RINT, NumberModes::Of(core).saturation(), HalfScale(core, call)};
    Convert(core, call, ComputeScaled, conversion, dst, src0, src1);
}

}  // namespace

void rt::Cast(const VectorCall& call, const VectorOperand& dst, const VectorOperand& src, RoundMode mode)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V)) return;
    if (!core.InRange(static_cast<int64_t>(mode), 0, kModeNames.size() - 1, call.api, "roundMode", call.site)) return;
    const DType from = src.tensor.type, to = dst.tensor.type;
    const char* modeName = kModeNames[static_cast<size_t>(mode)];
    NumberModes& modes = NumberModes::Of(core);
    if (!modes.Supports(core, "Cast", modeName, NameOf(from), NameOf(to)))
        RefuseCast(core, call.site, from, to, modeName);
    if (from == DType::Int32 && to == DType::Half) return ConvertScaled(core, call, dst, src, nullptr);
    Convert(core, call, ComputeCast, {mode, modes.saturation(), 1}, dst, src, nullptr);
}

void rt::CastDequant(const VectorCall& call, const VectorOperand& dst, const VectorOperand& src, bool byTable,
                     bool secondHalf)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V)) return;
    RequireConversion(core, call, "CastDequant", src.tensor.type, dst.tensor.type);
    if (src.tensor.type == DType::Int32) return ConvertScaled(core, call, dst, src, nullptr);
    Quantize(core, call, dst, src, byTable, secondHalf);
}

void rt::AddDeqRelu(const VectorCall& call, const VectorOperand& dst, const VectorOperand& src0,
                    const VectorOperand& src1)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V)) return;
    RequireConversion(core, call, "AddDeqRelu", src0.tensor.type, dst.tensor.type);
    ConvertScaled(core, call, dst, src0, &src1);
}

// The call orders its own stores before the vector unit's reads, so it is modelled on that pipe.
void rt::SetDeqTable(Local table, const uint64_t* entries, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::V)) return;
    Op op("SetDeqScale", Pipe::V, site);
    op.Add("vdeq", Access::Write, table, Region::Run(table.address, kTableBytes));
    op.compute = [](const Op& self, const Packed& data) { std::memcpy(data.operand[0], self.parameters, kTableBytes); };
    op.parameters = entries;
    core.Issue(op);
    PipeBarrier(Pipe::V, site);
    NumberModes::Of(core).deqScale = table.address / kBlockBytes;
}

}  // namespace glasscore
