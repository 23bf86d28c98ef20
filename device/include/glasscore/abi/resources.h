// Local memory and the queues that hand it out.
#pragma once

#include "glasscore/abi/types.h"

namespace glasscore {

// What a TQue, a TQueBind or a TBuf holds. The core keeps the rest.
struct Queue {
    uint32_t id = 0;  // 0 until it has buffers
};

// What its template arguments say.
struct QueueType {
    Position source;
    Position destination;
    int32_t depth;
    bool plain;  // A TBuf
};

// What a TPipe or a TBufPool holds.
struct Pool {
    static constexpr uint32_t kMemories = 8;

    Position position;    // MAX for a TPipe, which spans every memory
    uint32_t maxBuffers;  // 0 for no limit
    bool open = false;
    uint32_t buffers = 0;
    uint32_t begin = 0;
    uint32_t end = 0;
    uint32_t next[kMemories] = {};  // The first free byte of each memory
    Site site = Site::None();
};

enum class QueueFact : uint8_t { Queued, Vacancies, IdleBuffers };

namespace rt {

GLASSCORE_EXPORT void OpenPipe(Pool& pipe, Site site);
GLASSCORE_EXPORT void ClosePipe(Pool& pipe, bool drain, Site site);
// The newest open TPipe, or null.
GLASSCORE_EXPORT Pool* CurrentPipe(Site site);

// Waits for the pool's freed buffers, and makes all its memory available again.
GLASSCORE_EXPORT void ResetPool(Pool& pool, Site site);
GLASSCORE_EXPORT void CarvePool(Pool& parent, Pool& child, uint64_t bytes, const Pool* shared, Site site);
GLASSCORE_EXPORT uint32_t& PoolCursor(Pool& pool, Site site);

GLASSCORE_EXPORT void InitBuffers(Pool& pool, Queue& queue, QueueType type, Narrow<uint8_t> count, uint64_t bytes,
                                  Site site);
// For buffers at addresses of the kernel's own choice: starts the queue afresh, then gives it one buffer.
GLASSCORE_EXPORT void StartQueue(Queue& queue, QueueType type, Site site);
GLASSCORE_EXPORT void PlaceBuffer(const Pool& pool, Queue queue, uint32_t address, uint32_t bytes, Site site);

GLASSCORE_EXPORT Local AllocTensor(Queue queue, Site site);
GLASSCORE_EXPORT void FreeTensor(Queue queue, Local tensor, Site site);
GLASSCORE_EXPORT void EnQue(Queue queue, Local tensor, Site site);
GLASSCORE_EXPORT Local DeQue(Queue queue, Site site);
// `source` and `destination` choose the event; MAX for the queue's own.
GLASSCORE_EXPORT void EnQueVia(Queue queue, Local tensor, Position source, Position destination, Site site);
GLASSCORE_EXPORT Local DeQueVia(Queue queue, Position source, Position destination, Site site);
GLASSCORE_EXPORT void DeQueInPlace(Queue queue, Local tensor, Site site);
GLASSCORE_EXPORT void FreeAllEvents(Queue queue, Site site);
GLASSCORE_EXPORT int32_t AskQueue(Queue queue, QueueFact fact, Site site);

GLASSCORE_EXPORT Local WholeBuffer(Queue buffer, Site site);
GLASSCORE_EXPORT Local PartOfBuffer(Queue buffer, uint64_t bytes, uint32_t offset, Site site);

// All of a memory above what the kernel has set aside; it may be empty.
GLASSCORE_EXPORT Local StackBuffer(Position position, Site site);

// The spill buffer: in GM, or in L1 if `workspace` has no address.
GLASSCORE_EXPORT void InitSpill(Pool& pipe, const Global& workspace, int64_t bytes, Site site);
struct SpillCopy {
    int64_t bursts;
    int64_t burstBytes;
    int64_t sourceGapBytes;
    int64_t destinationGapBytes;
    int64_t offset;  // Bytes into the spill buffer
};
GLASSCORE_EXPORT void CopySpill(bool out, Local tensor, const SpillCopy& copy, Site site);

GLASSCORE_EXPORT uint8_t* SystemWorkspace(Site site);
GLASSCORE_EXPORT void SetSystemWorkspace(uint8_t* workspace, Site site);

}  // namespace rt
}  // namespace glasscore
