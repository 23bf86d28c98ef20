// Sets a stretch of GM to one value.
#include <cstring>

#include "glasscore/abi/resources.h"
#include "units/transfer/transfer.h"

namespace glasscore {
namespace {

// Of one instruction, so that a large fill needs little host memory.
constexpr uint64_t kPartBytes = uint64_t{128} * 1024;

// What the last Fill left in UB.
struct Stage : CoreState {
    Local tensor;
    uint64_t pattern = 0;
};

// The element's bits, repeated through eight bytes.
uint64_t PatternOf(uint64_t bits, uint32_t elementBytes)
{
    for (uint32_t width = 8 * elementBytes; width < 64; width *= 2) bits |= bits << width;
    return bits;
}

void WritePattern(const Op& op, const Packed& data)
{
    const Operand& target = op.operands[0];
    const auto* pattern = static_cast<const uint8_t*>(op.parameters);
    for (uint64_t at = 0; at < target.region.bytes; at += sizeof(uint64_t)) {
        const uint64_t bytes = std::min<uint64_t>(sizeof(uint64_t), target.region.bytes - at);
        if (op.atomic != Atomic::None) {
            AtomicMode::Combine(op, data.operand[0] + at, pattern, bytes);
        } else if (bytes == sizeof(uint64_t)) {
            std::memcpy(data.operand[0] + at, pattern, sizeof(uint64_t));
        } else {
            std::memcpy(data.operand[0] + at, pattern, bytes);
        }
    }
}

// The manual does not say what the area holds afterwards, so only the order of its accesses is modelled.
void AddStage(Op& op, Access access, Local stage)
{
    if (stage.bytes == 0) return;
    op.Add("its staging area", access, stage, Region::Run(stage.address, stage.bytes)).role = Role::Scratch;
}

// The vector pipe fills free UB, and MTE3 copies from there: hence the manual's rules on what must follow a Fill.
Local StageInUb(Core& core, const char* api, uint64_t bytes, uint64_t pattern, Site site)
{
    Local tensor = rt::StackBuffer(Position::VECCALC, site);
    tensor.type = DType::UInt8;
    tensor.bytes = static_cast<uint32_t>(std::min<uint64_t>(tensor.bytes, RoundUpToBlock(bytes)));
    auto& last = core.State<Stage>();
    // Storing the same value again cannot harm a copy that is still reading it.
    if (last.tensor.bytes == 0 || last.tensor.address != tensor.address || last.pattern != pattern) {
        Op op(api, Pipe::V, site);
        op.repeats = CeilDiv(tensor.bytes, kRepeatBytes);
        AddStage(op, Access::Write, tensor);
        core.Issue(op);
    }
    last.tensor = tensor;
    last.pattern = pattern;
    core.pipes.Order(Pipe::V, Pipe::MTE3, site);
    return tensor;
}

}  // namespace

void rt::FillGlobal(const char* api, const Global& dst, uint64_t count, uint64_t bits, bool staged, Site site)
{
    Core& core = Core::Current(site);
    constexpr int64_t kMaxCount = int64_t{1} << 48;  // Far past any GM, yet its bytes cannot overflow
    if (!core.Has(Space::UB) || count == 0) return;
    if (!core.InRange(static_cast<int64_t>(count), 0, kMaxCount, api, "size", site)) return;
    const uint64_t bytes = count * ElementBytes(dst);
    const uint64_t pattern = PatternOf(bits, ElementBytes(dst));
    const Local stage = staged ? StageInUb(core, api, bytes, pattern, site) : Local();
    const auto& mode = core.State<AtomicMode>();

    for (uint64_t done = 0; done < bytes; done += kPartBytes) {
        Op op(api, Pipe::MTE3, site);
        op.Add("dst", Access::Write, dst, Region::Run(AddressOf(dst) + done, std::min(kPartBytes, bytes - done)));
        AddStage(op, Access::Read, stage);
        if (mode.On()) mode.ApplyTo(core, op);
        op.compute = WritePattern;
        op.parameters = &pattern;
        core.Issue(op);
        if (op.operands[0].strays) return;
    }
}

}  // namespace glasscore
