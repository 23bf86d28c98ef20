// C = A * B in half with float sums, as a cube-only kernel. Blocks take the pieces of C down its columns.
#define ASCENDC_CUBE_ONLY
#include "lib/matmul_intf.h"

using namespace AscendC;

template <typename T>
using InGm = MatmulType<TPosition::GM, CubeFormat::ND, T>;

extern "C" __global__ __aicore__ void matmul_half(GM_ADDR a, GM_ADDR b, GM_ADDR c, uint32_t side, uint32_t pieceRows,
                                                  uint32_t pieceColumns)
{
    constexpr MatmulShapeParams kTile{0, 0, 0, 128, 256, 64};
    static constexpr auto kConstants = GetMatmulApiTiling<InGm<half>, InGm<half>, InGm<float>, InGm<float>>(
        GetMMConfig<MatmulConfigMode::CONFIG_MDL>(kTile));
    TCubeTiling tiling;
    tiling.M = tiling.N = tiling.Ka = tiling.Kb = tiling.singleCoreK = side;
    TPipe pipe;
    Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, kConstants> mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);

    GlobalTensor<half> aGm, bGm;
    GlobalTensor<float> cGm;
    aGm.SetGlobalBuffer((__gm__ half*)a);
    bGm.SetGlobalBuffer((__gm__ half*)b);
    cGm.SetGlobalBuffer((__gm__ float*)c);
    const uint32_t down = Ceil(side, pieceRows);
    for (uint32_t piece = GetBlockIdx(); piece < down * Ceil(side, pieceColumns); piece += GetBlockNum()) {
        const uint32_t row = piece % down * pieceRows, column = piece / down * pieceColumns;
        mm.SetTail(min(pieceRows, side - row), min(pieceColumns, side - column));
        mm.SetTensorA(aGm[row * side]);
        mm.SetTensorB(bGm[column]);
        mm.IterateAll(cGm[row * side + column]);
    }
    mm.End();
}
