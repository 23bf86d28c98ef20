// Faults through raw pointers. Each kernel is its own corrected twin when `fixed` is true.
#include "bench.h"

__global__ __aicore__ void pointers_share_a_line(GM_ADDR, GM_ADDR y, bool fixed)
{
    auto* const out = (__gm__ float*)y;
    out[GetBlockIdx() * (fixed ? LINE : 1)] = 1.0f;  // <- pointers_share_a_line
}

__global__ __aicore__ void pointers_share_an_element(GM_ADDR, GM_ADDR y, bool fixed)
{
    auto* const out = (__gm__ float*)y;
    out[fixed ? GetBlockIdx() * LINE : 0] = static_cast<float>(GetBlockIdx());  // <- pointers_share_an_element
}

__global__ __aicore__ void pointer_reads_a_copy(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, TILE);
    Drain();
    if (GetBlockIdx() == 1) DataCopy(t.y, t.a, TILE);  // <- pointer_reads_a_copy
    if (fixed) SyncAll();
    if (GetBlockIdx() == 0) t.b.SetValue(0, ((__gm__ float*)y)[5]);  // <- pointer_reads_a_copy
}

__global__ __aicore__ void pointer_past_the_end(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    t.a.SetValue(0, ((__gm__ float*)x)[fixed ? 4095 : 4200]);  // <- pointer_past_the_end
}

__global__ __aicore__ void store_through_pointer(GM_ADDR x, GM_ADDR, int64_t index)
{
    ((__gm__ float*)x)[index] = 1.0f;
}

__global__ __aicore__ void local_pointer_before_load(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, TILE);  // <- local_pointer_before_load
    if (fixed) Order<HardEvent::MTE2_S>();
    const auto* const tile = (__ubuf__ float*)t.a.GetPhyAddr();
    t.b.SetValue(0, tile[3]);  // <- local_pointer_before_load
}

__global__ __aicore__ void local_pointer_reads_junk(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    auto* const tile = (__ubuf__ float*)t.a.GetPhyAddr();
    tile[0] = 1.0f;
    t.b.SetValue(0, tile[fixed ? 0 : 1]);  // <- local_pointer_reads_junk
}

__global__ __aicore__ void volatile_flag_overtakes_data(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    volatile auto* const flag = (__gm__ float*)y;
    if (GetBlockIdx() == 1) {
        Duplicate(t.a, 1.0f, TILE);
        Drain();
        DataCopy(t.y[TILE], t.a, TILE);  // <- volatile_flag_overtakes_data
        if (fixed) Drain();
        *flag = -1.0f;
        Flush(t.y);
    } else if (GetBlockIdx() == 0) {
        while (*flag != -1.0f) Flush(t.y);
        DataCopy(t.b, t.y[TILE], TILE);  // <- volatile_flag_overtakes_data
    }
}
