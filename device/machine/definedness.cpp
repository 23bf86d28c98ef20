#include "machine/definedness.h"

#include <cstring>

#include "machine/allocation.h"
#include "machine/core.h"

namespace glasscore {
namespace {

// Samples often store a padded block and use only its first lanes.
constexpr uint64_t kTrailingLimit = 256;

bool IsDirty(uint8_t mask) { return mask != 0; }

bool OnlyTrailing(const Region& region, const uint8_t* mask)
{
    bool trailing = true;
    region.ForEachRun([&](uint64_t /*address*/, uint64_t bytes) {
        const uint8_t* const end = mask + bytes;
        const uint8_t* const first = std::find_if(mask, end, IsDirty);
        if (first != end && (first == mask || end - first >= static_cast<int64_t>(kTrailingLimit))) trailing = false;
        mask = end;
    });
    return trailing;
}

bool HasUndefinedGlobal(const Operand& operand)
{
    if (operand.allocation == nullptr) return false;
    if (operand.strays) return true;
    const Allocation& allocation = *operand.allocation;
    if (allocation.contents.AllDefined()) return false;
    bool found = false;
    const auto look = [&](uint64_t address, uint64_t bytes) {
        const uint64_t offset = address - allocation.address;
        allocation.contents.ForEachUndefined({offset, offset + bytes}, [&](ByteRange, uint32_t) { found = true; });
    };
    operand.region.ForEachRun(look);
    return found;
}

// Marks the part of `run` that lies in `undefined`.
bool MarkMask(uint8_t* mask, ByteRange run, ByteRange undefined)
{
    const ByteRange part = run.Within(undefined);
    if (!part.Empty()) std::memset(mask + (part.begin - run.begin), 0xFF, part.Bytes());
    return !part.Empty();
}

}  // namespace

void Definedness::Start(Space space)
{
    started_ |= 1U << static_cast<uint32_t>(space);
    shadows_[static_cast<size_t>(space)].Reset(core_.memory.Capacity(space));
}

bool Definedness::Suspect(const Op& op)
{
    for (const Operand& operand : op) {
        if (operand.region.bytes == 0) continue;
        if (operand.role == Role::Scratch) continue;
        if (!operand.Reads()) continue;
        if (operand.global) {
            if (HasUndefinedGlobal(operand)) return true;
            continue;
        }
        if (operand.strays) return true;
        const LocalShadow& shadow = Shadow(operand.space);
        if (!shadow.Suspect(operand.region.address, operand.end)) continue;
        bool found = false;
        operand.region.ForEachRun(
            [&](uint64_t at, uint64_t bytes) { found = found || shadow.Suspect(at, at + bytes); });
        if (found) return true;
    }
    return op.taint == TaintAll;
}

bool Definedness::ReadLocalRun(const Op& op, const Operand& operand, ByteRange run, uint8_t* mask, Origin& origin)
{
    uint32_t known = 0;
    const bool unwritten = Shadow(operand.space).Read(run.begin, run.end, mask, known);
    const bool below = MarkMask(mask, run, {0, operand.valid.begin});
    const bool outside = MarkMask(mask, run, {operand.valid.end, ~0ULL}) || below;
    if (!unwritten && !outside) return false;
    if (origin.call != 0) return true;
    if (known != 0 && !outside) {
        origin = OriginAt(known);
        return true;
    }
    const Buffers& buffers = core_.buffers;
    uint16_t buffer = operand.local.buffer;
    if (buffers[buffer].kind == BufferKind::Whole) buffer = buffers.At(operand.space, static_cast<uint32_t>(run.begin));
    origin = {outside ? Origin::Kind::PastBuffer : Origin::Kind::Buffer, operand.space, buffers[buffer].site, nullptr,
              op.call};
    return true;
}

bool Definedness::ReadGlobalRun(const Op& op, const Operand& operand, ByteRange run, uint8_t* mask, Origin& origin)
{
    std::memset(mask, 0, run.Bytes());
    if (operand.allocation == nullptr) return false;
    const Allocation& allocation = *operand.allocation;
    const uint64_t start = allocation.address;
    const ByteRange inside = run.Within(allocation.Range());
    bool unwritten = false;
    uint32_t firstState = Contents::kUnwritten;
    if (!inside.Empty()) {
        allocation.contents.ForEachUndefined(
            {inside.begin - start, inside.end - start}, [&](ByteRange part, uint32_t state) {
                if (!unwritten) firstState = state;
                unwritten = MarkMask(mask, run, {start + part.begin, start + part.end});
            });
    }
    // Further out the read is an error already.
    const uint64_t end = start + allocation.bytes;
    if (!MarkMask(mask, run, {end, end + allocation.padding}) && !unwritten) return false;
    if (origin.call != 0) return true;
    origin = firstState != Contents::kUnwritten
                 ? OriginAt(firstState)
                 : Origin{unwritten ? Origin::Kind::Allocation : Origin::Kind::PastAllocation, Space::GM,
                          allocation.site, allocation.Label(), op.call};
    return true;
}

// Sets `origin` only if its `call` is still 0.
bool Definedness::ReadShadow(const Op& op, const Operand& operand, uint8_t* mask, Origin& origin)
{
    bool any = false;
    operand.region.ForEachRun([&](uint64_t at, uint64_t bytes) {
        const ByteRange run{at, at + bytes};
        any |= operand.global ? ReadGlobalRun(op, operand, run, mask, origin)
                              : ReadLocalRun(op, operand, run, mask, origin);
        mask += bytes;
    });
    return any;
}

bool Definedness::Trace(const Op& op, const Packed& data, Scratch::Scope& scope, Verdict& verdict)
{
    Origin first{Origin::Kind::Arbitrary};
    for (uint32_t i = 0; i < op.operandCount; i++) {
        const Operand& operand = op.operands[i];
        uint8_t* const mask = verdict.unwritten.operand[i] = scope.Take<uint8_t>(operand.region.bytes);
        Origin origin{Origin::Kind::Arbitrary};
        if (!operand.Reads() || operand.role == Role::Scratch) {
            std::memset(mask, 0, operand.region.bytes);
        } else if (!ReadShadow(op, operand, mask, origin)) {
            continue;
        } else if (operand.role == Role::Address || op.atomic != Atomic::None) {
            ReportUse(op, operand, origin);
            std::memset(mask, 0, operand.region.bytes);
        } else if (first.call == 0) {
            first = origin;
        }
    }
    if (first.call == 0 && op.taint != TaintAll) return false;
    if (first.call == 0) first.call = op.call;
    if (op.taint == nullptr && !op.operands[0].Writes()) {
        if (op.pipe == Pipe::S) ReportUse(op, op.operands[0], first);
        return false;
    }
    const Taint usual = op.compute != nullptr ? TaintLanes : TaintByMoving;
    (op.taint != nullptr ? op.taint : usual)(op, verdict.unwritten, data);
    verdict.origin = InternOrigin(first);
    return true;
}

void Definedness::Define(const Op& op)
{
    for (const Operand& operand : op) {
        if (!operand.Writes() || operand.global) continue;
        LocalShadow& shadow = Shadow(operand.space);
        if (operand.role == Role::Scratch) {
            Spoil(op, operand);
        } else {
            operand.region.ForEachRun([&](uint64_t at, uint64_t bytes) { shadow.Define(at, at + bytes); });
        }
    }
}

void Definedness::Spoil(const Op& op, const Operand& operand)
{
    version_++;
    if (spoiler_ != op.call) {
        spoiler_ = op.call;
        spoilerOrigin_ = InternOrigin({Origin::Kind::Arbitrary, Space::GM, Site::None(), nullptr, op.call});
    }
    LocalShadow& shadow = Shadow(operand.space);
    operand.region.ForEachRun([&](uint64_t at, uint64_t bytes) { shadow.Spoil(at, at + bytes, spoilerOrigin_); });
}

void Definedness::Apply(const Op& op, const Verdict& verdict)
{
    version_++;
    // Scratch first, since a result may lie inside it.
    for (const Operand& operand : op) {
        if (operand.role == Role::Scratch && operand.Writes() && !operand.global) Spoil(op, operand);
    }
    for (uint32_t i = 0; i < op.operandCount; i++) {
        const Operand& operand = op.operands[i];
        const uint8_t* mask = verdict.unwritten.operand[i];
        if (!operand.Writes() || operand.role == Role::Scratch) continue;
        if (operand.global) {
            ApplyToGlobal(op, operand, mask, verdict.origin);
            continue;
        }
        LocalShadow& shadow = Shadow(operand.space);
        operand.region.ForEachRun([&](uint64_t at, uint64_t bytes) {
            shadow.Write(at, at + bytes, mask, verdict.origin);
            mask += bytes;
        });
    }
}

void Definedness::ApplyToGlobal(const Op& op, const Operand& operand, const uint8_t* mask, uint32_t origin)
{
    if (operand.allocation == nullptr) return;
    Allocation& allocation = *operand.allocation;
    Origin stored = OriginAt(origin);
    stored.store = op.call;
    stored.trailing = OnlyTrailing(operand.region, mask);
    const uint32_t state = InternOrigin(stored);
    operand.region.ForEachRun([&](uint64_t at, uint64_t bytes) {
        const ByteRange part = operand.valid.Within({at, at + bytes});
        if (!part.Empty()) {
            allocation.contents.MarkWhere({part.begin - allocation.address, part.end - allocation.address},
                                          mask + (part.begin - at), state);
        }
        mask += bytes;
    });
}

void Definedness::CheckScalarRead(const Op& op)
{
    const Operand& operand = op.operands[0];
    Scratch::Scope scope(core_.scratch);
    Origin origin{Origin::Kind::Arbitrary};
    if (ReadShadow(op, operand, scope.Take<uint8_t>(operand.region.bytes), origin)) ReportUse(op, operand, origin);
}

void Definedness::ReportUse(const Op& op, const Operand& operand, const Origin& origin)
{
    Finding* finding = core_.Report(origin.Code(), Severity::Error, op.site, origin.Place());
    if (finding == nullptr) return;
    const std::string value = origin.Describe(*finding);
    if (op.atomic != Atomic::None) {
        finding->Says(Text("an atomic ", op.name, operand.global ? " updates" : " applies", " a value that ", value),
                      "the atomic store");
        if (operand.global)
            finding->Help(
                "an atomic store does not clear its target: zero it first, with `aclrtMemset` or in an earlier kernel");
    } else if (operand.role == Role::Address) {
        finding->Says(Text(op.name, " takes for an address in `", operand.name, "` a value that ", value),
                      "used as an address here");
    } else {
        finding->Says(Text(op.name, " reads a value that ", value), "read as a scalar here");
    }
}

}  // namespace glasscore
