#include "kernel_operator.h"

using namespace AscendC;

// Block b copies 64 floats at offset 64 b, or with `load` off stores a buffer that it never filled.
__global__ __aicore__ void copy(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, bool load)
{
    GlobalTensor<float> source, target;
    source.SetGlobalBuffer((__gm__ float*)x + 64 * GetBlockIdx());
    target.SetGlobalBuffer((__gm__ float*)(y != nullptr ? y : workspace) + 64 * GetBlockIdx());
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, 256);
    LocalTensor<float> tile = queue.AllocTensor<float>();
    if (load) DataCopy(tile, source, 64);
    queue.EnQue(tile);
    tile = queue.DeQue<float>();
    DataCopy(target, tile, 64);
    queue.FreeTensor(tile);
}

__global__ __aicore__ void copy_long(GM_ADDR x, GM_ADDR y, uint32_t at, uint32_t count)
{
    GlobalTensor<float> source, target;
    source.SetGlobalBuffer((__gm__ float*)x);
    target.SetGlobalBuffer((__gm__ float*)y + at);
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, count * sizeof(float));
    LocalTensor<float> tile = queue.AllocTensor<float>();
    DataCopy(tile, source, count);
    queue.EnQue(tile);
    tile = queue.DeQue<float>();
    DataCopy(target, tile, count);
    queue.FreeTensor(tile);
}
