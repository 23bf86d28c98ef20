// Kernels that issue the same operations as those whose times on silicon are published: see measurements.py.
#include "kernel_operator.h"

using namespace AscendC;

template <typename T>
__aicore__ inline GlobalTensor<T> View(GM_ADDR address)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
}

enum StaticOption : uint32_t { kTwoSlots = 1, kBypass = 2, kBanksApart = 4, kByScalars = 8 };

extern "C" __global__ __aicore__ void static_add(GM_ADDR xGm, GM_ADDR yGm, GM_ADDR zGm, uint32_t rows, uint32_t tile,
                                                 uint32_t options)
{
    constexpr uint32_t kColumns = 8192, kKiB = 1024;
    GlobalTensor<half> x = View<half>(xGm), y = View<half>(yGm), z = View<half>(zGm);
    if (options & kBypass) {
        x.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
        y.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    }
    const int32_t slots = options & kTwoSlots ? 2 : 1;
    const bool apart = options & kBanksApart;
    LocalTensor<half> xs[2], ys[2], zs[2];
    for (int32_t slot = 0; slot < slots; slot++) {
        const uint32_t first = slot * (apart ? 64 : 96) * kKiB, bytes = tile * sizeof(half);
        xs[slot] = LocalTensor<half>(TPosition::VECCALC, first, tile);
        ys[slot] = LocalTensor<half>(TPosition::VECCALC, first + (apart ? bytes : 32 * kKiB), tile);
        zs[slot] = LocalTensor<half>(TPosition::VECCALC, apart ? 128 * kKiB + slot * bytes : first + 64 * kKiB, tile);
        SetFlag<HardEvent::V_MTE2>(slot);
        SetFlag<HardEvent::MTE3_V>(slot);
    }
    const uint32_t blocks = GetBlockNum(), block = GetBlockIdx(), spare = rows % blocks;
    const uint32_t begin = (block * (rows / blocks) + min(block, spare)) * kColumns;
    const uint32_t end = begin + (rows / blocks + (block < spare ? 1 : 0)) * kColumns;
    int32_t slot = 0;
    for (uint32_t at = begin; at < end; at += tile, slot = (slot + 1) % slots) {
        const uint32_t count = min(tile, end - at);
        WaitFlag<HardEvent::V_MTE2>(slot);
        DataCopy(xs[slot], x[at], count);
        DataCopy(ys[slot], y[at], count);
        SetFlag<HardEvent::MTE2_V>(slot);
        WaitFlag<HardEvent::MTE2_V>(slot);
        WaitFlag<HardEvent::MTE3_V>(slot);
        if (options & kByScalars) {
            for (uint32_t i = 0; i < count; i++)
                zs[slot].SetValue(i, half(float(xs[slot].GetValue(i)) + float(ys[slot].GetValue(i))));
        } else {
            Add(zs[slot], xs[slot], ys[slot], count);
        }
        SetFlag<HardEvent::V_MTE2>(slot);
        SetFlag<HardEvent::V_MTE3>(slot);
        WaitFlag<HardEvent::V_MTE3>(slot);
        DataCopy(z[at], zs[slot], count);
        SetFlag<HardEvent::MTE3_V>(slot);
    }
    for (slot = 0; slot < slots; slot++) {
        WaitFlag<HardEvent::V_MTE2>(slot);
        WaitFlag<HardEvent::MTE3_V>(slot);
    }
}

extern "C" __global__ __aicore__ void ub_banks(GM_ADDR ticks, uint32_t yAt, uint32_t zAt, uint8_t xBlockStride,
                                               uint8_t xRepeatStride)
{
    const LocalTensor<float> x(TPosition::VECCALC, 0, 4096), y(TPosition::VECCALC, yAt, 4096),
        z(TPosition::VECCALC, zAt, 4096);
    Duplicate(x, 0.0F, 4096);
    Duplicate(y, 0.0F, 4096);
    PipeBarrier<PIPE_ALL>();
    const int64_t before = GetSystemCycle();
    for (int i = 0; i < 1000; i++) Add(z, x, y, 64, 64, {1, xBlockStride, 1, 8, xRepeatStride, 8});
    PipeBarrier<PIPE_ALL>();
    View<int64_t>(ticks).SetValue(0, GetSystemCycle() - before);
}

enum BandOrder : uint32_t { kOwnBand, kAllInStep, kAllStaggered };

extern "C" __global__ __aicore__ void gm_to_ub(GM_ADDR address, uint32_t rows, uint32_t columns, uint32_t tileRows,
                                               uint32_t tileColumns, uint32_t passes, uint32_t panels, uint32_t order)
{
    GlobalTensor<half> matrix = View<half>(address);
    if (order != kOwnBand) matrix.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    const LocalTensor<half> tile(TPosition::VECIN, 0, tileRows * tileColumns);
    const uint32_t blocks = GetBlockNum(), bands = order == kOwnBand ? 1 : blocks, bandRows = rows / blocks;
    for (uint32_t visit = 0; visit < panels * passes * bands; visit++) {
        const uint32_t top = ((order == kAllInStep ? 0 : GetBlockIdx()) + visit % bands) % blocks * bandRows;
        const uint32_t left = visit / (passes * bands) * (columns / panels), right = left + columns / panels;
        for (uint32_t row = top; row < top + bandRows; row += tileRows) {
            for (uint32_t column = left; column < right; column += tileColumns) {
                const uint32_t width = min(tileColumns, right - column);
                const DataCopyParams params(tileRows, width * sizeof(half), (columns - width) * sizeof(half), 0);
                DataCopyPad(tile, matrix[row * columns + column], params, DataCopyPadParams{});
            }
        }
    }
}

extern "C" __global__ __aicore__ void queued_add(GM_ADDR xGm, GM_ADDR yGm, GM_ADDR zGm, uint32_t count, uint32_t tile)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xs, ys;
    TQue<TPosition::VECOUT, 1> zs;
    pipe.InitBuffer(xs, 1, tile * sizeof(half));
    pipe.InitBuffer(ys, 1, tile * sizeof(half));
    pipe.InitBuffer(zs, 1, tile * sizeof(half));
    const uint32_t share = count / GetBlockNum(), begin = GetBlockIdx() * share;
    for (uint32_t at = begin; at < begin + share; at += tile) {
        LocalTensor<half> x = xs.AllocTensor<half>(), y = ys.AllocTensor<half>();
        DataCopy(x, View<half>(xGm)[at], tile);
        DataCopy(y, View<half>(yGm)[at], tile);
        xs.EnQue(x);
        ys.EnQue(y);
        x = xs.DeQue<half>();
        y = ys.DeQue<half>();
        LocalTensor<half> z = zs.AllocTensor<half>();
        Add(z, x, y, tile);
        zs.EnQue(z);
        xs.FreeTensor(x);
        ys.FreeTensor(y);
        z = zs.DeQue<half>();
        DataCopy(View<half>(zGm)[at], z, tile);
        zs.FreeTensor(z);
    }
}

constexpr uint32_t kTile = 8192, kHalves = kTile * sizeof(half);
using Bytes = LocalTensor<uint8_t>;

// The frame of the launch-loop kernels. Input i lies at `i * tiles * kHalves` in `inputs`.
template <uint32_t kInputs, typename Compute>
__aicore__ inline void Stream(GM_ADDR inputs, GM_ADDR output, GM_ADDR tiling, const uint32_t (&inBytes)[kInputs],
                              uint32_t outBytes, uint32_t scratchBytes, Compute compute)
{
    const uint32_t tiles = View<uint32_t>(tiling).GetValue(0), share = View<uint32_t>(tiling).GetValue(1);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> ins[kInputs];
    TQue<TPosition::VECOUT, 1> outs;
    TBuf<TPosition::VECCALC> buffer;
    for (uint32_t i = 0; i < kInputs; i++) pipe.InitBuffer(ins[i], 2, inBytes[i]);
    if (scratchBytes != 0) pipe.InitBuffer(buffer, scratchBytes);
    pipe.InitBuffer(outs, 2, outBytes);
    for (uint32_t tile = GetBlockIdx() * share; tile < min(tiles, uint32_t(GetBlockIdx() + 1) * share); tile++) {
        Bytes in[kInputs];
        for (uint32_t i = 0; i < kInputs; i++) {
            in[i] = ins[i].template AllocTensor<uint8_t>();
            DataCopy(in[i], View<uint8_t>(inputs)[i * tiles * kHalves + tile * inBytes[i]], inBytes[i]);
            ins[i].EnQue(in[i]);
        }
        for (uint32_t i = 0; i < kInputs; i++) in[i] = ins[i].template DeQue<uint8_t>();
        Bytes out = outs.AllocTensor<uint8_t>();
        compute(out, in, buffer.Get<half>());
        outs.EnQue(out);
        for (uint32_t i = 0; i < kInputs; i++) ins[i].FreeTensor(in[i]);
        out = outs.DeQue<uint8_t>();
        DataCopy(View<uint8_t>(output)[tile * outBytes], out, outBytes);
        outs.FreeTensor(out);
    }
}

__aicore__ inline LocalTensor<half> Halves(const Bytes& bytes) { return bytes.ReinterpretCast<half>(); }

extern "C" __global__ __aicore__ void warm_relu(GM_ADDR inputs, GM_ADDR output, GM_ADDR tiling)
{
    Stream(inputs, output, tiling, {kHalves}, kHalves, 0,
           [](Bytes z, Bytes* in, LocalTensor<half>) { Relu(Halves(z), Halves(in[0]), kTile); });
}

extern "C" __global__ __aicore__ void warm_add4(GM_ADDR inputs, GM_ADDR output, GM_ADDR tiling)
{
    Stream(inputs, output, tiling, {kHalves, kHalves, kHalves, kHalves}, kHalves, kHalves,
           [](Bytes z, Bytes* in, LocalTensor<half> sum) {
               Add(sum, Halves(in[0]), Halves(in[1]), kTile);
               Add(sum, sum, Halves(in[2]), kTile);
               Add(Halves(z), sum, Halves(in[3]), kTile);
           });
}

extern "C" __global__ __aicore__ void warm_not(GM_ADDR inputs, GM_ADDR output, GM_ADDR tiling)
{
    Stream(inputs, output, tiling, {kTile}, kTile, 3 * kHalves, [](Bytes z, Bytes* in, LocalTensor<half> wide) {
        const LocalTensor<half> ones = wide[kTile], rest = wide[2 * kTile];
        Cast(wide, in[0], RoundMode::CAST_NONE, kTile);
        Duplicate(ones, half(1), kTile);
        Sub(rest, ones, wide, kTile);
        Cast(z, rest, RoundMode::CAST_NONE, kTile);
    });
}

extern "C" __global__ __aicore__ void warm_div(GM_ADDR inputs, GM_ADDR output, GM_ADDR tiling)
{
    constexpr uint32_t kRun = 256, kRuns = kTile / kRun;
    Stream(inputs, output, tiling, {kHalves, kRuns * sizeof(half)}, kHalves, 0,
           [](Bytes z, Bytes* in, LocalTensor<half>) {
               for (uint32_t run = 0; run < kRuns; run++) {
                   const LocalTensor<half> part = Halves(z)[run * kRun];
                   Duplicate(part, Halves(in[1]).GetValue(run), kRun);
                   Div(part, Halves(in[0])[run * kRun], part, kRun);
               }
           });
}

extern "C" __global__ __aicore__ void warm_where(GM_ADDR inputs, GM_ADDR output, GM_ADDR tiling)
{
    Stream(inputs, output, tiling, {kTile, kHalves, kHalves}, kHalves, 0, [](Bytes out, Bytes* in, LocalTensor<half>) {
        const LocalTensor<half> z = Halves(out), x = Halves(in[1]), y = Halves(in[2]);
        Cast(z, in[0], RoundMode::CAST_NONE, kTile);
        for (uint32_t i = 0; i < kTile; i++) {
            const half condition = z.GetValue(i), first = x.GetValue(i), second = y.GetValue(i);
            z.SetValue(i, float(condition) > 0 ? first : second);
        }
    });
}
