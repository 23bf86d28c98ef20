// A high-level function over floats, in tiles, with scratch space from unallocated UB.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kTile = 4096;

template <typename Compute>
__aicore__ void Map(GM_ADDR x, GM_ADDR y, uint32_t count, Compute compute)
{
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ float*)x, count);
    yGm.SetGlobalBuffer((__gm__ float*)y, count);

    TPipe pipe;
    TQue<TPosition::VECIN, 2> inQueue;
    TQue<TPosition::VECOUT, 2> outQueue;
    pipe.InitBuffer(inQueue, 2, kTile * sizeof(float));
    pipe.InitBuffer(outQueue, 2, kTile * sizeof(float));

    const uint32_t share = count / GetBlockNum(), first = GetBlockIdx() * share;
    for (uint32_t at = first; at < first + share; at += kTile) {
        LocalTensor<float> in = inQueue.AllocTensor<float>();
        DataCopy(in, xGm[at], kTile);
        inQueue.EnQue(in);

        in = inQueue.DeQue<float>();
        LocalTensor<float> out = outQueue.AllocTensor<float>();
        compute(out, in);
        inQueue.FreeTensor(in);
        outQueue.EnQue(out);

        out = outQueue.DeQue<float>();
        DataCopy(yGm[at], out, kTile);
        outQueue.FreeTensor(out);
    }
}

extern "C" __global__ __aicore__ void map_sigmoid(GM_ADDR x, GM_ADDR y, uint32_t count)
{
    Map(x, y, count, [](const auto& out, const auto& in) { Sigmoid(out, in); });
}

extern "C" __global__ __aicore__ void map_sin(GM_ADDR x, GM_ADDR y, uint32_t count)
{
    Map(x, y, count, [](const auto& out, const auto& in) { Sin(out, in); });
}
