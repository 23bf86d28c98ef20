#include "kernel_operator.h"

extern "C" __global__ __aicore__ void shift(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    using namespace AscendC;
    GET_TILING_DATA(data, tiling);
    GlobalTensor<float> input, output;
    input.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x) + GetBlockIdx() * data.length, data.length);
    output.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y) + GetBlockIdx() * data.length, data.length);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, data.length * sizeof(float));
    const LocalTensor<float> local = buffer.Get<float>();
    DataCopy(local, input, data.length);
    PipeBarrier<PIPE_ALL>();
    if (TILING_KEY_IS(1)) Adds(local, local, data.amount, data.length);
    PipeBarrier<PIPE_ALL>();
    DataCopy(output, local, data.length);
}
