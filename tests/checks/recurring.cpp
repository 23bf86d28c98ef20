// Faults that come only after a call has run well many times, when the core has kept its op.
// Each kernel is its own corrected twin when `fixed` is true.
#include "bench.h"

constexpr uint32_t TURNS = 8;
constexpr uint32_t LENGTH = 4096;

__global__ __aicore__ void load_runs_off_the_end(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    for (uint32_t at = 0; at <= (fixed ? LENGTH - 256 : LENGTH); at += 256) {
        DataCopy(t.a, t.x[at], 256);  // <- load_runs_off_the_end
        Drain();
    }
}

__global__ __aicore__ void rows_run_off_the_end(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 1.0f, TILE);
    for (uint32_t at = 0; at < (fixed ? 1024 : 1536); at += 512) {
        Drain();
        DataCopy(t.y[at], t.a, DataCopyParams{2, 1, 0, 383});  // <- rows_run_off_the_end
    }
}

__global__ __aicore__ void store_goes_below_the_start(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 1.0f, TILE);
    for (int64_t turn = TURNS; turn >= (fixed ? 0 : -1); turn--) {
        Drain();
        DataCopyPad(t.y[turn * TILE], t.a, DataCopyExtParams{1, TILE * 4, 0, 0, 0});  // <- store_goes_below_the_start
    }
}

__global__ __aicore__ void last_address_is_odd(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    for (uint32_t turn = 0; turn <= TURNS; turn++) {
        t.x.SetGlobalBuffer((__gm__ float*)(x + turn * 256 + (turn == TURNS && !fixed ? 1 : 0)));
        DataCopy(t.a, t.x, TILE);  // <- last_address_is_odd
        Drain();
    }
}

__global__ __aicore__ void last_store_is_to_the_input(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 1.0f, TILE);
    for (uint32_t turn = 0; turn <= TURNS; turn++) {
        Drain();
        DataCopy(turn == TURNS && !fixed ? t.x : t.y[turn * TILE], t.a, TILE);  // <- last_store_is_to_the_input
    }
}

__global__ __aicore__ void last_use_follows_the_free(GM_ADDR x, GM_ADDR y, bool fixed)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, TILE * 4);
    Bench t(x, y);
    for (uint32_t turn = 0; turn <= TURNS; turn++) {
        const LocalTensor<float> tile = queue.AllocTensor<float>();
        Duplicate(tile, 1.0f, TILE);
        const bool early = turn == TURNS && !fixed;
        if (early) queue.FreeTensor(tile);  // <- last_use_follows_the_free
        Adds(t.b, tile, 1.0f, TILE);        // <- last_use_follows_the_free
        if (!early) queue.FreeTensor(tile);
    }
}

__global__ __aicore__ void last_wait_is_left_out(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    for (uint32_t turn = 0; turn <= TURNS; turn++) {
        DataCopy(t.a, t.x[turn * TILE], TILE);  // <- last_wait_is_left_out
        if (turn < TURNS || fixed) Order<HardEvent::MTE2_V>();
        Abs(t.b, t.a, TILE);  // <- last_wait_is_left_out
        Drain();
    }
}

__global__ __aicore__ void last_source_is_junk(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 1.0f, TILE);
    for (uint32_t turn = 0; turn <= TURNS; turn++) {
        if (turn == TURNS && !fixed) Abs(t.a, t.a[TILE], TILE);
        Adds(t.b, t.a, 1.0f, TILE);
        Drain();
        DataCopy(t.y[turn * TILE], t.b, TILE);  // <- last_source_is_junk
        Drain();
    }
}

__global__ __aicore__ void last_scalar_is_junk(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 1.0f, TILE + 3);
    for (uint32_t i = 0; i < TILE + (fixed ? 3 : 4); i++) t.b.SetValue(i, t.a.GetValue(i));  // <- last_scalar_is_junk
}

__global__ __aicore__ void every_copy_is_truncated(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        DataCopy(t.a, t.x[turn * TILE], fixed ? 8 : 9);  // <- every_copy_is_truncated
        Drain();
    }
}

// Tile i of y becomes x's times i, added to what y held in odd turns.
__global__ __aicore__ void modes_change_between_turns(GM_ADDR x, GM_ADDR y)
{
    Bench t(x, y);
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        DataCopy(t.a, t.x[turn * TILE], TILE);
        Drain();
        SetVectorMask<float>(1);
        Muls(t.b, t.a, static_cast<float>(turn), TILE);
        // The counted call has put the mask back to every lane.
        Adds<float, false>(t.a, t.b, 0.0f, MASK_PLACEHOLDER, 1, {1, 1, 8, 8});
        Drain();
        if (turn % 2 == 1) SetAtomicAdd<float>();
        DataCopy(t.y[turn * TILE], t.a, TILE);
        SetAtomicNone();
        Drain();
    }
}

// y = x + 1, by far more different ops than a core keeps.
__global__ __aicore__ void many_different_ops(GM_ADDR x, GM_ADDR y)
{
    Bench t(x, y);
    const LocalTensor<float> all{TPosition::VECCALC, 2048, LENGTH};
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        DataCopy(all, t.x, LENGTH);
        Drain();
        for (uint32_t at = 0; at < LENGTH; at += 8) Adds(all[at], all[at], 1.0f, 8);
        Drain();
    }
    DataCopy(t.y, all, LENGTH);
}
