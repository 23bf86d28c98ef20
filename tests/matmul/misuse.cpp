// One kernel with a choice of mistakes, and two of the wrong type.
#include "lib/matmul_intf.h"

using namespace AscendC;

using Half = MatmulType<TPosition::GM, CubeFormat::ND, half>;
using Float = MatmulType<TPosition::GM, CubeFormat::ND, float>;

enum class Mistake : int32_t {
    None,
    NoWorkspace,
    NoTensor,
    Transpose,
    EmptyTail,
    FetchFirst,
    IdleWait,
    CubeLeaves,
    VectorLeaves,
    WaitForCube,
    FlagClash,
    Bias
};

__aicore__ void Multiply(GM_ADDR data, const TCubeTiling& tiling, Mistake mistake)
{
    if (mistake == Mistake::CubeLeaves && ASCEND_IS_AIC) return;
    if (mistake == Mistake::VectorLeaves && GetSubBlockIdx() == 1) return;
    TPipe pipe;
    Matmul<Half, Half, Float> mm;
    REGIST_MATMUL_OBJ(&pipe, mistake == Mistake::NoWorkspace ? nullptr : GetSysWorkSpacePtr(), mm, &tiling);
    if (mistake == Mistake::WaitForCube) SyncAll<false>();
    if (mistake == Mistake::FlagClash) {
        CrossCoreSetFlag<1, PIPE_MTE3>(1);
        CrossCoreWaitFlag(1);
    }
    if (GetBlockIdx() != 0) return;
    GlobalTensor<half> in;
    GlobalTensor<float> out;
    in.SetGlobalBuffer((__gm__ half*)data);
    out.SetGlobalBuffer((__gm__ float*)data + 4096);
    mm.SetTensorA(in, mistake == Mistake::Transpose);
    if (mistake != Mistake::NoTensor) mm.SetTensorB(in);
    if (mistake == Mistake::Bias) mm.SetBias(out);
    if (mistake == Mistake::EmptyTail) mm.SetTail(-16);
    if (mistake == Mistake::FetchFirst) mm.GetTensorC(out);
    mm.IterateAll(out);
    if (mistake == Mistake::IdleWait) mm.WaitIterateAll();
}

#define KERNEL(name, type)                                                                                            \
    extern "C" __global__ __aicore__ void name(GM_ADDR data, __kfc_workspace__ GM_ADDR workspace, TCubeTiling tiling, \
                                               Mistake mistake)                                                       \
    {                                                                                                                 \
        KERNEL_TASK_TYPE_DEFAULT(type);                                                                               \
        Multiply(data, tiling, mistake);                                                                              \
    }

KERNEL(mixed, KERNEL_TYPE_MIX_AIC_1_2)
KERNEL(one_to_one, KERNEL_TYPE_MIX_AIC_1_1)
KERNEL(vector_only, KERNEL_TYPE_AIV_ONLY)
KERNEL(cube_only, KERNEL_TYPE_AIC_ONLY)
