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
