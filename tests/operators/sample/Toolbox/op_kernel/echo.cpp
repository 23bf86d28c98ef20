// Stores what the tiling function saw.
#include "kernel_operator.h"

// As in many real kernels, the discarded branch would not compile for this dtype.
template <typename Unused>
struct OnlyForFloat {
    __aicore__ void Run(AscendC::LocalTensor<float> to, AscendC::LocalTensor<DTYPE_VALUES> from)
    {
        if constexpr (std::is_same_v<DTYPE_VALUES, float>) AscendC::Abs(to, from, this->count);
    }
    int32_t count;
};

extern "C" __global__ __aicore__ void echo(GM_ADDR sizes, GM_ADDR values, GM_ADDR workspace, GM_ADDR tiling)
{
    ASSERT(GetBlockNum() != 0 && "this lacks its namespace, but the chip's compiler never sees it");
    GET_TILING_DATA_MEMBER(EchoTiling, values, member, tiling);
    GET_TILING_DATA_PTR_WITH_STRUCT(EchoTiling, whole, tiling);
    COPY_TILING_WITH_ARRAY(int64_t, 8, whole->values, copy);
    for (int i = 0; i < 8; i++) reinterpret_cast<__gm__ DTYPE_VALUES*>(values)[i] = i % 2 == 0 ? member[i] : (*copy)[i];
}
