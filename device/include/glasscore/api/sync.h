// Synchronisation between the pipes of one core.
#pragma once

#include "glasscore/abi/core.h"
#include "glasscore/abi/sync.h"
#include "glasscore/support.h"

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

namespace AscendC {

// The two hexadecimal digits are the source and the destination, as glasscore::Pipe numbers them.
enum class HardEvent : uint8_t {
    S_V = 0x01,
    S_MTE2 = 0x04,
    S_MTE3 = 0x05,
    V_S = 0x10,
    V_V = 0x11,
    V_M = 0x12,
    V_MTE1 = 0x13,
    V_MTE2 = 0x14,
    V_MTE3 = 0x15,
    M_S = 0x20,
    M_V = 0x21,
    M_MTE1 = 0x23,
    M_MTE2 = 0x24,
    M_FIX = 0x26,
    MTE1_V = 0x31,
    MTE1_M = 0x32,
    MTE1_MTE2 = 0x34,
    MTE1_MTE3 = 0x35,
    MTE1_FIX = 0x36,
    MTE2_S = 0x40,
    MTE2_V = 0x41,
    MTE2_M = 0x42,
    MTE2_MTE1 = 0x43,
    MTE2_MTE3 = 0x45,
    MTE2_FIX = 0x46,
    MTE3_S = 0x50,
    MTE3_V = 0x51,
    MTE3_MTE1 = 0x53,
    MTE3_MTE2 = 0x54,
    MTE3_FIX = 0x56,
    FIX_S = 0x60,
    FIX_M = 0x62,
    FIX_MTE1 = 0x63,
    FIX_MTE2 = 0x64,
    FIX_MTE3 = 0x65,
    FIX_FIX = 0x66,
    MAX = 0x77
};

enum class MemDsbT { ALL, DDR, UB, SEQ };
using TEventID = int8_t;

}  // namespace AscendC

namespace glasscore {

constexpr Pipe PipeOf(pipe_t pipe)
{
    return pipe == PIPE_FIX ? Pipe::FIX : pipe < PIPE_ALL ? static_cast<Pipe>(pipe) : Pipe::All;
}
constexpr Pipe SourceOf(AscendC::HardEvent event) { return static_cast<Pipe>(static_cast<uint8_t>(event) >> 4); }
constexpr Pipe DestinationOf(AscendC::HardEvent event) { return static_cast<Pipe>(static_cast<uint8_t>(event) & 7); }

}  // namespace glasscore

inline void set_flag(pipe_t from, pipe_t to, int32_t id, GLASSCORE_SITE)
{
    glasscore::rt::SetFlag(glasscore::PipeOf(from), glasscore::PipeOf(to), id, site);
}
inline void wait_flag(pipe_t from, pipe_t to, int32_t id, GLASSCORE_SITE)
{
    glasscore::rt::WaitFlag(glasscore::PipeOf(from), glasscore::PipeOf(to), id, site);
}
inline void pipe_barrier(pipe_t pipe, GLASSCORE_SITE) { glasscore::rt::PipeBarrier(glasscore::PipeOf(pipe), site); }
inline void dsb(mem_dsb_t /*memory*/, GLASSCORE_SITE) { glasscore::rt::DataSyncBarrier(site); }

namespace AscendC {

template <HardEvent event>
void SetFlag(int32_t eventID, GLASSCORE_SITE)
{
    glasscore::rt::SetFlag(glasscore::SourceOf(event), glasscore::DestinationOf(event), eventID, site);
}

template <HardEvent event>
void WaitFlag(int32_t eventID, GLASSCORE_SITE)
{
    glasscore::rt::WaitFlag(glasscore::SourceOf(event), glasscore::DestinationOf(event), eventID, site);
}

template <pipe_t pipe>
void PipeBarrier(GLASSCORE_SITE)
{
    pipe_barrier(pipe, site);
}

template <MemDsbT memory, typename T = void>
void DataSyncBarrier(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataSyncBarrier", T);
    glasscore::rt::DataSyncBarrier(site);
}

template <pipe_t src, pipe_t dst>
class TQueSync {
public:
    void SetFlag(int32_t id, GLASSCORE_SITE) { set_flag(src, dst, id, site); }
    void WaitFlag(int32_t id, GLASSCORE_SITE) { wait_flag(src, dst, id, site); }
};

// These only act inside a SuperKernel, where kernels overlap. A kernel that is launched by itself has no neighbours.
template <pipe_t AIV_PIPE = PIPE_MTE3, pipe_t AIC_PIPE = PIPE_FIX, bool FORCE = false>
void SetNextTaskStart()
{
}
template <bool FORCE = false>
void WaitPreTaskEnd()
{
}

}  // namespace AscendC
