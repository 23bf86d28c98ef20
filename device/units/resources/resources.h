// What a core knows about its kernel's queues and pools.
#pragma once

#include <optional>
#include <vector>

#include "glasscore/abi/resources.h"
#include "machine/core.h"

namespace glasscore::resources {

struct Handover {
    Pipe from;
    Pipe to;

    bool operator==(const Handover& other) const { return from == other.from && to == other.to; }
    Handover Reversed() const { return {to, from}; }
    std::string Name() const { return EventName(from, to); }
};

// The event that carries a buffer along a data path.
Handover HandoverOf(Position source, Position destination, const Chip& chip);

enum class SlotState : uint8_t { Free, Allocated, Queued, Dequeued };

// One buffer of a queue, or that of a TBuf.
struct alignas(128) Slot {  // A size that is a power of two makes indexing cheap
    QueueEvent filled;
    QueueEvent freed;
    Local tensor;
    SlotState state = SlotState::Free;
    Handover queuedWith{};
    Site lastCall = Site::None();

    void Become(SlotState next, Site call)
    {
        state = next;
        lastCall = call;
    }

    Local Allocate(const Buffers& buffers, Site call)
    {
        Become(SlotState::Allocated, call);
        Local leased = tensor;
        leased.lease = tensor.lease = buffers[tensor.buffer].lease;
        return leased;
    }

    void Free(Buffers& buffers, Site call)
    {
        Become(SlotState::Free, call);
        Buffer& buffer = buffers[tensor.buffer];
        buffer.lease++;
        buffer.freedAt = call;
    }
};

struct SlotId {
    uint32_t queue;
    uint32_t index;
};

// The buffers that wait in a queue, oldest first. A buffer of another queue may be among them.
class Waiting {
public:
    void SetDepth(int32_t depth)
    {
        // Far more than a kernel may have buffers.
        constexpr int32_t kDeepest = 1024;
        depth_ = static_cast<uint32_t>(std::clamp(depth, 0, kDeepest));
        ring_.resize(depth_);
    }

    uint32_t Count() const { return count_; }
    bool Full() const { return count_ == depth_; }
    SlotId Oldest() const { return ring_[first_]; }

    void Push(SlotId id)
    {
        const uint32_t place = first_ + count_++;
        ring_[place < depth_ ? place : place - depth_] = id;
    }

    void Pop()
    {
        count_--;
        if (++first_ == depth_) first_ = 0;
    }

private:
    uint32_t depth_ = 0;
    uint32_t first_ = 0;
    uint32_t count_ = 0;
    std::vector<SlotId> ring_;
};

struct alignas(128) QueueRecord {
    QueueType type{};
    Handover forward{};
    bool usable = false;    // It has buffers, and they fit
    bool retired = false;   // Its pool has been reset
    bool active = false;    // This core has its memory; the other kind of core keeps only the books
    bool ordinary = false;  // A usable TQue whose events join two pipes of this core, other than the scalar one
    uint32_t nextSlot = 0;
    Pipes::Channel filling;  // If ordinary
    Pipes::Channel freeing;
    std::vector<Slot> slots;
    Waiting queued;
    const Pool* pool = nullptr;
    const Queue* handle = nullptr;
    Site site = Site::None();

    void PassSlot()
    {
        if (++nextSlot == slots.size()) nextSlot = 0;
    }
};

// A line of the table of what fills a memory.
struct Claim {
    const Pool* pool;
    Space space;
    uint32_t count;
    uint64_t bytes;  // Of each
    Site site;
};

// The first claim that did not fit.
struct Overflow {
    Claim claim;
    uint64_t limit;
    Site poolSite;  // Site::None() if the memory itself is full
};

struct Resources : CoreState {
    Resources() : queues(1) {}
    void OnKernelEnd(Core& core) override;

    std::vector<QueueRecord> queues;  // By Queue::id
    std::vector<Claim> claims;
    std::optional<Overflow> overflow;
    std::vector<Pool*> pipes;                       // The open ones, oldest first
    std::array<uint32_t, kSpaceCount> placedEnd{};  // Above everything that the kernel placed by address
};

// Sets bytes aside and returns their address. What does not fit is noted, to be reported when the table is whole.
uint64_t ClaimMemory(Core& core, Pool& pool, const Claim& claim);
bool Fits(const Core& core, const Pool& pool, Space space, uint64_t end);
void ReportOverflow(Core& core, Resources& resources);
// Where the stack space begins: above all that the kernel has set aside.
uint32_t FirstUnallocated(Core& core, Space space);

// A buffer at an address of the kernel's own choice. Stops the core if it does not fit.
Local PlaceTensor(Core& core, Position position, BufferKind kind, uint32_t address, uint64_t bytes, Site site);

// AllocTensor and FreeTensor, whatever the state of the queue.
Local AllocAny(Queue queue, Site site);
void FreeAny(Queue queue, Local tensor, Site site);

// Waits for the queue's freed buffers.
void AwaitFreed(Core& core, QueueRecord& queue, Site site);
// Reports tensors that were never freed.
void ReportLeaks(Core& core, const QueueRecord& queue);

inline std::string NameIn(Finding& finding, const QueueRecord& queue)
{
    return finding.NameAt(queue.site, "its memory is set aside here");
}

}  // namespace glasscore::resources
