// Event ids, and synchronisation between cores.
#pragma once

#include "glasscore/abi/types.h"

namespace glasscore::rt {

// The lowest id that is free for this pair of pipes; `reserve` keeps it until ReleaseEventId.
GLASSCORE_EXPORT int32_t FindEventId(Pipe from, Pipe to, bool reserve, Site site);
GLASSCORE_EXPORT void ReleaseEventId(Pipe from, Pipe to, int32_t id, Site site);
GLASSCORE_EXPORT void DataSyncBarrier(Site site);

GLASSCORE_EXPORT void CrossCoreSet(uint32_t mode, Pipe pipe, int64_t id, Site site);
GLASSCORE_EXPORT void CrossCoreWait(int64_t id, Site site);
GLASSCORE_EXPORT void SyncAllCores(bool vectorOnly, Site site);

// These signal through a workspace in GM, by way of one in UB.
GLASSCORE_EXPORT void SyncThroughMemory(const Global& flags, Local staging, int64_t cores, Site site);
GLASSCORE_EXPORT void SignalBlock(bool set, bool vectorsOnly, const Global& flags, Local staging, int64_t block,
                                  int64_t id, Site site);
enum class TurnStep : uint8_t { Init, Wait, Notify };
GLASSCORE_EXPORT void TakeTurns(TurnStep step, const Global& flags, Local staging, Site site);

constexpr uint64_t kGroupMessageBytes = 512;
struct Group {
    uint8_t* workspace;
    uint32_t arrivals;
    uint32_t waiters;
};
GLASSCORE_EXPORT void GroupArrive(const Group& group, uint32_t index, Site site);
GLASSCORE_EXPORT void GroupWait(const Group& group, uint32_t index, Site site);

}  // namespace glasscore::rt
