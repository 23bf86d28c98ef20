// What the twin kernels share: two arrays, some local tiles with no queue, and a flag in one line.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t TILE = 64;  // One repeat of floats
constexpr uint32_t LINE = 16;  // One cache line of floats

struct Bench {
    __aicore__ Bench(GM_ADDR xAddress, GM_ADDR yAddress)
    {
        x.SetGlobalBuffer((__gm__ float*)xAddress);
        y.SetGlobalBuffer((__gm__ float*)yAddress);
    }

    GlobalTensor<float> x, y;
    LocalTensor<float> a{TPosition::VECCALC, 0, 4 * TILE};
    LocalTensor<float> b{TPosition::VECCALC, 1024, 4 * TILE};
};

template <HardEvent event>
__aicore__ inline void Order()
{
    SetFlag<event>(EVENT_ID0);
    WaitFlag<event>(EVENT_ID0);
}

__aicore__ inline void Drain() { PipeBarrier<PIPE_ALL>(); }

__aicore__ inline void Flush(const GlobalTensor<float>& tensor)
{
    DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(tensor);
}

__aicore__ inline void StoreExactly(const GlobalTensor<float>& to, const LocalTensor<float>& from, uint32_t count)
{
    DataCopyPad(to, from, DataCopyExtParams{1, count * 4, 0, 0, 0});
}
