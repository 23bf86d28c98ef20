#include "kernel_operator.h"

struct Pair {
    int32_t first, second;
};

__aicore__ inline int32_t Sum(const __gm__ Pair* pair)
{
    return pair->first + pair->second;  // <- gm-out-of-bounds
}

extern "C" __global__ __aicore__ void sum_pair(GM_ADDR pairs, __gm__ int32_t* out, int32_t index)
{
    *out = Sum(reinterpret_cast<__gm__ Pair*>(pairs) + index);
}

using UbInts = __ubuf__ int32_t*;

extern "C" __global__ __aicore__ void through_ub(__gm__ int32_t* out)
{
    AscendC::LocalTensor<int32_t> tensor(AscendC::TPosition::VECCALC, 64, 8);
    ((__ubuf__ int32_t*)64)[0] = 5;
    reinterpret_cast<__ubuf__ int32_t*>(tensor.GetPhyAddr())[1] = 6;
    *((UbInts)64 + 2) = 7;
    for (int32_t i = 0; i < 3; i++) out[i] = tensor.GetValue(i);
}

extern "C" __global__ __aicore__ void copy_bytes(GM_ADDR from, GM_ADDR to, uint32_t bytes)
{
    __builtin_memcpy(to, from, bytes);  // <- copied
}
