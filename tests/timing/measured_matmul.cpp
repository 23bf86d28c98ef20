// The vendor's published tuning steps for a half product of 8192 x 8192 matrices, with B stored transposed.
#define ASCENDC_CUBE_ONLY
#include "lib/matmul_intf.h"

using namespace AscendC;

using Plain = MatmulType<TPosition::GM, CubeFormat::ND, half>;
using Transposed = MatmulType<TPosition::GM, CubeFormat::ND, half, true>;

template <const auto& kConfig>
__aicore__ void Multiply(GM_ADDR a, GM_ADDR b, GM_ADDR c, const TCubeTiling& tiling, int32_t blocksDown)
{
    TPipe pipe;
    Matmul<Plain, Transposed, Plain, Plain, kConfig> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    GlobalTensor<half> aGm, bGm, cGm;
    aGm.SetGlobalBuffer((__gm__ half*)a);
    bGm.SetGlobalBuffer((__gm__ half*)b);
    cGm.SetGlobalBuffer((__gm__ half*)c);
    const int32_t column = GetBlockIdx() / blocksDown * tiling.singleCoreN;
    for (int32_t row = GetBlockIdx() % blocksDown * tiling.singleCoreM; row < tiling.M;
         row += blocksDown * tiling.singleCoreM) {
        mm.SetTail(tiling.singleCoreM, min(tiling.singleCoreN, tiling.N - column));
        mm.SetTensorA(aGm[row * tiling.Ka]);
        mm.SetTensorB(bGm[column * tiling.Kb], true);
        mm.IterateAll(cGm[row * tiling.N + column]);
    }
}

extern "C" __global__ __aicore__ void norm(GM_ADDR a, GM_ADDR b, GM_ADDR c, TCubeTiling tiling, int32_t blocksDown)
{
    Multiply<CFG_NORM>(a, b, c, tiling, blocksDown);
}

extern "C" __global__ __aicore__ void mdl(GM_ADDR a, GM_ADDR b, GM_ADDR c, TCubeTiling tiling, int32_t blocksDown)
{
    Multiply<CFG_MDL>(a, b, c, tiling, blocksDown);
}

constexpr MatmulApiStaticTiling Constants(bool unitFlag)
{
    MatmulApiStaticTiling tiling;
    tiling.cfg = CFG_MDL;
    tiling.cfg.enUnitFlag = unitFlag;
    tiling.baseM = 128;
    tiling.baseN = 256;
    tiling.baseK = 64;
    return tiling;
}
constexpr MatmulApiStaticTiling kConstant = Constants(false), kUnitFlag = Constants(true);

extern "C" __global__ __aicore__ void constant(GM_ADDR a, GM_ADDR b, GM_ADDR c, TCubeTiling tiling, int32_t blocksDown)
{
    Multiply<kConstant>(a, b, c, tiling, blocksDown);
}

extern "C" __global__ __aicore__ void unit_flag(GM_ADDR a, GM_ADDR b, GM_ADDR c, TCubeTiling tiling, int32_t blocksDown)
{
    Multiply<kUnitFlag>(a, b, c, tiling, blocksDown);
}
