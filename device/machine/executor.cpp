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

inline void Store(Core& core, const Operand& operand, ByteRange range, const uint8_t* values)
{
    if (!operand.global || !core.Checks()) return CopyToStream(operand.host + range.begin, values, range.Bytes());
    const uint64_t offset = range.begin - operand.allocation->address;
    operand.allocation->contents.Store({offset, offset + range.Bytes()}, values, core.CurrentPhase());
}

void Unpack(Core& core, const Operand& operand, const uint8_t* packed)
{
    operand.region.ForEachRun([&](uint64_t at, uint64_t bytes) {
        const ByteRange part =
            operand.strays && operand.global ? operand.valid.Within({at, at + bytes}) : ByteRange{at, at + bytes};
        if (!part.Empty()) Store(core, operand, part, packed + (part.begin - at));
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

// Most ops have whole, defined operands within their bounds, and need neither packing nor any change of a shadow.
// False, with nothing done, for any other.
inline bool RunPlain(Core& core, const Op& op)
{
    Packed data;  // NOLINT(*-member-init)
    bool global = false;
    for (uint32_t i = 0; i < op.operandCount; i++) {
        const Operand& operand = op.operands[i];
        if (!operand.region.Contiguous() || operand.strays || operand.role == Role::Scratch || operand.host == nullptr)
            return false;
        if (operand.global) {
            global = true;
            if (operand.Reads() && core.Checks() && !operand.allocation->contents.AllDefined()) return false;
        } else if (core.Checks() &&
                   core.definedness.Shadow(operand.space).Suspect(operand.region.address, operand.end)) {
            return false;
        }
        data.operand[i] = InPlace(operand);
    }
    if (op.taint == TaintAll) return false;
    const Operand& target = op.operands[0];
    if (op.compute != nullptr) {
        if (global || !op.lanewise) return false;
        for (uint32_t i = 1; i < op.operandCount; i++) {
            const Operand& source = op.operands[i];
            const bool same = source.region.address == target.region.address && source.end == target.end;
            if (source.Writes() || (!same && Meet(target, source))) return false;
        }
        op.compute(op, data);
        return true;
    }
    const uint64_t bytes = target.region.bytes;
    if (op.operandCount != 2 || !target.Writes() || target.space == op.operands[1].space ||
        op.operands[1].region.bytes != bytes) {
        return false;
    }
    target.global ? Store(core, target, {target.region.address, target.end}, data.operand[1])
                  : CopyFromStream(data.operand[0], data.operand[1], bytes);
    return true;
}

[[gnu::noinline]] void RunAny(Core& core, const Op& op)
{
    const bool suspect = core.Checks() && core.definedness.Suspect(op);
    if (suspect || op.compute != nullptr || op.operandCount != 2 || !op.operands[0].Writes() ||
        !CopyDirectly(core, op)) {
        return Run(core, op, suspect);
    }
    if (core.Checks()) core.definedness.Define(op);
}

[[gnu::noinline]] void ComputeAtomically(Core& core, const Op& op)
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
    if (!RunPlain(core, op)) RunAny(core, op);
}

}  // namespace glasscore
