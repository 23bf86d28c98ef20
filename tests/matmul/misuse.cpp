// Kernels with a choice of mistakes, and two of the wrong type.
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
    Bias,
    LeftOut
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

constexpr MatmulConfig kOnlyAll = [] {
    MatmulConfig config = CFG_NORM;
    config.iterateMode = ITERATE_MODE_ALL;
    config.enableGetTensorC = config.enableSetDefineData = false;
    return config;
}();

// Makes the calls that its config leaves out, on bytes that K runs along.
extern "C" __global__ __aicore__ void left_out(GM_ADDR data, __kfc_workspace__ GM_ADDR workspace, TCubeTiling tiling,
                                               Mistake mistake)
{
    TPipe pipe;
    using Rows = MatmulType<TPosition::GM, CubeFormat::ND, int8_t>;
    using Columns = MatmulType<TPosition::GM, CubeFormat::ND, int8_t, true>;
    Matmul<Rows, Columns, MatmulType<TPosition::GM, CubeFormat::ND, int32_t>, Float, kOnlyAll> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    if (GetBlockIdx() != 0) return;
    GlobalTensor<int8_t> in;
    GlobalTensor<int32_t> out;
    in.SetGlobalBuffer((__gm__ int8_t*)data);
    out.SetGlobalBuffer((__gm__ int32_t*)data + 4096);
    if (mistake != Mistake::None) mm.SetSelfDefineData(1);
    mm.SetTensorA(in);
    mm.SetTensorB(in, mistake != Mistake::Transpose);
    if (mistake == Mistake::None) mm.IterateAll(out);
    while (mistake != Mistake::None && mm.Iterate()) {
        mm.GetTensorC(out);
    }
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
