// Kernels that show Python what they were given.
#include "kernel_operator.h"

using namespace AscendC;

struct Tiling {
    uint8_t flag;
    uint32_t length;
    float scale;
};

template <typename T>
__aicore__ inline void Store(GM_ADDR out, uint32_t index, T value)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)out);
    tensor.SetValue(index, value);
}

extern "C" __global__ __aicore__ void integers(GM_ADDR out, bool a, int8_t b, uint16_t c, int32_t d, uint64_t e)
{
    const int64_t values[] = {a, b, c, d, static_cast<int64_t>(e)};
    for (uint32_t i = 0; i < 5; i++) Store(out, i, values[i]);
}

extern "C" __global__ __aicore__ void reals(GM_ADDR out, half a, bfloat16_t b, float c)
{
    Store(out, 0, a);
    Store(out, 1, b);
    Store(out, 1, c);
}

extern "C" __global__ __aicore__ void by_value(GM_ADDR out, Tiling tiling)
{
    Store(out, 0, tiling.scale * static_cast<int32_t>(tiling.length + tiling.flag));
}

extern "C" __global__ __aicore__ void is_null(GM_ADDR out, __gm__ float* optional)
{
    Store<int32_t>(out, 0, optional == nullptr);
}

template <typename T, int count>
__global__ __aicore__ void copy(GM_ADDR x, GM_ADDR y, int32_t stored)
{
    GlobalTensor<T> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ T*)x);
    yGm.SetGlobalBuffer((__gm__ T*)y);
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, count * sizeof(T));
    LocalTensor<T> tile = queue.AllocTensor<T>();
    DataCopy(tile, xGm, count);
    queue.EnQue(tile);
    tile = queue.DeQue<T>();
    DataCopy(yGm, tile, stored);  // <- copy-truncated, local-out-of-bounds
    queue.FreeTensor(tile);
}
template __global__ __aicore__ void copy<half, 64>(GM_ADDR, GM_ADDR, int32_t);
template __global__ __aicore__ void copy<uint32_t, 64>(GM_ADDR, GM_ADDR, int32_t);

extern "C" __global__ __aicore__ void greet() { printf("block %d of %d\n", (int)GetBlockIdx(), ANSWER); }

extern "C" __global__ __aicore__ void endless()
{
    for (volatile int going = 1; going != 0;) continue;  // <- timeout
}
