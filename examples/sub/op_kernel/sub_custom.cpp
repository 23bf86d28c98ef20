// The device's half of the operator. It is compiled once for each dtype, which DTYPE_X names.
#include "kernel_operator.h"
#include "sub_custom_tiling.h"

using namespace AscendC;

class KernelSub {
public:
    __aicore__ KernelSub(TPipe& pipe, GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t tileLength)
    {
        xGm_.SetGlobalBuffer((__gm__ T*)x);
        yGm_.SetGlobalBuffer((__gm__ T*)y);
        zGm_.SetGlobalBuffer((__gm__ T*)z);
        pipe.InitBuffer(xQueue_, 2, tileLength * sizeof(T));
        pipe.InitBuffer(yQueue_, 2, tileLength * sizeof(T));
        pipe.InitBuffer(zQueue_, 2, tileLength * sizeof(T));
    }

    __aicore__ void ProcessTile(uint32_t at, uint32_t count)
    {
        CopyIn(xQueue_, xGm_[at], count);
        CopyIn(yQueue_, yGm_[at], count);
        Compute(count);
        CopyOut(zGm_[at], count);
    }

private:
    using T = DTYPE_X;

    __aicore__ static void CopyIn(TQue<TPosition::VECIN, 1>& queue, const GlobalTensor<T>& from, uint32_t count)
    {
        LocalTensor<T> tile = queue.AllocTensor<T>();
        DataCopyPad(tile, from, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0), DataCopyPadExtParams<T>());
        queue.EnQue(tile);
    }

    __aicore__ void Compute(uint32_t count)
    {
        LocalTensor<T> x = xQueue_.DeQue<T>(), y = yQueue_.DeQue<T>(), z = zQueue_.AllocTensor<T>();
        Sub(z, x, y, count);
        zQueue_.EnQue(z);
        xQueue_.FreeTensor(x);
        yQueue_.FreeTensor(y);
    }

    __aicore__ void CopyOut(const GlobalTensor<T>& to, uint32_t count)
    {
        LocalTensor<T> tile = zQueue_.DeQue<T>();
        DataCopyPad(to, tile, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));
        zQueue_.FreeTensor(tile);
    }

    GlobalTensor<T> xGm_, yGm_, zGm_;
    TQue<TPosition::VECIN, 1> xQueue_, yQueue_;
    TQue<TPosition::VECOUT, 1> zQueue_;
};

extern "C" __global__ __aicore__ void sub_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(SubCustomTilingData);
    GET_TILING_DATA(plan, tiling);
    TPipe pipe;
    KernelSub kernel(pipe, x, y, z, plan.tileLength);
    for (uint32_t at = GetBlockIdx() * plan.tileLength; at < plan.length; at += GetBlockNum() * plan.tileLength) {
        kernel.ProcessTile(at, min(plan.tileLength, plan.length - at));
    }
}
