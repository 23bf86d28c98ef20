// Synchronisation between cores.
#pragma once

#include "glasscore/api/sync.h"
#include "glasscore/api/tensor.h"

// `message` has the mode in bits 4 and 5, and the flag in bits 8 to 11.
template <typename T = void>
void ffts_cross_core_sync(pipe_t pipe, uint64_t message, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("CrossCoreSetFlag", T);
    glasscore::rt::CrossCoreSet(message >> 4 & 3U, glasscore::PipeOf(pipe), message >> 8 & 15U, site);
}

template <typename T = void>
void wait_flag_dev(int64_t flagId, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("CrossCoreWaitFlag", T);
    glasscore::rt::CrossCoreWait(flagId, site);
}

// The model's flags need no address.
inline void set_ffts_base_addr(uint64_t /*address*/) {}

namespace AscendC {

inline void SetSyncBaseAddr(uint64_t address) { set_ffts_base_addr(address); }

template <uint8_t modeId, pipe_t pipe, typename T = void>
void CrossCoreSetFlag(int64_t flagId, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("CrossCoreSetFlag", T);
    glasscore::rt::CrossCoreSet(modeId, glasscore::PipeOf(pipe), flagId, site);
}

template <uint8_t modeId = 0, pipe_t pipe = PIPE_S, typename T = void>
void CrossCoreWaitFlag(int64_t flagId, GLASSCORE_SITE)
{
    wait_flag_dev<T>(flagId, site);
}

// The older spellings, for a cube core and its vector cores.
template <pipe_t pipe, typename T = void>
void NotifyEvent(int64_t flagId, GLASSCORE_SITE)
{
    CrossCoreSetFlag<2, pipe, T>(flagId, site);
}

template <pipe_t pipe = PIPE_S, typename T = void>
void WaitEvent(int64_t flagId, GLASSCORE_SITE)
{
    wait_flag_dev<T>(flagId, site);
}

template <bool isAIVOnly = true, typename T = void>
void SyncAll(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SyncAll.hardware", T);
    glasscore::rt::SyncAllCores(isAIVOnly, site);
}

template <bool isAIVOnly = true, typename T = void>
void SyncAll(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t usedCores = 0,
             GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SyncAll.software", T);
    glasscore::rt::SyncThroughMemory(gmWorkspace.Ref(), ubWorkspace.Ref(), usedCores, site);
}

template <bool isAIVOnly = true, typename T = void>
void IBSet(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t blockIdx,
           int32_t eventID, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("IBSet", T);
    glasscore::rt::SignalBlock(true, isAIVOnly, gmWorkspace.Ref(), ubWorkspace.Ref(), blockIdx, eventID, site);
}

template <bool isAIVOnly = true, typename T = void>
void IBWait(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t blockIdx,
            int32_t eventID, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("IBSet", T);
    glasscore::rt::SignalBlock(false, isAIVOnly, gmWorkspace.Ref(), ubWorkspace.Ref(), blockIdx, eventID, site);
}

template <typename T = void>
void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
                                   GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("WaitPreBlock", T);
    glasscore::rt::TakeTurns(glasscore::rt::TurnStep::Init, gmWorkspace.Ref(), ubWorkspace.Ref(), site);
}

template <typename T = void>
void WaitPreBlock(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("WaitPreBlock", T);
    glasscore::rt::TakeTurns(glasscore::rt::TurnStep::Wait, gmWorkspace.Ref(), ubWorkspace.Ref(), site);
}

template <typename T = void>
void NotifyNextBlock(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("WaitPreBlock", T);
    glasscore::rt::TakeTurns(glasscore::rt::TurnStep::Notify, gmWorkspace.Ref(), ubWorkspace.Ref(), site);
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <PipeMode pipeMode, typename T = void>
class GroupBarrier {
public:
    GroupBarrier(uint8_t* groupWorkspace, uint32_t arriveSizeIn, uint32_t waitSizeIn)
        : group_{groupWorkspace, arriveSizeIn, waitSizeIn}
    {
        GLASSCORE_ON_CHIP("GroupBarrier", T);
        static_assert(pipeMode == PipeMode::MTE3_MODE, "GroupBarrier takes only PipeMode::MTE3_MODE");
    }

    void Arrive(uint32_t arriveIndex, GLASSCORE_SITE) { glasscore::rt::GroupArrive(group_, arriveIndex, site); }
    void Wait(uint32_t waitIndex, GLASSCORE_SITE) { glasscore::rt::GroupWait(group_, waitIndex, site); }
    uint64_t GetWorkspaceLen() const
    {
        return glasscore::rt::kGroupMessageBytes *
               (group_.arrivals > group_.waiters ? group_.arrivals : group_.waiters);
    }

private:
    glasscore::rt::Group group_;
};

}  // namespace AscendC
