#include "observers/data_cache.h"

#include "machine/launch.h"

namespace glasscore {
namespace {

uint64_t MaskOf(uint64_t first, uint64_t end) { return ~0ULL >> (64 - (end - first)) << first; }

// Builds for a chip with one core flush after every scalar store, unless they are told not to.
Severity SeverityOn(const Core& core) { return core.chip().vectorCores > 1 ? Severity::Error : Severity::Warning; }

constexpr const char* kFlushAdvice = "`DataCacheCleanAndInvalid<T, CacheLine::ENTIRE_DATA_CACHE>(tensor)`";

void ReportSharedLine(Core& core, Severity severity, const Allocation& allocation, uint64_t line, uint32_t storeCall,
                      uint32_t copyCall)
{
    const Call store = core.CallWithId(storeCall), copy = core.CallWithId(copyCall);
    if (Finding* finding = core.Report("scalar-cache", severity, store.site, copy.site)) {
        finding
            ->Says(
                Text(store.name, " and ", copy.name, " both write to the 64-byte line at byte ",
                     line - allocation.address, " of ", allocation.Label(), ", and the cached line can undo the copy"),
                "this store stays in the data cache, which writes back the whole line")
            .Also(copy.site, "this writes straight to GM")
            .Help(Text("store these bytes with `DataCopyPad` too, or order the two and call ", kFlushAdvice,
                       " between them"));
    }
}

}  // namespace

template <typename Visit>
void DataCache::ForEachLine(const Operand& operand, Visit&& visit)
{
    operand.region.ForEachRun([&](uint64_t at, uint64_t bytes) {
        const ByteRange run = operand.valid.Within({at, at + bytes});
        if (run.Empty()) return;
        for (uint64_t line = WholeLines(*operand.allocation, run).begin; line < run.end; line += kCacheLineBytes) {
            const ByteRange part = run.Within({line, line + kCacheLineBytes});
            visit(line, MaskOf(part.begin - line, part.end - line));
        }
    });
}

DataCache::Line& DataCache::SlotOf(const Allocation& allocation, uint64_t line)
{
    // Arrays start far apart in the table, whatever their host addresses, so that findings do not depend on those.
    const auto held =
        std::find_if(held_.begin(), held_.end(), [&](const Held& one) { return one.allocation == &allocation; });
    return lines_[((line - allocation.address) / kCacheLineBytes + (held - held_.begin()) * 197) % kCacheLines];
}

void DataCache::Hold(const Operand& operand)
{
    lines_.resize(kCacheLines);
    const ByteRange span = WholeLines(*operand.allocation, {operand.region.address, operand.end});
    const auto held =
        std::find_if(held_.begin(), held_.end(), [&](const Held& one) { return one.allocation == operand.allocation; });
    if (held != held_.end()) return held->span.Include(span);
    held_.push_back({operand.allocation, span});
}

void DataCache::Scalar(Core& core, const Precedence& order, const Operand& operand)
{
    const Op& op = order.op();
    Allocation& allocation = *operand.allocation;
    const uint32_t epoch = footprints_.Epoch(core.Acquired());
    Hold(operand);
    ForEachLine(operand, [&](uint64_t address, uint64_t bytes) {
        Line& line = SlotOf(allocation, address);
        if (line.allocation != &allocation || line.address != address) {
            Evict(line, op.tick);
            line = {&allocation, address, 0, 0, epoch, op.call};
        }
        if (operand.Writes()) {
            if (line.stale != 0) ReportSharedLine(core, SeverityOn(core), allocation, address, op.call, line.copyCall);
            const uint32_t copy =
                line.dirty == 0 ? history_.CopyInFlight(order, allocation, {address, address + kCacheLineBytes}) : 0;
            // The vendor's compiler may order the two, since they name one tensor.
            if (copy != 0)
                ReportSharedLine(core, core.AutoSyncs() ? Severity::Warning : SeverityOn(core), allocation, address,
                                 op.call, copy);
            line.dirty |= bytes;
            line.storeCall = op.call;
            return;
        }
        if ((bytes &= ~line.dirty) == 0) return;
        if (line.epoch != epoch) {
            const uint64_t first = __builtin_ctzll(bytes), end = 64 - __builtin_clzll(bytes);
            footprints_.Add(footprints_.TrailOf({&allocation, Use::CachedRead, Pipe::S, op.call}),
                            {op.tick, line.epoch}, Region::Run(address + first, end - first));
        }
        if ((line.stale & bytes) == 0) return;
        const Call copy = core.CallWithId(line.copyCall);
        if (Finding* finding = core.Report("scalar-cache", SeverityOn(core), op.site, copy.site)) {
            finding
                ->Says(Text(op.name, " may read an old value of byte ",
                            address + __builtin_ctzll(line.stale & bytes) - allocation.address, " of ",
                            allocation.Label(), " from the data cache"),
                       "may read the cached line")
                .Also(core.CallWithId(line.fetchCall).site, "the 64-byte line is cached here")
                .Also(copy.site, Text("then ", copy.name, " changes GM, but not the cache"))
                .Help(Text("call ", kFlushAdvice, " before reading"));
        }
    });
}

void DataCache::Bypass(Core& core, const Op& op, const Operand& operand)
{
    const Allocation& allocation = *operand.allocation;
    ForEachLine(operand, [&](uint64_t address, uint64_t bytes) {
        Line& line = SlotOf(allocation, address);
        if (line.allocation != &allocation || line.address != address) return;
        if (operand.Writes()) {
            if (line.dirty != 0) ReportSharedLine(core, SeverityOn(core), allocation, address, line.storeCall, op.call);
            line.stale |= bytes;
            line.copyCall = op.call;
            return;
        }
        if ((line.dirty & bytes) == 0) return;
        const Call store = core.CallWithId(line.storeCall);
        if (Finding* finding = core.Report("scalar-cache", SeverityOn(core), op.site, store.site)) {
            finding
                ->Says(Text(op.name, " reads byte ", address + __builtin_ctzll(line.dirty & bytes) - allocation.address,
                            " of ", allocation.Label(), " from GM while its new value may still be in the data cache"),
                       "reads GM, not the cache")
                .Also(store.site, "this store stays in the cache")
                .Help(Text("call ", kFlushAdvice, " after the store"));
        }
    });
}

void DataCache::Evict(Line& line, uint32_t tick)
{
    if (line.allocation == nullptr) return;
    for (uint64_t left = line.dirty; left != 0;) {
        const uint64_t first = __builtin_ctzll(left), gaps = ~(left >> first);
        const uint64_t length = gaps != 0 ? __builtin_ctzll(gaps) : kCacheLineBytes;
        footprints_.Add(footprints_.TrailOf({line.allocation, Use::Dirty, Pipe::S, line.storeCall}), {tick, line.epoch},
                        Region::Run(line.address + first, length));
        left &= ~MaskOf(first, first + length);
    }
    line.allocation = nullptr;
}

void DataCache::Flush(ByteRange range, uint32_t tick)
{
    if (held_.empty()) return;
    if (range.Bytes() > kCacheLineBytes) {
        for (Line& line : lines_) {
            if (range.Overlaps({line.address, line.address + kCacheLineBytes})) Evict(line, tick);
        }
        if (range.begin == 0) held_.clear();
        return;
    }
    for (const Held& held : held_) {
        if (!held.span.Overlaps({range.begin, range.begin + 1})) continue;
        const uint64_t address = WholeLines(*held.allocation, range).begin;
        Line& line = SlotOf(*held.allocation, address);
        if (line.address == address) Evict(line, tick);
    }
}

}  // namespace glasscore
