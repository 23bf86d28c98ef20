// Softmax over each row, one row to a tile. `columns` is a multiple of 8.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void softmax_rows(GM_ADDR x, GM_ADDR y, uint32_t rows, uint32_t columns)
{
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ float*)x, rows * columns);
    yGm.SetGlobalBuffer((__gm__ float*)y, rows * columns);

    TPipe pipe;
    TQue<TPosition::VECIN, 2> inQueue;
    TQue<TPosition::VECOUT, 2> outQueue;
    TBuf<TPosition::VECCALC> workBuffer, resultBuffer;
    pipe.InitBuffer(inQueue, 2, columns * sizeof(float));
    pipe.InitBuffer(outQueue, 2, columns * sizeof(float));
    pipe.InitBuffer(workBuffer, columns * sizeof(float));
    pipe.InitBuffer(resultBuffer, 32);
    LocalTensor<float> work = workBuffer.Get<float>(), result = resultBuffer.Get<float>();

    const uint32_t share = (rows + GetBlockNum() - 1) / GetBlockNum();
    const uint32_t first = GetBlockIdx() * share;
    for (uint32_t row = first; row < first + share && row < rows; row++) {
        LocalTensor<float> in = inQueue.AllocTensor<float>();
        DataCopy(in, xGm[row * columns], columns);
        inQueue.EnQue(in);

        in = inQueue.DeQue<float>();
        LocalTensor<float> out = outQueue.AllocTensor<float>();
        ReduceMax(result, in, work, columns);
        Adds(out, in, -result.GetValue(0), columns);
        inQueue.FreeTensor(in);
        Exp(out, out, columns);
        ReduceSum(result, out, work, columns);
        Muls(out, out, 1.0F / result.GetValue(0), columns);
        outQueue.EnQue(out);

        out = outQueue.DeQue<float>();
        DataCopy(yGm[row * columns], out, columns);
        outQueue.FreeTensor(out);
    }
}
