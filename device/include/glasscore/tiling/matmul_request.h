// What a Matmul tiling object has been told, and the runtime's answer.
#pragma once

#include "glasscore/tiling/cube_tiling.h"
#include "tiling/platform/platform_ascendc.h"

namespace matmul_tiling {

enum class TPosition : int32_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    MAX
};

enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };

// Numbered as ge::DataType, which tiling code casts to it.
enum class DataType : int32_t {
    DT_FLOAT = 0,
    DT_FLOAT16 = 1,
    DT_INT8 = 2,
    DT_INT32 = 3,
    DT_UINT8 = 4,
    DT_INT16 = 6,
    DT_UINT16 = 7,
    DT_UINT32 = 8,
    DT_INT64 = 9,
    DT_UINT64 = 10,
    DT_DOUBLE = 11,
    DT_BOOL = 12,
    DT_BF16 = 27,
    DT_UNDEFINED = 28,
    DT_INT4 = 29,
    DT_BFLOAT16 = 33,
    DT_HIFLOAT8 = 34,
    DT_FLOAT8_E5M2 = 35,
    DT_FLOAT8_E4M3FN = 36,
    DT_FLOAT8_E8M0 = 37,
    DT_FLOAT4_E2M1 = 40,
    DT_FLOAT4_E1M2 = 41,
    DT_MAX
};

enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct PlatformInfo {
    platform_ascendc::SocVersion socVersion;
    uint64_t l1Size;
    uint64_t l0CSize;
    uint64_t ubSize;
    uint64_t l0ASize;
    uint64_t l0BSize;
};

struct SysTilingTempBufSize {
    int32_t ubSize = 0;
    int32_t l1Size = 0;
    int32_t l0cSize = 0;
};

}  // namespace matmul_tiling

namespace glasscore {

// Sizes of 0 or less are "not given" throughout.
struct MatmulRequest {
    struct Matrix {
        matmul_tiling::TPosition position;
        matmul_tiling::CubeFormat format;
        matmul_tiling::DataType type;
        bool transposed;
    };
    struct Shape {
        int32_t m, n, k;
    };
    struct Layout {
        int32_t b, s, n, g, d;
    };

    matmul_tiling::PlatformInfo chip;
    Matrix a, b, c, bias;
    bool hasBias;
    bool scalesByColumn;
    bool splitsK;
    bool sparse;
    bool microscaled;
    int32_t cores;
    Shape shape, original;
    int32_t originalKb;
    Shape single, leastSingle, mostSingle, singleAlignment;
    Shape base;
    int32_t l1Bytes, l0cBytes, ubBytes, biasTableBytes;
    matmul_tiling::MatrixTraverse traverse;
    Layout aLayout, bLayout, cLayout;
    int32_t batches;
};

// False, with a warning at the given line that says why, if no tiling meets the request.
__attribute__((visibility("default"))) bool ChooseMatmulTiling(const MatmulRequest& request,
                                                               AscendC::tiling::TCubeTiling& tiling, const char* file,
                                                               uint32_t line);

}  // namespace glasscore
