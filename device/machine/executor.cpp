#include "machine/executor.h"

#include <cstring>
#include <mutex>

#include "machine/core.h"
#include "machine/host_simd.h"
#include "machine/launch.h"
#include "machine/scheduler.h"
#include "machine/skipped_data.h"

namespace glasscore {
namespace {

// The region's bytes are already packed in memory, and all there.
bool IsPlain(const Operand& operand) { return operand.region.Contiguous() && !(operand.global && operand.strays); }

uint8_t* InPlace(const Operand& operand) { return operand.host + operand.region.address; }

void Unpack(Core& core, const Operand& operand, const uint8_t* packed)
{
    operand.region.ForEachRun([&](uint64_t at, uint64_t bytes) {
        const ByteRange part =
            operand.strays && operand.global ? operand.valid.Within({at, at + bytes}) : ByteRange{at, at + bytes};
        if (part.Empty()) {
            // Dropped
        } else if (operand.global && core.Checks()) {
            const uint64_t offset = part.begin - operand.allocation->address;
            operand.allocation->contents.Store({offset, offset + part.Bytes()}, packed + (part.begin - at),
                                               core.CurrentPhase());
        } else {
            CopyToStream(operand.host + part.begin, packed + (part.begin - at), part.Bytes());
        }
        packed += bytes;
    });
}

bool Meet(const Operand& first, const Operand& second)
{
    return first.host == second.host && first.region.address < second.end && second.region.address < first.end;
}

// Whether a destination that is written in place could overwrite this source too early.
bool IsEndangered(const Op& op, const Operand& source)
{
    for (const Operand& target : op) {
        if (!target.Writes() || &target == &source || !Meet(target, source)) continue;
        if (!op.lanewise || target.region.address != source.region.address || target.end != source.end) return true;
    }
    return false;
}

// The usual copy: one pass over the bytes.
bool CopyDirectly(Core& core, const Op& op)
{
    const Operand &target = op.operands[0], &source = op.operands[1];
    if (Meet(target, source) || target.region.bytes != source.region.bytes) return false;
    if (!target.global && target.region.Contiguous()) {
        Pack(source, InPlace(target));
    } else if (IsPlain(source)) {
        Unpack(core, target, InPlace(source));
    } else {
        return false;
    }
    return true;
}

void Run(Core& core, const Op& op, bool suspect)
{
    Scratch::Scope scope(core.scratch);
    Packed data;  // NOLINT(*-member-init)
    uint32_t staged = 0;
    for (uint32_t i = 0; i < op.operandCount; i++) {
        const Operand& operand = op.operands[i];
        if (IsPlain(operand) && (operand.Writes() ? !operand.global : !IsEndangered(op, operand))) {
            data.operand[i] = InPlace(operand);
            continue;
        }
        data.operand[i] = scope.Take<uint8_t>(operand.region.bytes);
        if (operand.Reads() || operand.role == Role::Scratch || (op.compute == nullptr && op.operandCount == 1)) {
            Pack(operand, data.operand[i]);
        }
        if (operand.Writes()) staged |= 1U << i;
    }

    Definedness::Verdict verdict;  // NOLINT(*-member-init)
    const bool tainted = suspect && core.definedness.Trace(op, data, scope, verdict);
    if (op.compute != nullptr) {
        op.compute(op, data);
    } else if (op.operandCount > 1 && op.operands[0].Writes()) {
        std::memmove(data.operand[0], data.operand[1],
                     std::min(op.operands[0].region.bytes, op.operands[1].region.bytes));
    }
    for (uint32_t i = 0; staged >> i != 0; i++) {
        if ((staged >> i & 1U) != 0) Unpack(core, op.operands[i], data.operand[i]);
    }
    if (tainted) {
        core.definedness.Apply(op, verdict);
    } else if (core.Checks()) {
        core.definedness.Define(op);
    }
}

void ComputeAtomically(Core& core, const Op& op)
{
    const Operand& target = op.operands[0];
    if (NeedsTurn(op)) core.launch().scheduler().TakeTurn(op.site);
    std::unique_lock<std::mutex> lock;
    if (target.global && target.allocation != nullptr) lock = std::unique_lock(target.allocation->atomicUpdate);
    Run(core, op, core.Checks() && core.definedness.Suspect(op));
}

}  // namespace

void Pack(const Operand& operand, uint8_t* packed)
{
    operand.region.ForEachRun([&](uint64_t at, uint64_t bytes) {
        ByteRange part{at, at + bytes};
        if (operand.strays && operand.global) {
            FillPoison(packed, bytes, at);
            part = part.Within(operand.valid);
        }
        if (!part.Empty()) CopyFromStream(packed + (part.begin - at), operand.host + part.begin, part.Bytes());
        packed += bytes;
    });
}

void Execute(Core& core, const Op& op)
{
    if (__builtin_expect(core.settings().timingOnly, 0) && Skips(core, op)) return;
    if (op.atomic != Atomic::None) return ComputeAtomically(core, op);
    const bool suspect = core.Checks() && core.definedness.Suspect(op);
    if (suspect || op.compute != nullptr || op.operandCount != 2 || !op.operands[0].Writes() ||
        !CopyDirectly(core, op)) {
        return Run(core, op, suspect);
    }
    if (core.Checks()) core.definedness.Define(op);
}

}  // namespace glasscore
