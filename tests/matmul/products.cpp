// Whole products in GM, shared among the cores, for each type, format and template.
#include "lib/matmul_intf.h"

using namespace AscendC;

struct Options {
    int32_t transposeA, transposeB;
    int32_t byTiles;  // Iterate and GetTensorC, not IterateAll
    int32_t atomic;
    int32_t scalesByColumn;
};

template <typename T>
__aicore__ GlobalTensor<T> TensorAt(GM_ADDR address)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T*)address);
    return tensor;
}

template <typename T>
constexpr int64_t kStrip = IsSameType<T, int4b_t>::value ? 64 : 32 / sizeof(T);

// Of element (row, column), in a matrix of `rows` x `columns`.
template <CubeFormat kFormat>
__aicore__ int64_t OffsetOf(int64_t row, int64_t column, int64_t rows, int64_t columns, int64_t strip)
{
    return kFormat == CubeFormat::NZ ? column * AlignUp(rows, 16) + row * strip : row * columns + column;
}

template <typename In, typename Out, typename Bias, CubeFormat kIn, CubeFormat kOut, const auto& kConfig>
__aicore__ void Multiply(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR scales, GM_ADDR c, const TCubeTiling& tiling,
                         const Options& options)
{
    TPipe pipe;
    Matmul<MatmulType<TPosition::GM, kIn, In, true>, MatmulType<TPosition::GM, kIn, In, true>,
           MatmulType<TPosition::GM, kOut, Out>, MatmulType<TPosition::GM, CubeFormat::ND, Bias>, kConfig>
        mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
    const int32_t down = Ceil(tiling.M, tiling.singleCoreM), across = Ceil(tiling.N, tiling.singleCoreN);
    const int32_t part = GetBlockIdx();
    if (part >= tiling.usedCoreNum) return;
    const int32_t row = part % down * tiling.singleCoreM, column = part / down % across * tiling.singleCoreN;
    const int32_t deep = part / down / across * tiling.singleCoreK;
#if __NPU_ARCH__ == 2002
    TBuf<> local;
    pipe.InitBuffer(local, tiling.transLength);
    mm.SetLocalWorkspace(local.Get<uint8_t>());
#endif
    mm.SetTail(min(tiling.singleCoreM, tiling.M - row), min(tiling.singleCoreN, tiling.N - column),
               min(tiling.singleCoreK, tiling.Ka - deep));
    mm.SetTensorA(TensorAt<In>(a)[options.transposeA ? OffsetOf<kIn>(deep, row, tiling.Ka, tiling.M, kStrip<In>)
                                                     : OffsetOf<kIn>(row, deep, tiling.M, tiling.Ka, kStrip<In>)],
                  options.transposeA);
    mm.SetTensorB(TensorAt<In>(b)[options.transposeB ? OffsetOf<kIn>(column, deep, tiling.N, tiling.Kb, kStrip<In>)
                                                     : OffsetOf<kIn>(deep, column, tiling.Kb, tiling.N, kStrip<In>)],
                  options.transposeB);
    if (tiling.isBias) mm.SetBias(TensorAt<Bias>(bias)[column]);
    if (scales != nullptr && options.scalesByColumn) mm.SetQuantVector(TensorAt<uint64_t>(scales)[column]);
    if (scales != nullptr && !options.scalesByColumn) mm.SetQuantScalar(TensorAt<uint64_t>(scales).GetValue(0));

    const auto result = TensorAt<Out>(c)[OffsetOf<kOut>(row, column, tiling.M, tiling.N, sizeof(Out) == 1 ? 32 : 16)];
    if (options.byTiles) {
        while (mm.Iterate()) mm.GetTensorC(result, options.atomic);
    } else {
        mm.IterateAll(result, options.atomic);
    }
    mm.End();
}

#define PRODUCT(name, In, Out, Bias, inFormat, outFormat, config)                                                   \
    extern "C" __global__ __aicore__ void name(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR scales, GM_ADDR c,       \
                                               __kfc_workspace__ GM_ADDR workspace, TCubeTiling tiling,             \
                                               Options options)                                                     \
    {                                                                                                               \
        Multiply<In, Out, Bias, CubeFormat::inFormat, CubeFormat::outFormat, config>(a, b, bias, scales, c, tiling, \
                                                                                     options);                      \
    }

constexpr MatmulConfig kLongRows = GetNormalConfig(true);

PRODUCT(half_float, half, float, float, ND, ND, CFG_NORM)
PRODUCT(half_float_mdl, half, float, float, ND, ND, CFG_MDL)
PRODUCT(half_half_nz, half, half, float, NZ, NZ, CFG_MDL)
PRODUCT(half_float_nz, half, float, float, NZ, NZ, CFG_NORM)
PRODUCT(int8_int32, int8_t, int32_t, int32_t, ND, ND, CFG_MDL)
PRODUCT(int8_int32_nz, int8_t, int32_t, int32_t, NZ, ND, CFG_NORM)
PRODUCT(int8_half, int8_t, half, int32_t, ND, ND, CFG_NORM)
#if __NPU_ARCH__ != 2002
PRODUCT(bfloat16_bfloat16, bfloat16_t, bfloat16_t, float, ND, ND, CFG_NORM)
PRODUCT(float_float, float, float, float, ND, ND, CFG_MDL)
PRODUCT(float_float_nz, float, float, float, NZ, ND, CFG_NORM)
#endif
#if __NPU_ARCH__ == 2201
PRODUCT(half_half, half, half, half, ND, ND, CFG_NORM)
PRODUCT(int4_int32, int4b_t, int32_t, int32_t, ND, ND, CFG_MDL)
PRODUCT(int8_int8, int8_t, int8_t, int32_t, ND, ND, CFG_MDL)
PRODUCT(half_int8_nz, half, int8_t, float, ND, NZ, CFG_NORM)
PRODUCT(long_rows, half, float, float, ND, ND, kLongRows)
#endif
