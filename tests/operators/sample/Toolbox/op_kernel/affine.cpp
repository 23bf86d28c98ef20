// y = x * scale, plus a bias under key 2.
#include "kernel_operator.h"

using namespace AscendC;

#if ORIG_DTYPE_X == DT_FLOAT
static_assert(sizeof(DTYPE_X) == 4 && FORMAT_X == FORMAT_ND);
#else
static_assert(sizeof(DTYPE_Y) == 2);
#endif

extern "C" __global__ __aicore__ void affine(  // <- tiling-key
    GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    const uint32_t length = data.split.blockLength, start = GetBlockIdx() * length;
    if (length == 0) return;
    TPipe pipe;
    TQue<TPosition::VECIN, QUEUE_DEPTH> inputs;
    TQue<TPosition::VECOUT, 1> outputs;
    pipe.InitBuffer(inputs, QUEUE_DEPTH, length * sizeof(DTYPE_X));
    pipe.InitBuffer(outputs, 1, length * sizeof(DTYPE_Y));
    GlobalTensor<DTYPE_X> global;

    LocalTensor<DTYPE_X> local = inputs.AllocTensor<DTYPE_X>();
    global.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(x) + start, length);
    DataCopy(local, global, length);  // <- copy-truncated
    inputs.EnQue(local);
    local = inputs.DeQue<DTYPE_X>();
    LocalTensor<DTYPE_Y> result = outputs.AllocTensor<DTYPE_Y>();
    if (TILING_KEY_IS(1)) {
        Muls(result, local, static_cast<DTYPE_X>(data.scale), length);
    } else if (TILING_KEY_IS(2)) {
        LocalTensor<DTYPE_X> added = inputs.AllocTensor<DTYPE_X>();
        global.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(bias) + start, length);
        DataCopy(added, global, length);
        inputs.EnQue(added);
        added = inputs.DeQue<DTYPE_X>();
        Muls(result, local, static_cast<DTYPE_X>(data.scale), length);
        Add(result, result, added, length);
        inputs.FreeTensor(added);
    }
    inputs.FreeTensor(local);
    outputs.EnQue(result);
    result = outputs.DeQue<DTYPE_Y>();
    global.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_Y*>(y) + start, length);
    DataCopy(global, result, length);
    outputs.FreeTensor(result);
}
