// Each block weighs one term, parks it in the workspace, and adds it to the sum.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void weighted_sum(GM_ADDR terms, GM_ADDR weight, GM_ADDR sum, GM_ADDR workspace,
                                                   GM_ADDR tiling)
{
    uint64_t shape[8];
    TensorDesc<int32_t> term;
    term.SetShapeAddr(shape);
    ListTensorDesc(terms).GetDesc(term, GetBlockIdx());
    const uint32_t length = term.GetShape(0) * term.GetShape(1);

    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, length * sizeof(int32_t));
    LocalTensor<int32_t> local = buffer.Get<int32_t>();
    GlobalTensor<int32_t> factor, parked, total;
    factor.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(weight), 1);
    parked.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(workspace) + GetBlockIdx() * length, length);
    total.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(sum), length);

    DataCopy(local, term.GetDataObj(), length);
    PipeBarrier<PIPE_ALL>();
    Muls(local, local, factor.GetValue(0), length);
    PipeBarrier<PIPE_ALL>();
    DataCopy(parked, local, length);
    PipeBarrier<PIPE_ALL>();
    DataCopy(local, parked, length);
    PipeBarrier<PIPE_ALL>();
    SetAtomicAdd<int32_t>();
    DataCopy(total, local, length);
    SetAtomicNone();
}
