#include "timing/memory_system.h"

namespace glasscore::timing {
namespace {

constexpr uint64_t kLineBytes = L2Cache::kLineBytes;

double Real(uint64_t count) { return static_cast<double>(static_cast<int64_t>(count)); }

}  // namespace

// Requests for one line are served in turn. A transfer's first line stands for all of them.
inline uint32_t MemorySystem::OtherReaders(const Shape& shape, uint64_t offset, uint32_t core)
{
    const uint64_t line = offset / kLineBytes, own = uint64_t{1} << core % 64;
    RecentLine& recent = recent_[(line + shape.allocation->bytes) * 0x9E3779B97F4A7C15U >> 56];
    if (recent.line != line || recent.allocation != shape.allocation || now_ - recent.time > costs_.sharedLineWindow) {
        recent = {shape.allocation, line, now_, own};
        return 0;
    }
    recent.time = now_;
    recent.cores |= own;
    return __builtin_popcountll(recent.cores) - 1;
}

// Write-back goes on while memory is idle, and holds up a transfer only once too much is owed.
inline double MemorySystem::OverdueWriteBack(double bytes)
{
    owed_ = std::max(0.0, owed_ - loads_.IdleUntil(now_)) + bytes * costs_.writeBackFactor / costs_.memoryRate;
    const double overdue = std::max(0.0, owed_ - costs_.writeBackBuffer / costs_.memoryRate);
    owed_ -= overdue;
    return overdue;
}

Passage MemorySystem::Copy(const Shape& shape, L2Cache::Stamps stamps, uint64_t offset, uint32_t core, double start)
{
    const double bytes = Real(shape.bytes), rows = Real(shape.rows);
    const double alignment = (offset | shape.stride) % kSectorBytes == 0 ? 1 : costs_.misalignedFactor;
    double missed = 1, fetched = 0, writtenBack = 0;
    if (shape.bypassesL2) {
        const double moved = std::max(bytes, rows * costs_.bypassRowBytes);
        (shape.writes ? writtenBack : fetched) = moved;
    } else if (const L2Cache::Outcome outcome = l2_.Touch(stamps, shape, offset); outcome.missed != 0) {
        missed = outcome.missed >= outcome.lines ? 1 : Real(outcome.missed) / Real(outcome.lines);
        fetched = shape.writes ? 0 : Real(outcome.missed * kLineBytes);
        writtenBack = Real(outcome.writtenBack * kLineBytes);
    } else {
        missed = 0;
    }

    const double writeRate = shape.pipe == Pipe::FIX ? costs_.fixpipeRate : costs_.writeRate;
    const double hitRate = shape.to == Space::UB ? costs_.hitRate : costs_.cubeHitRate;
    const double streaming =
        shape.writes ? bytes / writeRate : bytes * (missed / costs_.missRate + (1 - missed) / hitRate);
    const double own = streaming * alignment + (rows - 1) * costs_.perRow;
    double end = start + std::max(own, shape.continues ? 0 : costs_.leastCopy);

    const double turns = shape.writes ? 0 : OtherReaders(shape, offset, core) * rows * costs_.sharedLineTurn;
    const double inL2 = (bytes * alignment + turns) / costs_.l2Rate;
    const double reading = fetched != 0 ? fetched * alignment + costs_.memoryOpening + turns : 0;
    const double overdue = OverdueWriteBack(writtenBack), inMemory = reading / costs_.memoryRate + overdue;
    // Hits queue behind misses, whereas stores have a way of their own into L2.
    const double loaded = loads_.Serve(now_, start, std::max(inMemory, shape.writes ? 0 : inL2));
    if (shape.writes) end = std::max(end, stores_.Serve(now_, start, inL2));
    if (!shape.writes || overdue != 0) end = std::max(end, loaded);

    const double latency = shape.writes ? (missed != 0 ? costs_.missWriteLatency : costs_.hitWriteLatency)
                                        : (missed != 0 ? costs_.missLatency : costs_.hitLatency);
    return {end - start, latency, missed, fetched + writtenBack, alignment};
}

Passage MemorySystem::Fetch(const Shape& shape, L2Cache::Stamps stamps, uint64_t offset)
{
    const L2Cache::Outcome outcome = l2_.Touch(stamps, shape, offset);
    const double lines = shape.repeats, missed = std::min(lines, Real(outcome.missed));
    const double cycles = missed * costs_.missLatency + (lines - missed) * costs_.hitLatency;
    return {cycles, 0, missed / lines, Real((outcome.missed + outcome.writtenBack) * kLineBytes), 1};
}

}  // namespace glasscore::timing
