// Faults of order within one core. Each kernel is its own corrected twin when `fixed` is true.
#include "bench.h"

__global__ __aicore__ void compute_before_load(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, TILE);  // <- compute_before_load
    if (fixed) Order<HardEvent::MTE2_V>();
    Abs(t.b, t.a, TILE);  // <- compute_before_load
}

__global__ __aicore__ void store_before_compute(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 1.0f, TILE);  // <- store_before_compute
    if (fixed) Order<HardEvent::V_MTE3>();
    DataCopy(t.y, t.a, TILE);  // <- store_before_compute
}

__global__ __aicore__ void refill_during_store(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    for (uint32_t at = 0; at < 4 * TILE; at += TILE) {
        DataCopy(t.a, t.x[at], TILE);  // <- refill_during_store
        Order<HardEvent::MTE2_MTE3>();
        DataCopy(t.y[at], t.a, TILE);  // <- refill_during_store
        fixed ? Order<HardEvent::MTE3_MTE2>() : PipeBarrier<PIPE_MTE2>();
    }
}

__global__ __aicore__ void load_over_fill(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 0.0f, TILE);  // <- load_over_fill
    fixed ? Order<HardEvent::V_MTE2>() : PipeBarrier<PIPE_V>();
    DataCopy(t.a, t.x, 8);  // <- load_over_fill
}

__global__ __aicore__ void flag_points_backwards(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, TILE);  // <- flag_points_backwards
    fixed ? Order<HardEvent::MTE2_V>() : Order<HardEvent::V_MTE2>();
    Abs(t.b, t.a, TILE);  // <- flag_points_backwards
}

__global__ __aicore__ void flag_set_too_early(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    if (!fixed) SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
    DataCopy(t.a, t.x, TILE);  // <- flag_set_too_early
    if (fixed) SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
    WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
    Abs(t.b, t.a, TILE);  // <- flag_set_too_early
}

__global__ __aicore__ void chain_out_of_turn(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, TILE);  // <- chain_out_of_turn
    if (fixed) Order<HardEvent::MTE2_V>();
    Order<HardEvent::V_MTE3>();
    if (!fixed) Order<HardEvent::MTE2_V>();
    DataCopy(t.y, t.a, TILE);  // <- chain_out_of_turn
}

// A wait on the scalar pipe holds back every pipe.
__global__ __aicore__ void wait_on_another_pipe(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, TILE);  // <- wait_on_another_pipe
    fixed ? Order<HardEvent::MTE2_S>() : Order<HardEvent::MTE2_V>();
    DataCopy(t.y, t.a, TILE);  // <- wait_on_another_pipe
}

__global__ __aicore__ void local_copy_is_vector_work(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, TILE);  // <- local_copy_is_vector_work
    fixed ? Order<HardEvent::MTE2_V>() : PipeBarrier<PIPE_MTE2>();
    DataCopy(t.b, t.a, TILE);  // <- local_copy_is_vector_work
}

__global__ __aicore__ void masks_share_a_lane(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, DataCopyParams{4, 1, 0, 1});  // <- masks_share_a_lane
    uint64_t oddBlocks[2] = {0xFF00FF00FF00FF00 | (fixed ? 0 : 1 << 23), 0};
    Duplicate(t.a, 0.0f, oddBlocks, 1, 1, 8);  // <- masks_share_a_lane
}

__global__ __aicore__ void two_loads_overlap(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, TILE);  // <- two_loads_overlap
    if (fixed) PipeBarrier<PIPE_MTE2>();
    DataCopy(t.a[8], t.x, 8);  // <- two_loads_overlap
}

// The second store repairs the first one's rounded-up tail.
__global__ __aicore__ void two_stores_overlap(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, TILE);
    Drain();
    DataCopy(t.y, t.a, 16);  // <- two_stores_overlap
    if (fixed) PipeBarrier<PIPE_MTE3>();
    DataCopy(t.y[13], t.a[16], 16);  // <- two_stores_overlap
}

__global__ __aicore__ void two_stores_agree(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 1.0f, TILE);
    Drain();
    DataCopy(t.y, t.a, 16);  // <- two_stores_agree
    if (fixed) PipeBarrier<PIPE_MTE3>();
    DataCopy(t.y[13], t.a, 16);  // <- two_stores_agree
}

__global__ __aicore__ void two_loads_far_apart(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, 8);  // <- two_loads_far_apart
    for (uint32_t i = 0; i < 20; i++) DataCopy(t.b[8 * i], t.x, 8);
    if (fixed) PipeBarrier<PIPE_MTE2>();
    DataCopy(t.a, t.x[8], 8);  // <- two_loads_far_apart
}

__global__ __aicore__ void load_of_own_store(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 1.0f, TILE);
    Drain();
    DataCopy(t.y, t.a, TILE);  // <- load_of_own_store
    if (fixed) Order<HardEvent::MTE3_MTE2>();
    DataCopy(t.b, t.y, TILE);  // <- load_of_own_store
}

__global__ __aicore__ void zeroing_before_atomic(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 0.0f, TILE);
    DataCopy(t.b, t.x, TILE);
    Drain();
    DataCopy(t.y, t.a, TILE);  // <- zeroing_before_atomic
    if (fixed) PipeBarrier<PIPE_MTE3>();
    SetAtomicAdd<float>();
    DataCopy(t.y, t.b, TILE);  // <- zeroing_before_atomic
    SetAtomicNone();
}

__global__ __aicore__ void store_from_input_queue(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> input;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> through;
    pipe.InitBuffer(input, 1, TILE * 4);
    pipe.InitBuffer(through, 1, TILE * 4);
    LocalTensor<float> tile = fixed ? through.AllocTensor<float>() : input.AllocTensor<float>();
    DataCopy(tile, t.x, TILE);  // <- store_from_input_queue
    fixed ? through.EnQue(tile) : input.EnQue(tile);
    tile = fixed ? through.DeQue<float>() : input.DeQue<float>();
    DataCopy(t.y, tile, TILE);  // <- store_from_input_queue
    fixed ? through.FreeTensor(tile) : input.FreeTensor(tile);
}

// An event covers all earlier work of its pipe, whichever tensor that touched.
__global__ __aicore__ void load_after_the_enque(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> input;
    TBuf<> weights;
    pipe.InitBuffer(input, 1, TILE * 4);
    pipe.InitBuffer(weights, TILE * 4);
    LocalTensor<float> tile = input.AllocTensor<float>();
    DataCopy(tile, t.x, TILE);
    if (!fixed) input.EnQue(tile);
    DataCopy(weights.Get<float>(), t.y, TILE);  // <- load_after_the_enque
    if (fixed) input.EnQue(tile);
    tile = input.DeQue<float>();
    Mul(tile, tile, weights.Get<float>(), TILE);  // <- load_after_the_enque
    input.FreeTensor(tile);
}

__global__ __aicore__ void vector_chain(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 1.0f, TILE);  // <- vector_chain
    if (fixed) PipeBarrier<PIPE_V>();
    Abs(t.b, t.a, TILE);  // <- vector_chain
}

__global__ __aicore__ void scalar_after_vector(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 1.0f, TILE);  // <- scalar_after_vector
    if (fixed) Order<HardEvent::V_S>();
    t.y.SetValue(0, t.a.GetValue(3));  // <- scalar_after_vector
}

__global__ __aicore__ void vector_after_scalar(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    for (uint32_t i = 0; i < 8; i++) t.a.SetValue(i, 1.0f);  // <- vector_after_scalar
    if (fixed) Order<HardEvent::S_V>();
    Abs(t.b, t.a, 8);  // <- vector_after_scalar
}

// With auto-sync, the wait that GetValue gets also holds back the vector call.
__global__ __aicore__ void scalar_after_load(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, TILE);  // <- scalar_after_load
    if (fixed) Order<HardEvent::MTE2_S>();
    const float scale = t.a.GetValue(0);  // <- scalar_after_load
    Muls(t.b, t.a, scale, TILE);
}

__global__ __aicore__ void store_after_scalar(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    for (uint32_t i = 0; i < 8; i++) t.a.SetValue(i, 1.0f);  // <- store_after_scalar
    if (fixed) Order<HardEvent::S_MTE3>();
    DataCopy(t.y, t.a, 8);  // <- store_after_scalar
}

__global__ __aicore__ void scalar_over_store(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 1.0f, TILE);
    Drain();
    DataCopy(t.y, t.a, 8);  // <- scalar_over_store
    if (fixed) Order<HardEvent::MTE3_S>();
    t.a.SetValue(7, 2.0f);  // <- scalar_over_store
}

__global__ __aicore__ void load_over_scalar(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    t.a.SetValue(7, 2.0f);  // <- load_over_scalar
    if (fixed) Order<HardEvent::S_MTE2>();
    DataCopy(t.a, t.x, 8);  // <- load_over_scalar
}

__global__ __aicore__ void wait_with_no_set(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    if (fixed) SetFlag<HardEvent::V_MTE2>(EVENT_ID1);
    for (uint32_t at = 0; at < 2 * TILE; at += TILE) {
        WaitFlag<HardEvent::V_MTE2>(EVENT_ID1);  // <- wait_with_no_set
        DataCopy(t.a, t.x[at], TILE);
        Order<HardEvent::MTE2_V>();
        Abs(t.b[at], t.a, TILE);
        SetFlag<HardEvent::V_MTE2>(EVENT_ID1);  // <- wait_with_no_set
    }
    WaitFlag<HardEvent::V_MTE2>(EVENT_ID1);
}

__global__ __aicore__ void wait_takes_a_later_set(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, TILE);
    if (fixed) SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
    WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);  // <- wait_takes_a_later_set
    Abs(t.a, t.a, TILE);
    DataCopy(t.b, t.x, TILE);
    SetFlag<HardEvent::MTE2_V>(EVENT_ID0);  // <- wait_takes_a_later_set
    WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
}

__global__ __aicore__ void wait_on_another_id(GM_ADDR, GM_ADDR, bool fixed)
{
    SetFlag<HardEvent::V_S>(EVENT_ID0);
    WaitFlag<HardEvent::V_S>(fixed ? EVENT_ID0 : EVENT_ID1);  // <- wait_on_another_id
}

__global__ __aicore__ void set_with_no_wait(GM_ADDR, GM_ADDR, bool fixed)
{
    SetFlag<HardEvent::V_MTE3>(EVENT_ID2);  // <- set_with_no_wait
    if (fixed) WaitFlag<HardEvent::V_MTE3>(EVENT_ID2);
}

__global__ __aicore__ void fetched_id_set_twice(GM_ADDR, GM_ADDR, bool fixed)
{
    TPipe pipe;
    const TEventID first = fixed ? pipe.AllocEventID<HardEvent::V_S>() : pipe.FetchEventID(HardEvent::V_S);
    const TEventID second = pipe.FetchEventID(HardEvent::V_S);
    SetFlag<HardEvent::V_S>(first);   // <- fetched_id_set_twice
    SetFlag<HardEvent::V_S>(second);  // <- fetched_id_set_twice
    WaitFlag<HardEvent::V_S>(first);
    if (fixed) WaitFlag<HardEvent::V_S>(second);
    if (fixed) pipe.ReleaseEventID<HardEvent::V_S>(first);
}

__global__ __aicore__ void id_shared_with_queue(GM_ADDR x, GM_ADDR y, bool fixed)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> input;
    pipe.InitBuffer(input, 1, TILE * 4);
    input.EnQue(input.AllocTensor<float>());
    const int32_t id = fixed ? pipe.FetchEventID(HardEvent::MTE2_V) : EVENT_ID0;
    SetFlag<HardEvent::MTE2_V>(id);  // <- id_shared_with_queue
    WaitFlag<HardEvent::MTE2_V>(id);
    LocalTensor<float> tile = input.DeQue<float>();
    input.FreeTensor(tile);
}

__global__ __aicore__ void id_past_seven(GM_ADDR, GM_ADDR, bool fixed)
{
    SetFlag<HardEvent::V_S>(fixed ? 5 : 8);  // <- id_past_seven
    if (fixed) WaitFlag<HardEvent::V_S>(5);
}

__global__ __aicore__ void barrier_on_scalar_pipe(GM_ADDR, GM_ADDR, bool fixed)
{
    pipe_barrier(fixed ? PIPE_ALL : PIPE_S);  // <- barrier_on_scalar_pipe
}

__attribute__((noinline)) __aicore__ float FirstOf(const LocalTensor<float>& tile)
{
    return tile.GetValue(0);  // <- scalar_in_uninlined_function
}

__aicore__ __attribute__((noinline)) void FillApart(const LocalTensor<float>& tile);

__aicore__ void FillApart(const LocalTensor<float>& tile)
{
    Duplicate(tile, 1.0f, TILE);  // <- vector_after_uninlined_function
}

__global__ __aicore__ void scalar_in_uninlined_function(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 1.0f, TILE);  // <- scalar_in_uninlined_function
    if (fixed) Order<HardEvent::V_S>();
    t.b.SetValue(0, FirstOf(t.a));
    // Outside the function, auto-sync works as ever.
    Abs(t.a[TILE], t.b, 1);
}

__global__ __aicore__ void vector_after_uninlined_function(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    FillApart(t.a);
    if (fixed) PipeBarrier<PIPE_V>();
    Abs(t.b, t.a, TILE);  // <- vector_after_uninlined_function
    Abs(t.b, t.b, TILE);
}
