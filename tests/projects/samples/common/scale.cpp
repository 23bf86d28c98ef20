// y = factor * x + offset
#include "scale.h"

#include "kernel_operator.h"

using namespace AscendC;

using Offset = float;

extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, ScaleTiling tiling, Offset offset)
{
    const uint32_t length = tiling.blockLength;
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ float*)x + GetBlockIdx() * length, length);
    yGm.SetGlobalBuffer((__gm__ float*)y + GetBlockIdx() * length, length);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, length * sizeof(float));
    LocalTensor<float> tile = buffer.Get<float>();
    DataCopy(tile, xGm, length);
#ifndef FORGET_TO_WAIT
    PipeBarrier<PIPE_ALL>();
#endif
    Muls(tile, tile, tiling.factor, length);  // <- pipe-race
    Adds(tile, tile, offset, length);         // <- no-auto-sync
    PipeBarrier<PIPE_ALL>();
    DataCopy(yGm, tile, length);
}

#ifndef ASCENDC_CPU_DEBUG
void scale_do(uint32_t blocks, void* stream, uint8_t* x, uint8_t* y, ScaleTiling tiling, float offset)
{
    scale<<<blocks, nullptr, stream>>>(x, y, tiling, offset);
}
#endif
