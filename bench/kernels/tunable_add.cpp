// The tutorials' z = x + y in float16, with its tiling as arguments. `count` and `tile` are multiples of 16.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t count, uint32_t tile,
                                          uint32_t buffers)
{
    const uint32_t share = (count / 16 + GetBlockNum() - 1) / GetBlockNum() * 16;
    const uint32_t begin = GetBlockIdx() * share;
    const uint32_t end = begin + share < count ? begin + share : count;
    GlobalTensor<half> xGm, yGm, zGm;
    xGm.SetGlobalBuffer((__gm__ half*)x, count);
    yGm.SetGlobalBuffer((__gm__ half*)y, count);
    zGm.SetGlobalBuffer((__gm__ half*)z, count);

    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue, yQueue;
    TQue<TPosition::VECOUT, 1> zQueue;
    pipe.InitBuffer(xQueue, buffers, tile * sizeof(half));
    pipe.InitBuffer(yQueue, buffers, tile * sizeof(half));
    pipe.InitBuffer(zQueue, buffers, tile * sizeof(half));

    for (uint32_t at = begin; at < end; at += tile) {
        const uint32_t length = end - at < tile ? end - at : tile;
        LocalTensor<half> left = xQueue.AllocTensor<half>();
        LocalTensor<half> right = yQueue.AllocTensor<half>();
        DataCopy(left, xGm[at], length);
        DataCopy(right, yGm[at], length);
        xQueue.EnQue(left);
        yQueue.EnQue(right);

        left = xQueue.DeQue<half>();
        right = yQueue.DeQue<half>();
        LocalTensor<half> sum = zQueue.AllocTensor<half>();
        Add(sum, left, right, length);
        zQueue.EnQue(sum);
        xQueue.FreeTensor(left);
        yQueue.FreeTensor(right);

        sum = zQueue.DeQue<half>();
        DataCopy(zGm[at], sum, length);
        zQueue.FreeTensor(sum);
    }
}
