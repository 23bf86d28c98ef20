// Kernels like those whose times on a 310B are published: see measurements.py.
#include "kernel_operator.h"

using namespace AscendC;

using Tile = LocalTensor<half>;

// Loads a tile of each input, which lie end to end, computes, and stores. Each queue has one buffer.
template <uint32_t kInputs, typename Compute>
__aicore__ inline void EachTile(GM_ADDR inputs, GM_ADDR output, uint32_t count, uint32_t tile, Compute compute)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> loaded[kInputs];
    TQue<TPosition::VECOUT, 1> results;
    GlobalTensor<half> from, to;
    from.SetGlobalBuffer((__gm__ half*)inputs);
    to.SetGlobalBuffer((__gm__ half*)output);
    for (auto& queue : loaded) pipe.InitBuffer(queue, 1, tile * sizeof(half));
    pipe.InitBuffer(results, 1, tile * sizeof(half));
    for (uint32_t at = 0; at < count; at += tile) {
        Tile in[kInputs];
        for (uint32_t i = 0; i < kInputs; i++) {
            in[i] = loaded[i].template AllocTensor<half>();
            DataCopy(in[i], from[i * count + at], tile);
            loaded[i].EnQue(in[i]);
        }
        for (uint32_t i = 0; i < kInputs; i++) in[i] = loaded[i].template DeQue<half>();
        Tile out = results.AllocTensor<half>();
        compute(out, in, tile);
        results.EnQue(out);
        for (uint32_t i = 0; i < kInputs; i++) loaded[i].FreeTensor(in[i]);
        out = results.DeQue<half>();
        DataCopy(to[at], out, tile);
        results.FreeTensor(out);
    }
}

extern "C" __global__ __aicore__ void addcmul(GM_ADDR inputs, GM_ADDR output, uint32_t count, uint32_t tile)
{
    GlobalTensor<half> scalars;
    scalars.SetGlobalBuffer((__gm__ half*)inputs);
    const half scale = scalars.GetValue(3 * count);
    EachTile<3>(inputs, output, count, tile, [scale](const Tile& z, const Tile* in, uint32_t n) {
        Mul(z, in[1], in[2], n);
        Muls(z, z, scale, n);
        Add(z, z, in[0], n);
    });
}

extern "C" __global__ __aicore__ void fast_gelu(GM_ADDR inputs, GM_ADDR output, uint32_t count, uint32_t tile)
{
    EachTile<1>(inputs, output, count, tile, [](const Tile& z, const Tile* in, uint32_t n) {
        const Tile below{TPosition::VECCALC, 64 * 1024, n};
        Abs(below, in[0], n);
        Muls(below, below, half(-1.702f), n);
        Exp(below, below, n);
        Adds(below, below, half(1), n);
        Abs(z, in[0], n);
        Sub(z, in[0], z, n);
        Muls(z, z, half(0.851f), n);
        Exp(z, z, n);
        Mul(z, z, in[0], n);
        Div(z, z, below, n);
    });
}

extern "C" __global__ __aicore__ void mse_loss_grad(GM_ADDR inputs, GM_ADDR output, uint32_t count, uint32_t tile)
{
    EachTile<3>(inputs, output, count, tile, [](const Tile& z, const Tile* in, uint32_t n) {
        Sub(z, in[0], in[1], n);
        Muls(z, z, half(2), n);
        Mul(z, z, in[2], n);
    });
}

extern "C" __global__ __aicore__ void scatter_sub(GM_ADDR inputs, GM_ADDR output, uint32_t count, uint32_t tile)
{
    EachTile<3>(inputs, output, count, tile, [](const Tile& z, const Tile* in, uint32_t n) {
        for (uint32_t i = 0; i < 4; i++) {
            const int32_t index = in[1].ReinterpretCast<int32_t>().GetValue(i);
            in[0].SetValue(index, static_cast<float>(in[0].GetValue(index)) - static_cast<float>(in[2].GetValue(i)));
        }
        Adds(z, in[0], half(0), n);
    });
}

extern "C" __global__ __aicore__ void stream(GM_ADDR input, uint32_t count, uint32_t tile)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 4> loaded;
    pipe.InitBuffer(loaded, 4, tile * sizeof(half));
    GlobalTensor<half> from;
    const uint32_t share = count / GetBlockNum();
    from.SetGlobalBuffer((__gm__ half*)input + GetBlockIdx() * share);
    for (uint32_t at = 0; at < share; at += tile) {
        Tile in = loaded.AllocTensor<half>();
        DataCopy(in, from[at], tile);
        loaded.EnQue(in);
        in = loaded.DeQue<half>();
        Abs(in, in, 128);
        loaded.FreeTensor(in);
    }
}
