#include "units/cube/unit_flags.h"

#include "units/vector/number_modes.h"

namespace glasscore {
namespace {

constexpr uint64_t kSumFractalBytes = kSumFractalLanes * sizeof(float);

}  // namespace

UnitFlag TakeUnitFlag(CubeCall& call, Narrow<uint8_t> value)
{
    const uint64_t flag = call.Take(value, "unitFlag", 0, 3);
    if (flag == 0 || !call.Runs()) return UnitFlag::Off;
    if (flag == 1) {
        call.Refuse(Text(call.op.name, "'s unitFlag is 1, but must be 0, 2 or 3"),
                    "use 2 while more calls will use the same sums, and 3 for the last");
        return UnitFlag::Off;
    }
    if (!call.Supports("Cube.features", "unit-flag")) {
        RefuseOnChip(call.core, call.op.site, "unit flags", "leave unitFlag at 0, and pass the sums through a queue");
    }
    return static_cast<UnitFlag>(flag);
}

UnitFlags::Fractals UnitFlags::FractalsOf(const Core& core, const Region& sums)
{
    Fractals fractals;
    // Core::Issue reports a region that leaves L0C.
    if (sums.End() > std::min<uint64_t>(core.memory.Capacity(Space::L0C), kMostFractals * kSumFractalBytes)) {
        return fractals;
    }
    sums.ForEachRun([&](uint64_t at, uint64_t bytes) {
        const uint64_t first = at / kSumFractalBytes, count = CeilDiv(at + bytes, kSumFractalBytes) - first;
        fractals |= ~Fractals() >> (kMostFractals - count) << first;
    });
    return fractals;
}

void UnitFlags::OnWrite(CubeCall& call, const Region& sums, UnitFlag flag)
{
    const Fractals written = FractalsOf(call.core, sums);
    if (flag != UnitFlag::Off && (readUnflagged_ & written).none()) call.op.interlocks |= PipeBit(Pipe::FIX);
    readUnflagged_ &= ~written;
    if (flag == UnitFlag::Off) return;
    if (const size_t stuck = (full_ & written).count(); stuck != 0) {
        if (Finding* finding = call.core.Report("deadlock", Severity::Error, call.op.site, filledAt_)) {
            finding
                ->Says(Text("Mmad waits for the unit flags of ", stuck, " fractals of L0C, which nothing has cleared"),
                       "waits here")
                .Also(filledAt_, "the flags were set here")
                .Help("give every Mmad but the last a unitFlag of 2, and move all the sums out with a unitFlag of 3");
        }
        full_ &= ~written;
    }
    if (flag != UnitFlag::Flip) return;
    full_ |= written;
    filledAt_ = call.op.site;
}

void UnitFlags::OnRead(CubeCall& call, const Region& sums, UnitFlag flag)
{
    const Fractals read = FractalsOf(call.core, sums);
    if (flag == UnitFlag::Off) {
        readUnflagged_ |= read;
        return;
    }
    call.op.interlocks |= PipeBit(Pipe::M);
    if (const size_t stuck = (read & ~full_).count(); stuck != 0) {
        if (Finding* finding = call.core.Report("deadlock", Severity::Error, call.op.site)) {
            finding
                ->Says(Text(call.op.name, " waits for the unit flags of ", stuck,
                            " fractals of L0C, which no Mmad has set"),
                       "waits here")
                .Help("give the last Mmad into these sums a unitFlag of 3, and move out no more than it wrote");
        }
    }
    if (flag == UnitFlag::Flip) full_ &= ~read;
}

void UnitFlags::OnKernelEnd(Core& core)
{
    if (full_.none()) return;
    if (Finding* finding = core.Report("flag-misuse", Severity::Warning, filledAt_)) {
        finding
            ->Says(Text("the kernel ends with the unit flags of ", full_.count(), " fractals of L0C still set"),
                   "set here")
            .Help("move all the sums out with a unitFlag of 3, or the next flagged Mmad on this core will hang");
    }
}

}  // namespace glasscore
