#include "units/transfer/atomic_mode.h"

#include <cmath>
#include <cstring>

#include "glasscore/abi/transfer.h"
#include "units/vector/convert.h"

namespace glasscore {
namespace {

template <typename T>
void CombineLanes(Atomic operation, void* target, const void* data, uint64_t lanes)
{
    const auto each = [=](auto combine) {
        for (uint64_t at = 0; at < lanes * sizeof(T); at += sizeof(T)) {
            T old;
            T fresh;
            std::memcpy(&old, static_cast<uint8_t*>(target) + at, sizeof(T));
            std::memcpy(&fresh, static_cast<const uint8_t*>(data) + at, sizeof(T));
            const auto result = static_cast<T>(combine(old, fresh));
            std::memcpy(static_cast<uint8_t*>(target) + at, &result, sizeof(T));
        }
    };
    // Integer sums wrap, and a NaN on either side wins a comparison.
    using Sum = std::conditional_t<std::is_integral_v<T>, uint32_t, T>;
    if (operation == Atomic::Add) each([](T old, T fresh) { return static_cast<Sum>(old) + static_cast<Sum>(fresh); });
    if (operation == Atomic::Max) each([](T old, T fresh) { return fresh > old || std::isnan(fresh) ? fresh : old; });
    if (operation == Atomic::Min) each([](T old, T fresh) { return fresh < old || std::isnan(fresh) ? fresh : old; });
}

// Half and bfloat16 round and overflow as they do in the vector unit.
void CombineAsFloats(const Op& op, DType type, uint8_t* target, const uint8_t* data, uint64_t lanes)
{
    const Saturation saturation = NumberModes::Of(Core::Current(op.site)).saturation();
    ForEachChunk(lanes, [&](size_t first, size_t count) {
        float old[kChunkLanes];
        float fresh[kChunkLanes];
        ToFloats(type, target + 2 * first, old, count);
        ToFloats(type, data + 2 * first, fresh, count);
        CombineLanes<float>(op.atomic, old, fresh, count);
        FromFloats(type, RoundMode::CAST_RINT, saturation, old, target + 2 * first, count);
    });
}

void CombineOperands(const Op& op, const Packed& data)
{
    AtomicMode::Combine(op, data.operand[0], data.operand[1], op.operands[0].region.bytes);
}

// Bytes, or unsigned integers of the same width, are a fair way to carry the mode's type.
bool Garbles(DType mode, DType tensor)
{
    if (mode == tensor || BitsOf(tensor) <= 8) return false;
    return BitsOf(mode) != BitsOf(tensor) || (tensor != DType::UInt16 && tensor != DType::UInt32);
}

struct StoreAtomicConfig : CoreState {
    uint16_t type = 0;
};

}  // namespace

void AtomicMode::Combine(const Op& op, uint8_t* target, const uint8_t* data, uint64_t bytes)
{
    const DType type = op.operands[0].type;
    const uint64_t lanes = 8 * bytes / BitsOf(type);
    switch (type) {
        case DType::Int8: return CombineLanes<int8_t>(op.atomic, target, data, lanes);
        case DType::Int16: return CombineLanes<int16_t>(op.atomic, target, data, lanes);
        case DType::Int32: return CombineLanes<int32_t>(op.atomic, target, data, lanes);
        case DType::Float: return CombineLanes<float>(op.atomic, target, data, lanes);
        default: return CombineAsFloats(op, type, target, data, lanes);
    }
}

void AtomicMode::ApplyTo(Core& core, Op& op) const
{
    const DType tensorType = op.operands[0].type;
    if (Garbles(type, tensorType)) {
        if (Finding* finding = core.Report("bad-parameter", Severity::Warning, op.site, site)) {
            finding->Says(Text(op.name, " stores ", tensorType, ", but the atomic mode combines the bytes as ", type))
                .Also(site, "the mode was set here")
                .Help("give SetAtomicAdd the tensor's type, or call `SetAtomicNone();` before a plain copy");
        }
    }
    op.atomic = operation;
    op.compute = CombineOperands;
    op.operands[0].access = Access::Update;
    for (uint32_t i = 0; i < op.operandCount; i++) {
        op.operands[i].type = type;
        op.operands[i].laneBits = static_cast<uint8_t>(BitsOf(type));
    }
}

void AtomicMode::OnKernelEnd(Core& core)
{
    if (!On()) return;
    if (Finding* finding = core.Report("bad-parameter", Severity::Warning, site)) {
        finding->Says("the kernel ends with the atomic mode still on", "switched on here")
            .Help("add `SetAtomicNone();` after the last atomic copy, or later copies on this core will be atomic too");
    }
}

void rt::SetAtomicType(DType type, Site site)
{
    auto& mode = Core::Current(site).State<AtomicMode>();
    mode.type = type;
    mode.site = site;
}

void rt::SetAtomicOperation(Atomic operation, Site site)
{
    Core::Current(site).State<AtomicMode>().operation = operation;
}

void rt::SetStoreAtomicType(uint16_t type, Site site) { Core::Current(site).State<StoreAtomicConfig>().type = type; }

uint16_t rt::StoreAtomicType(Site site) { return Core::Current(site).State<StoreAtomicConfig>().type; }

}  // namespace glasscore
