// TPipe and TBufPool: they give queues their buffers.
#include <algorithm>

#include "units/resources/resources.h"

namespace glasscore {
namespace resources {
namespace {

static_assert(Pool::kMemories == kSpaceCount);

// Which end of a queue's data path holds its buffers.
Position StorageOf(const QueueType& type)
{
    const bool staysInUb = type.source == Position::VECIN && type.destination == Position::VECOUT;
    const bool isResult = type.source == Position::CO1 || type.destination == Position::GM;
    return staysInUb || isResult ? type.source : type.destination;
}

// A kernel that resets its pool in a loop sets the same queue up again and again, so records are reused.
QueueRecord& NewRecord(Core& core, Queue& handle, const QueueType& type, Site site)
{
    auto& queues = core.State<Resources>().queues;
    auto record = std::find_if(queues.begin(), queues.end(),
                               [&](const QueueRecord& old) { return old.retired && old.handle == &handle; });
    if (record == queues.end()) record = queues.emplace(queues.end());
    AwaitFreed(core, *record, site);
    *record = QueueRecord();
    handle.id = static_cast<uint32_t>(record - queues.begin());
    const Space space = SpaceOf(StorageOf(type), core.chip());
    record->type = type;
    record->forward = HandoverOf(type.source, type.destination, core.chip());
    record->active = space != Space::GM && core.Has(space);
    record->queued.SetDepth(type.depth);
    record->handle = &handle;
    record->site = site;
    return *record;
}

void MakeUsable(Core& core, QueueRecord& record)
{
    const auto [from, to] = record.forward;
    record.usable = true;
    record.ordinary = record.active && !record.type.plain && from != to && core.Has(from) && core.Has(to);
    record.filling = core.pipes.ChannelOf(from, to);
    record.freeing = core.pipes.ChannelOf(to, from);
}

BufferKind KindOf(const QueueType& type) { return type.plain ? BufferKind::Plain : BufferKind::QueueSlot; }

void RequireOpen(Core& core, const Pool& pool, Site site)
{
    if (pool.open) return;
    Finding& finding = core.Fatal("queue-misuse", site);
    if (pool.position == Position::MAX) {
        finding.Says("this TPipe has been destroyed").Help("call `pipe.Init()` before using it again");
    } else {
        finding.Says("this TBufPool has no memory").Help("call `pipe.InitBufPool(pool, bytes)` first");
    }
    core.Stop();
}

void RequireMemory(Core& core, const Pool& pool, Position position, Site site)
{
    if (pool.position == Position::MAX) return;
    const Space held = SpaceOf(pool.position, core.chip()), wanted = SpaceOf(position, core.chip());
    if (held == wanted) return;
    core.Fatal("queue-misuse", site)
        .Says(Text("position ", position, " is in ", wanted, ", but this pool is in ", held))
        .Also(pool.site, "the pool is set up here")
        .Help("take the buffer from a pool of the same memory");
    core.Stop();
}

void CountBuffers(Core& core, Pool& pool, uint32_t count, Site site)
{
    const bool fitted = pool.buffers <= pool.maxBuffers;
    pool.buffers += count;
    if (!fitted || pool.buffers <= pool.maxBuffers) return;
    if (Finding* finding = core.Report("queue-misuse", Severity::Error, site)) {
        const bool pipe = pool.position == Position::MAX;
        finding->Says(Text("this makes ", pool.buffers, " buffers, but ", pipe ? "a TPipe" : "this TBufPool",
                           " keeps at most ", pool.maxBuffers));
        finding->Help(pipe ? "merge small buffers into one TBuf, and divide it with GetWithOffset"
                           : "raise the pool's second template argument: TBufPool<position, count> takes up to 16");
    }
}

void WarnOfSecondPipe(Core& core, const Pool& pool, Site site)
{
    if (pool.position != Position::MAX || pool.buffers != 0) return;
    for (const Pool* other : core.State<Resources>().pipes) {
        if (other == &pool || other->buffers == 0) continue;
        if (Finding* finding = core.Report("queue-misuse", Severity::Warning, site)) {
            finding->Says("two TPipe objects are in use at once, and both hand out memory from address 0")
                .Also(other->site, "the earlier TPipe")
                .Help("share one TPipe by pointer, or call `Destroy()` on the first before creating the second");
        }
    }
}

void Rewind(const Core& core, Pool& pool)
{
    pool.buffers = 0;
    std::fill(std::begin(pool.next), std::end(pool.next), 0);
    if (pool.position != Position::MAX)
        pool.next[static_cast<size_t>(SpaceOf(pool.position, core.chip()))] = pool.begin;
}

// A TPipe's end is also the end of the pools that came from it.
void Retire(Core& core, Pool& pool, Site site)
{
    auto& resources = core.State<Resources>();
    ReportOverflow(core, resources);
    const bool lastPipe = pool.position == Position::MAX && resources.pipes.size() <= 1;
    for (QueueRecord& queue : resources.queues) {
        if (queue.pool != &pool && !lastPipe) continue;
        AwaitFreed(core, queue, site);
        if (!queue.retired) ReportLeaks(core, queue);
        queue.retired = true;
    }
    auto& claims = resources.claims;
    const auto ended = [&](const Claim& claim) { return claim.pool == &pool || lastPipe; };
    claims.erase(std::remove_if(claims.begin(), claims.end(), ended), claims.end());
    if (lastPipe) core.pipes.ReleaseAllIds();
    Rewind(core, pool);
}

}  // namespace

void Resources::OnKernelEnd(Core& core) { ReportOverflow(core, *this); }

uint32_t FirstUnallocated(Core& core, Space space)
{
    auto& resources = core.State<Resources>();
    if (resources.overflow) {
        ReportOverflow(core, resources);
        core.Stop();
    }
    const auto index = static_cast<size_t>(space);
    uint32_t begin = resources.placedEnd[index];
    for (const Pool* pipe : resources.pipes) begin = std::max(begin, pipe->next[index]);
    return std::min(begin, core.chip().capacity[index]);
}

}  // namespace resources

namespace rt {

using namespace resources;

void OpenPipe(Pool& pipe, Site site)
{
    Core& core = Core::Current(site);
    auto& pipes = core.State<Resources>().pipes;
    if (pipe.open) Retire(core, pipe, site);
    pipes.erase(std::remove(pipes.begin(), pipes.end(), &pipe), pipes.end());
    pipes.push_back(&pipe);
    pipe.open = true;
    pipe.site = site;
}

void ClosePipe(Pool& pipe, bool drain, Site site)
{
    if (!pipe.open) return;
    Core& core = Core::Current(site);
    auto& pipes = core.State<Resources>().pipes;
    const auto place = std::find(pipes.begin(), pipes.end(), &pipe);
    if (place != pipes.end()) {  // A copy of a TPipe was never opened.
        Retire(core, pipe, site);
        pipes.erase(place);
    }
    pipe.open = false;
    if (drain) core.pipes.Barrier(Pipe::All, site);
}

Pool* CurrentPipe(Site site)
{
    const auto& pipes = Core::Current(site).State<Resources>().pipes;
    return pipes.empty() ? nullptr : pipes.back();
}

void ResetPool(Pool& pool, Site site) { Retire(Core::Current(site), pool, site); }

void CarvePool(Pool& parent, Pool& child, uint64_t bytes, const Pool* shared, Site site)
{
    Core& core = Core::Current(site);
    RequireOpen(core, parent, site);
    RequireMemory(core, parent, child.position, site);
    bytes = RoundUpToBlock(bytes);
    uint64_t begin = 0;
    if (shared == nullptr) {
        begin = ClaimMemory(core, parent, {&parent, SpaceOf(child.position, core.chip()), 1, bytes, site});
    } else {
        RequireOpen(core, *shared, site);
        RequireMemory(core, *shared, child.position, site);
        begin = shared->begin;
        if (begin + bytes > shared->end) {
            core.Fatal("capacity-exceeded", site)
                .Says(Text("a pool of ", bytes, " bytes cannot share one of ", shared->end - shared->begin))
                .Also(shared->site, "the shared pool's size is set here")
                .Help("set up the larger pool first, and let the smaller one share it");
            core.Stop();
        }
        bytes = shared->end - begin;
    }
    if (child.open) Retire(core, child, site);
    child.open = true;
    child.begin = static_cast<uint32_t>(begin);
    child.end = static_cast<uint32_t>(std::min<uint64_t>(begin + bytes, UINT32_MAX));
    child.site = site;
    Rewind(core, child);
}

uint32_t& PoolCursor(Pool& pool, Site site)
{
    Core& core = Core::Current(site);
    RequireOpen(core, pool, site);
    return pool.next[static_cast<size_t>(SpaceOf(pool.position, core.chip()))];
}

void InitBuffers(Pool& pool, Queue& queue, QueueType type, Narrow<uint8_t> count, uint64_t bytes, Site site)
{
    Core& core = Core::Current(site);
    RequireOpen(core, pool, site);
    const Position position = StorageOf(type);
    RequireMemory(core, pool, position, site);
    WarnOfSecondPipe(core, pool, site);
    const uint32_t buffers = core.Fit(count, "InitBuffer", "num", site);
    if (count.given == 0) core.InRange(0, 1, pool.maxBuffers, "InitBuffer", "num", site);
    CountBuffers(core, pool, buffers, site);

    const Space space = SpaceOf(position, core.chip());
    bytes = RoundUpToBlock(bytes);
    const uint64_t begin = ClaimMemory(core, pool, {&pool, space, buffers, bytes, site});
    QueueRecord& record = NewRecord(core, queue, type, site);
    record.pool = &pool;
    if (!Fits(core, pool, space, begin + buffers * bytes)) return;

    for (uint32_t i = 0; i < buffers; i++) {
        Local tensor;
        tensor.address = static_cast<uint32_t>(begin + i * bytes);
        tensor.bytes = static_cast<uint32_t>(bytes);
        tensor.position = position;
        tensor.buffer = core.buffers.Add({space, KindOf(type), tensor.address, tensor.address + tensor.bytes, site});
        if (tensor.buffer == 0) core.Unsupported(site, Text("more than ", Buffers::kLimit, " different buffers"));
        record.slots.emplace_back().tensor = tensor;
    }
    if (buffers != 0) MakeUsable(core, record);
}

void StartQueue(Queue& queue, QueueType type, Site site) { NewRecord(Core::Current(site), queue, type, site); }

void PlaceBuffer(const Pool& pool, Queue queue, uint32_t address, uint32_t bytes, Site site)
{
    Core& core = Core::Current(site);
    RequireOpen(core, pool, site);
    auto& queues = core.State<Resources>().queues;
    if (queue.id == 0 || queue.id >= queues.size()) {
        core.Fatal("queue-misuse", site)
            .Says("InitBufHandle needs a queue that has been started")
            .Help("call `InitStartBufHandle` on the queue first");
        core.Stop();
    }
    QueueRecord& record = queues[queue.id];
    record.pool = &pool;
    MakeUsable(core, record);
    const Position position = StorageOf(record.type);
    record.slots.emplace_back().tensor =
        PlaceTensor(core, position, KindOf(record.type), address, RoundUpToBlock(bytes), site);
}

Local StackBuffer(Position position, Site site)
{
    Core& core = Core::Current(site);
    const Space space = SpaceOf(position, core.chip());
    const uint32_t begin = FirstUnallocated(core, space), end = core.chip().capacity[static_cast<size_t>(space)];

    Local tensor;
    tensor.address = begin;
    tensor.bytes = end - begin;
    tensor.position = position;
    tensor.buffer = core.buffers.Add({space, BufferKind::Plain, begin, end, site});
    return tensor;
}

}  // namespace rt
}  // namespace glasscore
