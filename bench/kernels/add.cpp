// z = x + y in double-buffered tiles. `count` is a multiple of the block count times `tile`.
#include "kernel_operator.h"

using namespace AscendC;

template <typename T, bool byScalars = false>
class Adder {
public:
    __aicore__ inline Adder(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t count, uint32_t tile)
        : share_(count / GetBlockNum()), tile_(tile)
    {
        xGm_.SetGlobalBuffer((__gm__ T*)x + GetBlockIdx() * share_, share_);
        yGm_.SetGlobalBuffer((__gm__ T*)y + GetBlockIdx() * share_, share_);
        zGm_.SetGlobalBuffer((__gm__ T*)z + GetBlockIdx() * share_, share_);
        pipe_.InitBuffer(xQueue_, 2, tile * sizeof(T));
        pipe_.InitBuffer(yQueue_, 2, tile * sizeof(T));
        pipe_.InitBuffer(zQueue_, 2, tile * sizeof(T));
    }

    __aicore__ inline void Process()
    {
        for (uint32_t at = 0; at < share_; at += tile_) {
            CopyIn(at);
            Compute();
            CopyOut(at);
        }
    }

private:
    __aicore__ inline void CopyIn(uint32_t at)
    {
        LocalTensor<T> x = xQueue_.AllocTensor<T>();
        LocalTensor<T> y = yQueue_.AllocTensor<T>();
        DataCopy(x, xGm_[at], tile_);
        DataCopy(y, yGm_[at], tile_);
        xQueue_.EnQue(x);
        yQueue_.EnQue(y);
    }

    __aicore__ inline void Compute()
    {
        LocalTensor<T> x = xQueue_.DeQue<T>();
        LocalTensor<T> y = yQueue_.DeQue<T>();
        LocalTensor<T> z = zQueue_.AllocTensor<T>();
        if constexpr (byScalars) {
            for (uint32_t i = 0; i < tile_; i++) z.SetValue(i, x.GetValue(i) + y.GetValue(i));
        } else {
            Add(z, x, y, tile_);
        }
        zQueue_.EnQue(z);
        xQueue_.FreeTensor(x);
        yQueue_.FreeTensor(y);
    }

    __aicore__ inline void CopyOut(uint32_t at)
    {
        LocalTensor<T> z = zQueue_.DeQue<T>();
        DataCopy(zGm_[at], z, tile_);
        zQueue_.FreeTensor(z);
    }

    const uint32_t share_, tile_;
    TPipe pipe_;
    TQue<TPosition::VECIN, 2> xQueue_, yQueue_;
    TQue<TPosition::VECOUT, 2> zQueue_;
    GlobalTensor<T> xGm_, yGm_, zGm_;
};

extern "C" __global__ __aicore__ void add_float32(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t count, uint32_t tile)
{
    Adder<float>(x, y, z, count, tile).Process();
}

extern "C" __global__ __aicore__ void add_float16(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t count, uint32_t tile)
{
    Adder<half>(x, y, z, count, tile).Process();
}

extern "C" __global__ __aicore__ void add_scalar(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t count, uint32_t tile)
{
    Adder<float, true>(x, y, z, count, tile).Process();
}
