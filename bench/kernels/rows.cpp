// The library's SoftMax over tiles of whole rows. `rows` divides evenly among the blocks and the tiles.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void softmax_tiles(GM_ADDR x, GM_ADDR y, uint32_t rows, uint32_t columns,
                                                    uint32_t tileRows)
{
    const uint32_t share = rows / GetBlockNum() * columns, tile = tileRows * columns;
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ float*)x + GetBlockIdx() * share, share);
    yGm.SetGlobalBuffer((__gm__ float*)y + GetBlockIdx() * share, share);

    TPipe pipe;
    TQue<TPosition::VECIN, 2> inQueue;
    TQue<TPosition::VECOUT, 2> outQueue;
    pipe.InitBuffer(inQueue, 2, tile * sizeof(float));
    pipe.InitBuffer(outQueue, 2, tile * sizeof(float));

    for (uint32_t at = 0; at < share; at += tile) {
        LocalTensor<float> in = inQueue.AllocTensor<float>();
        DataCopy(in, xGm[at], tile);
        inQueue.EnQue(in);

        in = inQueue.DeQue<float>();
        LocalTensor<float> out = outQueue.AllocTensor<float>();
        SoftMax(out, in, SoftMaxTiling(), {tileRows, columns, tileRows, columns});
        inQueue.FreeTensor(in);
        outQueue.EnQue(out);

        out = outQueue.DeQue<float>();
        DataCopy(yGm[at], out, tile);
        outQueue.FreeTensor(out);
    }
}
