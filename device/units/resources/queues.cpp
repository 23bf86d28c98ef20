// The calls of TQue and TBuf, with all their checks. ordinary_calls.cpp takes those that need none.
#include <algorithm>

#include "machine/queue_events.h"
#include "units/resources/queue_faults.h"

namespace glasscore {
namespace resources {

Handover HandoverOf(Position source, Position destination, const Chip& chip)
{
    const Space from = SpaceOf(source, chip), to = SpaceOf(destination, chip);
    if (from == Space::L0C) {
        const bool hasFixpipe = chip.capacity[static_cast<size_t>(Space::FixpipeBuffer)] != 0;
        return {Pipe::M, hasFixpipe ? Pipe::FIX : Pipe::V};
    }
    if (to == Space::FixpipeBuffer) return {Pipe::FIX, Pipe::FIX};
    if (to == Space::GM) return {Pipe::V, Pipe::MTE3};
    if (from == Space::UB && to == Space::UB) return {Pipe::MTE2, Pipe::MTE3};
    const Pipe producer = from == Space::GM ? Pipe::MTE2 : from == Space::UB ? Pipe::MTE3 : Pipe::MTE1;
    return {producer, to == Space::UB ? Pipe::V : to == Space::L1 ? Pipe::MTE1 : Pipe::M};
}

void AwaitFreed(Core& core, QueueRecord& queue, Site site)
{
    for (Slot& slot : queue.slots) {
        if (slot.freed.raised) core.pipes.Await(slot.freed, site);
    }
}

namespace {

[[gnu::cold]] SlotId FindElsewhere(Core& core, Local tensor, const char* api, Site site)
{
    const std::vector<QueueRecord>& queues = core.State<Resources>().queues;
    for (auto id = static_cast<uint32_t>(queues.size()); id-- > 0;) {
        for (uint32_t index = 0; index < queues[id].slots.size(); index++) {
            if (queues[id].slots[index].tensor.buffer == tensor.buffer) return {id, index};
        }
    }
    StopForeign(core, api, tensor, site);
}

struct Found {
    SlotId id;
    const QueueRecord& owner;
    Slot& slot;
};

// One call on one queue.
class QueueCall {
public:
    QueueCall(Queue handle, const char* api, Site site)
        : core(Core::Current(site)),
          queues(core.State<Resources>().queues),
          queue(Open(handle, api, site)),
          id_(handle.id),
          api_(api),
          site_(site)
    {
        core.bookkeeping.queueCalls++;
    }

    Slot& SlotAt(SlotId id) const { return queues[id.queue].slots[id.index]; }
    bool Exists(SlotId id) const { return id.index < queues[id.queue].slots.size(); }

    // A tensor knows its buffer, so the chip takes one from any queue.
    Found Find(Local tensor) const
    {
        uint32_t index = 0;
        for (Slot& slot : queue.slots) {
            if (slot.tensor.buffer == tensor.buffer) return {{id_, index}, queue, slot};
            index++;
        }
        const SlotId id = FindElsewhere(core, tensor, api_, site_);
        return {id, queues[id.queue], SlotAt(id)};
    }

    Handover Path(Position source, Position destination) const
    {
        return source == Position::MAX ? queue.forward : HandoverOf(source, destination, core.chip());
    }

    void Raise(QueueEvent& event, Handover path) const
    {
        if (!queue.active) return;
        if (path.from == path.to) return core.pipes.Barrier(path.from, site_);
        core.pipes.Raise(event, path.from, path.to, site_);
    }

    void Await(QueueEvent& event) const
    {
        if (event.raised) core.pipes.Await(event, site_);
    }

    Local Dequeue(Slot& slot, Handover path) const
    {
        if (!(slot.queuedWith == path)) ReportWrongEvent(core, slot, path, site_);
        Await(slot.filled);
        slot.Become(SlotState::Dequeued, site_);
        return slot.tensor;
    }

    Core& core;
    std::vector<QueueRecord>& queues;
    QueueRecord& queue;

private:
    QueueRecord& Open(Queue handle, const char* api, Site site) const
    {
        if (handle.id >= queues.size() || !queues[handle.id].usable) StopUnusable(core, api, site);
        return queues[handle.id];
    }

    uint32_t id_;
    const char* api_;
    Site site_;
};

}  // namespace

Local AllocAny(Queue queue, Site site)
{
    const QueueCall call(queue, "AllocTensor", site);
    QueueRecord& record = call.queue;
    for (size_t tried = 0; tried < record.slots.size(); tried++) {
        Slot& slot = record.slots[record.nextSlot];
        record.PassSlot();
        if (slot.state != SlotState::Free) continue;
        call.Await(slot.freed);
        return slot.Allocate(call.core.buffers, site);
    }
    StopExhausted(call.core, record, site);
}

void FreeAny(Queue queue, Local tensor, Site site)
{
    const QueueCall call(queue, "FreeTensor", site);
    const auto [id, owner, slot] = call.Find(tensor);
    if (owner.type.plain) StopForeign(call.core, "FreeTensor", tensor, site);
    if (slot.state == SlotState::Free) return ReportState(call.core, "FreeTensor", owner, slot, site);
    if (!(owner.forward == call.queue.forward)) ReportWrongQueue(call.core, owner, call.queue, site);
    call.Raise(slot.freed, owner.forward.Reversed());
    slot.Free(call.core.buffers, site);
}

}  // namespace resources

namespace rt {

using namespace resources;

void EnQueVia(Queue queue, Local tensor, Position source, Position destination, Site site)
{
    const QueueCall call(queue, "EnQue", site);
    const auto [id, owner, slot] = call.Find(tensor);
    if (slot.state == SlotState::Queued || (slot.state == SlotState::Free && !owner.type.plain)) {
        ReportState(call.core, "EnQue", owner, slot, site);
        call.Await(slot.filled);
        call.Await(slot.freed);
    }
    QueueRecord& record = call.queue;
    if (record.type.depth != 0) {
        if (record.queued.Full()) StopFull(call.core, record, site);
        record.queued.Push(id);
    }
    slot.queuedWith = call.Path(source, destination);
    call.Raise(slot.filled, slot.queuedWith);
    slot.Become(SlotState::Queued, site);
}

Local DeQueVia(Queue queue, Position source, Position destination, Site site)
{
    const QueueCall call(queue, "DeQue", site);
    Waiting& queued = call.queue.queued;
    if (queued.Count() == 0 || !call.Exists(queued.Oldest())) StopEmpty(call.core, call.queue, site);
    Slot& slot = call.SlotAt(queued.Oldest());
    queued.Pop();
    if (slot.state == SlotState::Free) ReportState(call.core, "DeQue", call.queue, slot, site);
    return call.Dequeue(slot, call.Path(source, destination));
}

void DeQueInPlace(Queue queue, Local tensor, Site site)
{
    const QueueCall call(queue, "DeQue", site);
    const auto [id, owner, slot] = call.Find(tensor);
    if (slot.state != SlotState::Queued) return ReportState(call.core, "DeQue", owner, slot, site);
    call.Dequeue(slot, call.queue.forward);
}

void FreeAllEvents(Queue queue, Site site)
{
    if (queue.id == 0) return;
    const QueueCall call(queue, "FreeAllEvent", site);
    AwaitFreed(call.core, call.queue, site);
}

int32_t AskQueue(Queue queue, QueueFact fact, Site site)
{
    if (queue.id == 0) return fact == QueueFact::Vacancies ? 1 : 0;
    const QueueRecord& record = QueueCall(queue, "A query", site).queue;
    const auto queued = static_cast<int32_t>(record.queued.Count());
    if (fact == QueueFact::Queued) return queued;
    if (fact == QueueFact::Vacancies) return record.type.depth - queued;
    const auto idle = [](const Slot& slot) { return slot.state == SlotState::Free; };
    return static_cast<int32_t>(std::count_if(record.slots.begin(), record.slots.end(), idle));
}

Local WholeBuffer(Queue buffer, Site site)
{
    // Kernels fetch all their tensors up front, even of buffers that this variant neither sets up nor uses.
    // A tensor with no storage is reported where it is used.
    if (buffer.id == 0) return {};
    return QueueCall(buffer, "Get", site).queue.slots.front().tensor;
}

Local PartOfBuffer(Queue buffer, uint64_t bytes, uint32_t offset, Site site)
{
    Local tensor = WholeBuffer(buffer, site);
    Core& core = Core::Current(site);
    if (tensor.buffer != 0 && offset + bytes > tensor.bytes) {
        if (Finding* finding = core.Report("local-out-of-bounds", Severity::Warning, site)) {
            finding->Says(Text("this asks for bytes ", offset, " to ", offset + bytes, " of ",
                               core.buffers[tensor.buffer].NameIn(*finding), ", which has ", tensor.bytes));
            finding->Help("the size is in elements, while the offset and InitBuffer's length are in bytes");
        }
    }
    tensor.address += offset;
    tensor.bytes = static_cast<uint32_t>(bytes);
    return tensor;
}

}  // namespace rt
}  // namespace glasscore
