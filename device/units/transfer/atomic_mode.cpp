#include "units/transfer/atomic_mode.h"

#include <cstring>

#include "glasscore/abi/floats.h"
#include "glasscore/abi/transfer.h"

namespace glasscore {
namespace {

template <typename T>
constexpr T Same(T value)
{
    return value;
}

template <typename T>
T Sum(T first, T second)
{
    if constexpr (std::is_integral_v<T>) {
        return static_cast<T>(static_cast<uint32_t>(first) + static_cast<uint32_t>(second));
    } else {
        return first + second;
    }
}

// Lanes are stored as Stored, and combined as whatever `widen` makes of them.
template <typename Stored, auto widen = Same<Stored>, auto narrow = Same<Stored>>
void CombineLanes(Atomic operation, uint8_t* target, const uint8_t* data, uint64_t bytes)
{
    const auto each = [=](auto combine) {
        for (uint64_t at = 0; at + sizeof(Stored) <= bytes; at += sizeof(Stored)) {
            Stored old;
            Stored fresh;
            std::memcpy(&old, target + at, sizeof old);
            std::memcpy(&fresh, data + at, sizeof fresh);
            const Stored result = narrow(combine(widen(old), widen(fresh)));
            std::memcpy(target + at, &result, sizeof result);
        }
    };
    // A NaN on either side wins a comparison.
    if (operation == Atomic::Add) each([](auto old, auto fresh) { return Sum(old, fresh); });
    if (operation == Atomic::Max)
        each([](auto old, auto fresh) { return fresh > old || fresh != fresh ? fresh : old; });
    if (operation == Atomic::Min)
        each([](auto old, auto fresh) { return fresh < old || fresh != fresh ? fresh : old; });
}

void CombineOperands(const Op& op, const Packed& data)
{
    const Operand& target = op.operands[0];
    AtomicMode::Combine(op.atomic, target.type, data.operand[0], data.operand[1], target.region.bytes);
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

void AtomicMode::Combine(Atomic operation, DType type, uint8_t* target, const uint8_t* data, uint64_t bytes)
{
    switch (type) {
        case DType::Int8: return CombineLanes<int8_t>(operation, target, data, bytes);
        case DType::Int16: return CombineLanes<int16_t>(operation, target, data, bytes);
        case DType::Int32: return CombineLanes<int32_t>(operation, target, data, bytes);
        case DType::Half:
            return CombineLanes<uint16_t, HalfBitsToFloat, FloatToHalfBits>(operation, target, data, bytes);
        case DType::BFloat16:
            return CombineLanes<uint16_t, BFloat16BitsToFloat, FloatToBFloat16Bits>(operation, target, data, bytes);
        default: return CombineLanes<float>(operation, target, data, bytes);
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
