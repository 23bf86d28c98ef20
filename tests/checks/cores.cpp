// Faults between cores, and in the data cache. Each kernel is its own corrected twin when `fixed` is true.
#include "bench.h"

// A tile of x that differs from block to block.
__aicore__ inline void LoadOwnTile(const Bench& t)
{
    DataCopy(t.a, t.x[GetBlockIdx() * TILE], TILE);
    Drain();
}

__aicore__ inline int64_t NextBlock() { return (GetBlockIdx() + 1) % GetBlockNum(); }

__global__ __aicore__ void same_output(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    LoadOwnTile(t);
    DataCopy(t.y[fixed ? GetBlockIdx() * TILE : 0], t.a, TILE);  // <- same_output
}

__global__ __aicore__ void same_values(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 1.0f, TILE);
    Drain();
    if (!fixed || GetBlockIdx() == 0) DataCopy(t.y, t.a, TILE);  // <- same_values
}

__global__ __aicore__ void rounded_up_rows(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    LoadOwnTile(t);
    if (fixed) return StoreExactly(t.y[GetBlockIdx() * 13], t.a, 13);
    DataCopy(t.y[GetBlockIdx() * 13], t.a, 16);  // <- rounded_up_rows
}

__global__ __aicore__ void columns_touch(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    LoadOwnTile(t);
    const uint32_t bytes = fixed ? 20 : 24, pitch = 20 * GetBlockNum();
    DataCopyPad(t.y[GetBlockIdx() * 5], t.a, DataCopyExtParams{8, bytes, 0, pitch - bytes, 0});  // <- columns_touch
}

__global__ __aicore__ void read_without_barrier(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    LoadOwnTile(t);
    DataCopy(t.y[GetBlockIdx() * TILE], t.a, TILE);  // <- read_without_barrier
    fixed ? SyncAll() : Drain();
    DataCopy(t.b, t.y[NextBlock() * TILE], TILE);  // <- read_without_barrier
}

__global__ __aicore__ void overwrite_while_read(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.y[NextBlock() * TILE], TILE);  // <- overwrite_while_read
    fixed ? SyncAll() : Drain();
    DataCopy(t.y[GetBlockIdx() * TILE], t.a, TILE);  // <- overwrite_while_read
}

// The two stores fall on either side of a wait that does not order them.
__global__ __mix__(0, 1) void flag_of_another_pipe(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    LoadOwnTile(t);
    if (GetBlockIdx() == 0) DataCopy(t.y, t.a, TILE);  // <- flag_of_another_pipe
    fixed ? CrossCoreSetFlag<0, PIPE_MTE3>(1) : CrossCoreSetFlag<0, PIPE_V>(1);
    CrossCoreWaitFlag(1);
    if (GetBlockIdx() == 1) DataCopy(t.y, t.a, TILE);  // <- flag_of_another_pipe
}

__global__ __mix__(0, 1) void own_stores_around_a_flag(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    LoadOwnTile(t);
    DataCopy(t.y[GetBlockIdx() * TILE], t.a, 8);  // <- own_stores_around_a_flag
    fixed ? CrossCoreSetFlag<0, PIPE_MTE3>(1) : CrossCoreSetFlag<0, PIPE_V>(1);
    CrossCoreWaitFlag(1);
    DataCopy(t.y[GetBlockIdx() * TILE], t.a[8], 8);  // <- own_stores_around_a_flag
}

__global__ __aicore__ void zeroing_beside_atomics(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 0.0f, TILE);
    Drain();
    if (GetBlockIdx() == 0) DataCopy(t.y, t.a, TILE);  // <- zeroing_beside_atomics
    fixed ? SyncAll() : Drain();
    SetAtomicMax<float>();
    DataCopy(t.y, t.a, TILE);  // <- zeroing_beside_atomics
    SetAtomicNone();
}

__global__ __aicore__ void sum_read_too_early(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    LoadOwnTile(t);
    SetAtomicMax<float>();
    DataCopy(t.y, t.a, TILE);  // <- sum_read_too_early
    SetAtomicNone();
    fixed ? SyncAll() : Drain();
    if (GetBlockIdx() == 0) DataCopy(t.b, t.y, TILE);  // <- sum_read_too_early
}

__global__ __aicore__ void float_sum_in_any_order(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    LoadOwnTile(t);
    SetAtomicAdd<float>();
    for (int64_t turn = 0; turn < GetBlockNum(); turn++) {
        if (turn == GetBlockIdx()) DataCopy(t.y, t.a, TILE);  // <- float_sum_in_any_order
        if (fixed) SyncAll();
    }
    SetAtomicNone();
}

// Two additions give the same bits either way round.
__global__ __aicore__ void three_to_a_sum(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    LoadOwnTile(t);
    SetAtomicAdd<float>();
    DataCopy(t.y[GetBlockIdx() / (fixed ? 2 : 3) * TILE], t.a, TILE);  // <- three_to_a_sum
    SetAtomicNone();
}

__global__ __aicore__ void stores_share_a_line(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    t.y.SetValue(GetBlockIdx() * (fixed ? LINE : LINE - 1), 1.0f);  // <- stores_share_a_line
    Flush(t.y);
}

__global__ __aicore__ void store_beside_other_cores_copy(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    LoadOwnTile(t);
    if (GetBlockIdx() == 0) t.y.SetValue(0, 1.0f);                    // <- store_beside_other_cores_copy
    if (GetBlockIdx() == 1) DataCopy(t.y[fixed ? LINE : 8], t.a, 8);  // <- store_beside_other_cores_copy
}

__global__ __aicore__ void store_beside_own_copy(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    const GlobalTensor<float> own = t.y[GetBlockIdx() * TILE];
    LoadOwnTile(t);
    own.SetValue(0, 1.0f);  // <- store_beside_own_copy
    if (fixed) Flush(own);
    Drain();
    DataCopy(own[8], t.a, 8);  // <- store_beside_own_copy
}

__global__ __aicore__ void copy_of_cached_store(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    const GlobalTensor<float> own = t.y[GetBlockIdx() * TILE];
    own.SetValue(0, 1.0f);  // <- copy_of_cached_store
    DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(own[fixed ? 0 : LINE]);
    Drain();
    DataCopy(t.a, own, 8);  // <- copy_of_cached_store
}

__global__ __aicore__ void stale_after_own_copy(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    const GlobalTensor<float> own = t.y[GetBlockIdx() * TILE];
    Duplicate(t.a, own.GetValue(LINE - 1), 8);  // <- stale_after_own_copy
    Drain();
    DataCopy(own, t.a, 8);  // <- stale_after_own_copy
    Drain();
    if (fixed) Flush(own);
    t.b.SetValue(0, own.GetValue(0));  // <- stale_after_own_copy
}

__global__ __aicore__ void barrier_does_not_flush(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    t.y.SetValue(GetBlockIdx() * LINE, 1.0f);  // <- barrier_does_not_flush
    if (fixed) Flush(t.y);
    SyncAll();
    DataCopy(t.a, t.y[NextBlock() * LINE], 8);  // <- barrier_does_not_flush
}

__global__ __aicore__ void stale_after_barrier(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    const GlobalTensor<float> next = t.y[NextBlock() * TILE];
    Duplicate(t.a, next.GetValue(LINE - 1), 8);
    Drain();
    DataCopy(t.y[GetBlockIdx() * TILE], t.a, 8);  // <- stale_after_barrier
    SyncAll();
    if (fixed) Flush(next);
    t.b.SetValue(0, next.GetValue(0));  // <- stale_after_barrier
}

// Block 1 stores a tile and raises a flag in GM. Block 0, which starts first, waits for the flag and reads the tile.
__aicore__ inline void Produce(const Bench& t, bool storeFirst)
{
    LoadOwnTile(t);
    DataCopy(t.y[TILE], t.a, TILE);  // <- flag_overtakes_data
    if (storeFirst) Order<HardEvent::MTE3_S>();
    t.y.SetValue(0, -1.0f);
    Flush(t.y);
}

__global__ __aicore__ void flag_overtakes_data(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    if (GetBlockIdx() == 1) Produce(t, fixed);
    if (GetBlockIdx() != 0) return;
    while (t.y.GetValue(0) != -1.0f) Flush(t.y);
    DataCopy(t.b, t.y[TILE], TILE);  // <- flag_overtakes_data
}

__global__ __aicore__ void poll_through_cache(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    if (GetBlockIdx() == 1) Produce(t, true);
    if (GetBlockIdx() != 0) return;
    while (t.y.GetValue(0) != -1.0f) {  // <- poll_through_cache
        if (fixed) Flush(t.y);
    }
    DataCopy(t.b, t.y[TILE], TILE);
}

__global__ __aicore__ void poll_for_nobody(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    if (GetBlockIdx() == (fixed ? 1 : 100)) Produce(t, true);
    if (GetBlockIdx() != 0) return;
    do {
        DataCopy(t.a, t.y, 8);  // <- poll_for_nobody
        Drain();
    } while (t.a.GetValue(0) != -1.0f);
    DataCopy(t.b, t.y[TILE], TILE);
}

// Reading one value over and over is not waiting for it.
__global__ __aicore__ void reread_is_no_poll(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    LoadOwnTile(t);
    if (GetBlockIdx() == 1) DataCopy(t.y, t.a, TILE);  // <- reread_is_no_poll
    if (fixed) SyncAll();
    if (GetBlockIdx() != 0) return;
    for (uint32_t row = 0; row < 4; row++) {
        Duplicate(t.b[row * TILE], t.y.GetValue(0), TILE);  // <- reread_is_no_poll
    }
}

__global__ __aicore__ void reread_of_a_maximum(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    LoadOwnTile(t);
    SetAtomicMax<float>();
    if (GetBlockIdx() != 0) DataCopy(t.y, t.a, TILE);  // <- reread_of_a_maximum
    SetAtomicNone();
    if (fixed) SyncAll();
    if (GetBlockIdx() != 0) return;
    for (uint32_t row = 0; row < 4; row++) {
        Duplicate(t.b[row * TILE], t.y.GetValue(0), TILE);  // <- reread_of_a_maximum
    }
}

// A barrier by hand: each block stores its own word, and loads them all until every one is set.
__global__ __aicore__ void barrier_misses_a_block(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    const int64_t last = GetBlockNum() - 1;
    LoadOwnTile(t);
    DataCopy(t.y[(1 + GetBlockIdx()) * TILE], t.a, TILE);  // <- barrier_misses_a_block
    Duplicate(t.b, 1.0f, 8);
    Drain();
    DataCopy(t.y[GetBlockIdx() * 8], t.b, 8);
    const int64_t awaited = fixed ? last + 1 : last;
    for (int64_t arrived = 0; arrived < awaited;) {
        Drain();
        DataCopy(t.b, t.y, 8 * awaited);
        arrived = 0;
        for (int64_t block = 0; block < awaited; block++) arrived += t.b.GetValue(8 * block) == 1.0f;
    }
    DataCopy(t.a, t.y[(1 + NextBlock()) * TILE], TILE);  // <- barrier_misses_a_block
}

__global__ __aicore__ void block_skips_barrier(GM_ADDR, GM_ADDR, bool fixed)
{
    if (!fixed && GetBlockIdx() == 2) return;
    SyncAll();  // <- block_skips_barrier
}

__global__ __mix__(0, 1) void wait_before_set(GM_ADDR, GM_ADDR, bool fixed)
{
    if (fixed) CrossCoreSetFlag<0, PIPE_MTE3>(2);
    CrossCoreWaitFlag(2);  // <- wait_before_set
    if (!fixed) CrossCoreSetFlag<0, PIPE_MTE3>(2);
}

__global__ __mix__(0, 1) void flag_id_of_sync_all(GM_ADDR, GM_ADDR, bool fixed)
{
    CrossCoreSetFlag<0, PIPE_MTE3>(fixed ? 3 : 14);
    SyncAll();  // <- flag_id_of_sync_all
    CrossCoreWaitFlag(fixed ? 3 : 14);
}

// The manual lets every core clear the whole workspace of the software barrier.
__global__ __aicore__ void all_clear_the_workspace(GM_ADDR x, GM_ADDR y, bool)
{
    Bench t(x, y);
    const LocalTensor<int32_t> zeros = t.a.ReinterpretCast<int32_t>();
    const GlobalTensor<int32_t> workspace = t.y.ReinterpretCast<int32_t>();
    Duplicate(zeros, 0, 8 * GetBlockNum());
    Drain();
    DataCopy(workspace, zeros, 8 * GetBlockNum());
    Drain();
    SyncAll(workspace, t.b.ReinterpretCast<int32_t>());
}
