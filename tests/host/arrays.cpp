#include "kernel_operator.h"

using namespace AscendC;

__aicore__ inline void Copy(__gm__ float* from, __gm__ float* to, uint32_t count, bool load)
{
    GlobalTensor<float> source, target;
    source.SetGlobalBuffer(from);
    target.SetGlobalBuffer(to);
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, count * sizeof(float));
    LocalTensor<float> tile = queue.AllocTensor<float>();
    if (load) DataCopy(tile, source, count);
    queue.EnQue(tile);
    tile = queue.DeQue<float>();
    DataCopy(target, tile, count);
    queue.FreeTensor(tile);
}

// Block b copies 64 floats at offset 64 b, or with `load` off stores a buffer that it never filled.
__global__ __aicore__ void copy(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, bool load)
{
    const int64_t at = 64 * GetBlockIdx();
    Copy((__gm__ float*)x + at, (__gm__ float*)(y != nullptr ? y : workspace) + at, 64, load);
}

__global__ __aicore__ void copy_long(GM_ADDR x, GM_ADDR y, uint32_t at, uint32_t count)
{
    Copy((__gm__ float*)x, (__gm__ float*)y + at, count, true);
}
