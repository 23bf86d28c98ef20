// Faults of bounds, parameters and definedness. Each kernel is its own corrected twin when `fixed` is true.
#include "bench.h"

constexpr uint32_t LENGTH = 4096;  // Of x and of y

__aicore__ inline void Load(const Bench& t, uint32_t count)
{
    DataCopy(t.a, t.x, count);
    Drain();
}

__global__ __aicore__ void write_past_buffer(GM_ADDR, GM_ADDR, bool fixed)
{
    TPipe pipe;
    TBuf<> sums;
    pipe.InitBuffer(sums, 33);                            // <- write_past_buffer
    Duplicate(sums.Get<float>(), 0.0f, fixed ? 16 : 17);  // <- write_past_buffer
}

__global__ __aicore__ void lanes_from_past_buffer(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    TPipe pipe;
    TBuf<> small, large;
    pipe.InitBuffer(large, 1024);
    pipe.InitBuffer(small, 32);
    Duplicate(small.Get<float>(), 1.0f, 8);
    Abs(large.Get<float>(), small.Get<float>(), 128);  // <- lanes_from_past_buffer
    Drain();
    DataCopy(t.y, large.Get<float>(), fixed ? 8 : 128);  // <- lanes_from_past_buffer
}

__global__ __aicore__ void load_past_padding(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x[LENGTH - 8], fixed ? 16 : 24);  // <- load_past_padding
}

__global__ __aicore__ void store_into_padding(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Load(t, 8);
    if (fixed) return StoreExactly(t.y[LENGTH - 5], t.a, 5);
    DataCopy(t.y[LENGTH - 5], t.a, 8);  // <- store_into_padding
}

__global__ __aicore__ void load_before_start(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    const int32_t at = fixed ? 0 : -1;
    DataCopy(t.a, t.x[at], 8);  // <- load_before_start
}

__global__ __aicore__ void offset_wraps(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    const uint32_t rows = fixed ? 1 : 0, last = rows * TILE - TILE;
    DataCopy(t.a, t.x[last], 8);  // <- offset_wraps
}

__global__ __aicore__ void empty_copy_far_away(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x[2 * LENGTH], fixed ? 0 : 8);  // <- empty_copy_far_away
}

__global__ __aicore__ void size_never_given(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    if (fixed) t.x.SetGlobalBuffer((__gm__ float*)x, 0);
    DataCopy(t.a, t.x, t.x.GetSize());  // <- size_never_given
}

// Only the local side of a copy must be aligned, and scalar access need not be.
__global__ __aicore__ void unaligned_tile(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    t.b.SetValue(3, 1.0f);
    DataCopy(t.a[fixed ? 8 : 4], t.x[3], 8);  // <- unaligned_tile
}

__global__ __aicore__ void short_copy(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, fixed ? 16 : 13);  // <- short_copy
}

__global__ __aicore__ void repeats_wrap(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    const uint32_t repeats = fixed ? 255 : 256;
    Duplicate(t.a, 1.0f, 64, repeats, 1, 0);  // <- repeats_wrap
}

__global__ __aicore__ void operands_overlap(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Load(t, 2 * TILE);
    Abs(t.a[fixed ? 0 : 8], t.a, TILE);  // <- operands_overlap
}

__global__ __aicore__ void repeat_reads_earlier_result(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Load(t, 3 * TILE);
    Abs(t.a[fixed ? 0 : TILE], t.a[fixed ? TILE : 0], 2 * TILE);  // <- repeat_reads_earlier_result
}

__global__ __aicore__ void counter_mode_left_on(GM_ADDR, GM_ADDR, bool fixed)
{
    SetMaskCount();  // <- counter_mode_left_on
    if (fixed) SetMaskNorm();
}

__global__ __aicore__ void atomic_mode_left_on(GM_ADDR, GM_ADDR, bool fixed)
{
    SetAtomicAdd<float>();  // <- atomic_mode_left_on
    if (fixed) SetAtomicNone();
}

__aicore__ __attribute__((noinline)) void FillFromTable(const Bench& t)
{
    volatile float table[32 * 1024];
    table[GetBlockIdx()] = 1.0f;
    Duplicate(t.a, static_cast<float>(table[GetBlockIdx()]), 8);  // <- large_local_array
}

__global__ __aicore__ void large_local_array(GM_ADDR x, GM_ADDR y, bool fixed)
{
    if (!fixed) FillFromTable(Bench(x, y));
}

__global__ __aicore__ void junk_reaches_output(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Load(t, TILE);
    Exp(t.b, t.a, 4 * TILE);  // <- junk_reaches_output
    Muls(t.b, t.b, 2.0f, 4 * TILE);
    Drain();
    DataCopy(t.y, t.b, fixed ? TILE : 4 * TILE);  // <- junk_reaches_output
}

__global__ __aicore__ void junk_trails_a_result(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Load(t, TILE);
    WholeReduceSum(t.b, t.a, TILE, 1, 1, 1, 8);
    Drain();
    if (fixed) return StoreExactly(t.y, t.b, 1);
    DataCopy(t.y, t.b, 8);  // <- junk_trails_a_result
}

__global__ __aicore__ void junk_enters_sum(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Load(t, 56);
    WholeReduceSum(t.b, t.a, fixed ? 56 : 57, 1, 1, 1, 8);  // <- junk_enters_sum
    t.y.SetValue(0, t.b.GetValue(0));                       // <- junk_enters_sum
}

__global__ __aicore__ void junk_is_selected(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Load(t, TILE);
    const LocalTensor<uint16_t> choice = t.b[TILE].ReinterpretCast<uint16_t>();
    Duplicate<uint16_t>(choice, fixed ? 0xFFFF : 0xFFFE, 16);
    Select(t.b, choice, t.a, t.a[TILE], SELMODE::VSEL_TENSOR_TENSOR_MODE, TILE);  // <- junk_is_selected
    Drain();
    DataCopy(t.y, t.b, TILE);  // <- junk_is_selected
}

__global__ __aicore__ void junk_as_address(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Load(t, TILE);
    const LocalTensor<uint32_t> offsets = t.b[TILE].ReinterpretCast<uint32_t>();
    Duplicate<uint32_t>(offsets, 4, 8);
    Gather(t.b, t.a, offsets, 0, fixed ? 8 : 9);  // <- junk_as_address
}

__global__ __aicore__ void junk_in_atomic(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    if (fixed) Duplicate(t.a, 0.0f, 8);
    t.a.SetValue(0, 1.0f);
    SetAtomicAdd<float>();
    DataCopy(t.y, t.a, 8);  // <- junk_in_atomic
    SetAtomicNone();
}

__global__ __aicore__ void junk_from_padding(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x[LENGTH - 5], 8);             // <- junk_from_padding
    t.y.SetValue(0, t.a.GetValue(fixed ? 4 : 5));  // <- junk_from_padding
}

// Bytes that are left in GM matter only once they are read.
__global__ __aicore__ void junk_left_in_gm(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Load(t, TILE);
    DataCopy(t.y, t.b, TILE);  // <- junk_left_in_gm
    Drain();
    if (fixed) DataCopy(t.y, t.a, TILE);
}

__global__ __aicore__ void arbitrary_padding(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    const DataCopyPadExtParams<float> pad{fixed, 0, 3, 0.0f};
    DataCopyPad(t.a, t.x, DataCopyExtParams{1, 20, 0, 0, 0}, pad);  // <- arbitrary_padding
    t.y.SetValue(0, t.a.GetValue(7));                               // <- arbitrary_padding
}

// These two take y as an output.
__global__ __aicore__ void atomic_on_unwritten_output(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Load(t, TILE);
    for (uint32_t at = fixed ? 0 : TILE; at < LENGTH; at += TILE) DataCopy(t.y[at], t.a, TILE);
    Drain();
    SetAtomicAdd<float>();
    DataCopy(t.y, t.a, TILE);  // <- atomic_on_unwritten_output
    SetAtomicNone();
}

__global__ __aicore__ void last_tile_left_out(GM_ADDR x, GM_ADDR y, bool fixed)  // <- last_tile_left_out
{
    Bench t(x, y);
    Load(t, TILE);
    for (uint32_t at = 0; at < (fixed ? LENGTH : LENGTH - TILE); at += TILE) DataCopy(t.y[at], t.a, TILE);
}

__global__ __aicore__ void input_as_scratch(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Load(t, TILE);
    DataCopy(fixed ? t.y : t.x, t.a, TILE);  // <- input_as_scratch
}

// Stores records of four floats whose last was never written, then whole ones over some of them.
__global__ __aicore__ void partly_written_records(GM_ADDR x, GM_ADDR y, uint32_t tiles, uint32_t mendedTile)
{
    Bench t(x, y);
    uint64_t firstThree[2] = {0x7777777777777777, 0};
    Duplicate(t.a, 1.0f, firstThree, 4, 1, 8);
    Duplicate(t.b, 1.0f, 4 * TILE);
    for (uint32_t turn = 0; turn < 2 * tiles; turn++) {
        Drain();
        DataCopy(t.y[8 + turn % tiles * 4 * TILE], t.a, 4 * TILE);
    }
    Drain();
    DataCopy(t.y[8 + mendedTile * 4 * TILE], t.b, 4 * TILE);
}
