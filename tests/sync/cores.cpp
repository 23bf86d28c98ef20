#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t ROW = 16;  // One cache line of int32_t

struct Rows {
    __aicore__ explicit Rows(GM_ADDR address) { gm.SetGlobalBuffer((__gm__ int32_t*)address); }

    // Row `to` becomes row `from` plus one. Nothing waits for the store.
    __aicore__ void Increment(int64_t to, int64_t from) const
    {
        PipeBarrier<PIPE_ALL>();
        DataCopy(tile, gm[from * ROW], ROW);  // <- read
        PipeBarrier<PIPE_ALL>();
        Adds(tile, tile, 1, ROW);
        PipeBarrier<PIPE_ALL>();
        DataCopy(gm[to * ROW], tile, ROW);
    }

    GlobalTensor<int32_t> gm;
    LocalTensor<int32_t> tile{TPosition::VECCALC, 0, ROW};
    LocalTensor<int32_t> staging{TPosition::VECCALC, 1024, 1024};
};

enum Way { NOTHING, HARDWARE, SOFTWARE, FLAGS, RAW_FLAGS, SIGNALS, GROUP, WRONG_PIPE };

// Each core increments its own row, then copies its neighbour's, plus one, into the second half.
__global__ __mix__(0, 1) void exchange(GM_ADDR data, GM_ADDR workspace, int way)
{
    const int64_t self = GetBlockIdx(), count = GetBlockNum(), next = (self + 1) % count;
    const Rows rows(data), flags(workspace);
    rows.Increment(self, self);
    if (way == HARDWARE) SyncAll();                         // <- hardware
    if (way == SOFTWARE) SyncAll(flags.gm, flags.staging);  // <- software
    if (way == FLAGS) CrossCoreSetFlag<0, PIPE_MTE3>(1);
    if (way == WRONG_PIPE) CrossCoreSetFlag<0, PIPE_V>(1);
    if (way == FLAGS || way == WRONG_PIPE) CrossCoreWaitFlag(1);
    if (way == RAW_FLAGS) {
        ffts_cross_core_sync(PIPE_MTE3, 1 | 5 << 8);
        wait_flag_dev(5);
    }
    if (way == SIGNALS) {
        IBSet(flags.gm, flags.staging, self, 1);
        IBWait(flags.gm, flags.staging, next, 1);
    }
    if (way == GROUP) {
        GroupBarrier<PipeMode::MTE3_MODE> barrier(workspace, count, count);
        barrier.Arrive(self);
        barrier.Wait(self);
    }
    rows.Increment(count + self, next);
}

// Event 1 of a MIX kernel lies past a slot for every vector core, unless a call forgets to say that it is in one.
__global__ __mix__(1, 2) void signal_in_mix(GM_ADDR workspace, bool agrees)
{
    const Rows flags(workspace);
    if (GetBlockIdx() == 1) IBSet<false>(flags.gm, flags.staging, 1, 1);
    if (GetBlockIdx() == 0 && agrees) IBWait<false>(flags.gm, flags.staging, 1, 1);
    if (GetBlockIdx() == 0 && !agrees) IBWait(flags.gm, flags.staging, 1, 1);
}

__global__ __aicore__ void take_turns(GM_ADDR data, GM_ADDR workspace)
{
    const Rows rows(data), flags(workspace);
    InitDetermineComputeWorkspace(flags.gm, flags.staging);
    WaitPreBlock(flags.gm, flags.staging);
    rows.Increment(GetBlockIdx() + 1, GetBlockIdx());
    NotifyNextBlock(flags.gm, flags.staging);
}

// The first vector core of each block hands its row to the second.
__global__ __mix__(1, 2) void pair(GM_ADDR data, int mode)
{
    const Rows rows(data);
    const int64_t self = GetBlockIdx();
    if ASCEND_IS_AIC {
        if (mode == 2) {
            CrossCoreWaitFlag(3);
            CrossCoreSetFlag<2, PIPE_FIX>(4);
        }
        if (mode == 3) SyncAll<false>();
        return;
    }
    if (GetSubBlockIdx() == 0) rows.Increment(self, self);
    if (mode == 1) CrossCoreSetFlag<1, PIPE_MTE3>(4);
    if (mode == 2) CrossCoreSetFlag<2, PIPE_MTE3>(3);
    mode == 3 ? SyncAll<false>() : CrossCoreWaitFlag(4);
    if (GetSubBlockIdx() == 1) rows.Increment(self, self - 1);
}

__global__ __mix__(1, 2) void identity(GM_ADDR data)
{
    const int64_t row = g_coreType == AIC ? 2 * GetBlockNum() + GetBlockIdx() : GetBlockIdx();
    const int64_t facts[] = {GetBlockIdx(), GetBlockNum(), GetSubBlockIdx(), GetTaskRatio(), get_block_idx()};
    for (int i = 0; i < 5; i++) Rows(data).gm.SetValue(row * ROW + i, facts[i]);
}

__global__ __mix__(0, 1) void batches(int batch, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < batch; i++) CrossCoreSetFlag<0, PIPE_MTE3>(2);  // <- batches
        for (int i = 0; i < batch; i++) CrossCoreWaitFlag(2);
    }
}

// The cube core produces 40 tiles, and waits for an answer after every `window` of them.
__global__ __mix__(1, 2) void producer(int window)
{
    for (int i = 1; i <= 40; i++) {
        if ASCEND_IS_AIC {
            CrossCoreSetFlag<2, PIPE_FIX>(0);  // <- producer
            if (i % window == 0) CrossCoreWaitFlag(1);
        } else {
            CrossCoreWaitFlag(0);
            if (i % window == 0) CrossCoreSetFlag<2, PIPE_MTE3>(1);
        }
    }
}

__global__ __mix__(0, 1) void returns_early()
{
    if (GetBlockIdx() == 1) return;
    SyncAll();  // <- returns_early
}

__global__ __mix__(0, 1) void crossed_flags()
{
    CrossCoreSetFlag<0, PIPE_MTE3>(GetBlockIdx());
    CrossCoreWaitFlag(GetBlockIdx());  // <- crossed_flags
}

__global__ __vector__ void vector_only() { SyncAll(); }  // <- vector_only

__global__ __mix__(0, 1) void no_cube_cores() { SyncAll<false>(); }  // <- no_cube_cores

__global__ __mix__(0, 1) void never_awaited() { CrossCoreSetFlag<0, PIPE_MTE3>(0); }  // <- never_awaited

__global__ __mix__(0, 1) void scalar_pipe()
{
    CrossCoreSetFlag<0, PIPE_S>(0);  // <- scalar_pipe
    CrossCoreWaitFlag(0);
}

__global__ __mix__(0, 1) void reserved_id()
{
    CrossCoreSetFlag<0, PIPE_MTE3>(14);
    SyncAll();  // <- reserved_id
    CrossCoreWaitFlag(14);
}
