// The four calls that every tile makes on a queue, for the case that all is as it should be. They call nothing, so
// they take a third of the instructions. Any other case is passed on, untouched, to queues.cpp.
#include "machine/queue_events.h"
#include "units/resources/resources.h"

namespace glasscore::rt {

using namespace resources;

namespace {

[[gnu::always_inline]] inline QueueRecord* OrdinaryQueue(Core* core, Queue handle)
{
    Resources* const resources = core != nullptr && core->Quiet() ? core->StateIfMade<Resources>() : nullptr;
    if (resources == nullptr || handle.id >= resources->queues.size()) return nullptr;
    QueueRecord& queue = resources->queues[handle.id];
    return queue.ordinary ? &queue : nullptr;
}

// The queue's own slot for a tensor that the kernel holds, or null.
[[gnu::always_inline]] inline Slot* HeldSlot(QueueRecord& queue, Local tensor)
{
    for (Slot& slot : queue.slots) {
        if (slot.tensor.buffer != tensor.buffer) continue;
        return slot.state == SlotState::Allocated || slot.state == SlotState::Dequeued ? &slot : nullptr;
    }
    return nullptr;
}

[[gnu::noinline]] void EnQueAny(Queue queue, Local tensor, Site site)
{
    EnQueVia(queue, tensor, Position::MAX, Position::MAX, site);
}

}  // namespace

Local AllocTensor(Queue handle, Site site)
{
    Core* const core = currentCore;
    QueueRecord* const queue = OrdinaryQueue(core, handle);
    if (queue == nullptr) return AllocAny(handle, site);
    Slot& slot = queue->slots[queue->nextSlot];
    if (slot.state != SlotState::Free || !Pipes::AwaitQuietly(slot.freed, queue->freeing))
        return AllocAny(handle, site);
    core->bookkeeping.queueCalls++;
    queue->PassSlot();
    return slot.Allocate(core->buffers, site);
}

void EnQue(Queue handle, Local tensor, Site site)
{
    Core* const core = currentCore;
    QueueRecord* const queue = OrdinaryQueue(core, handle);
    Slot* const slot = queue != nullptr && !queue->queued.Full() ? HeldSlot(*queue, tensor) : nullptr;
    if (slot == nullptr || !core->pipes.RaiseQuietly(slot->filled, queue->filling))
        return EnQueAny(handle, tensor, site);
    core->bookkeeping.queueCalls++;
    queue->queued.Push({handle.id, static_cast<uint32_t>(slot - queue->slots.data())});
    slot->queuedWith = queue->forward;
    slot->Become(SlotState::Queued, site);
}

Local DeQue(Queue handle, Site site)
{
    Core* const core = currentCore;
    QueueRecord* const queue = OrdinaryQueue(core, handle);
    if (queue != nullptr && queue->queued.Count() != 0 && queue->queued.Oldest().queue == handle.id) {
        Slot& slot = queue->slots[queue->queued.Oldest().index];
        if (slot.state == SlotState::Queued && slot.queuedWith == queue->forward &&
            Pipes::AwaitQuietly(slot.filled, queue->filling)) {
            core->bookkeeping.queueCalls++;
            queue->queued.Pop();
            slot.Become(SlotState::Dequeued, site);
            return slot.tensor;
        }
    }
    return DeQueVia(handle, Position::MAX, Position::MAX, site);
}

void FreeTensor(Queue handle, Local tensor, Site site)
{
    Core* const core = currentCore;
    QueueRecord* const queue = OrdinaryQueue(core, handle);
    Slot* const slot = queue != nullptr ? HeldSlot(*queue, tensor) : nullptr;
    if (slot == nullptr || !core->pipes.RaiseQuietly(slot->freed, queue->freeing)) return FreeAny(handle, tensor, site);
    core->bookkeeping.queueCalls++;
    slot->Free(core->buffers, site);
}

}  // namespace glasscore::rt
