// The Matmul API. A kernel's object is a handle: the runtime keeps what it has been told.
#pragma once

#include "glasscore/abi/transfer.h"
#include "glasscore/tiling/cube_tiling.h"

namespace glasscore {

enum class CubeFormat : uint8_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class LayoutMode : uint8_t { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode : uint8_t { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum class BatchOutMode : uint8_t { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder : uint8_t { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType : uint8_t { INNER_PRODUCT, OUTER_PRODUCT };
enum IterateMode : uint8_t {
    ITERATE_MODE_NORMAL = 1,
    ITERATE_MODE_ALL = 2,
    ITERATE_MODE_BATCH = 4,
    ITERATE_MODE_N_BATCH = 8,
    ITERATE_MODE_DEFAULT = 15
};

// In the manual's order, since kernels fill it with braces.
struct MatmulConfig {
    bool doNorm = false;
    bool doBasicBlock = false;
    bool doMultiDataLoad = false;
    uint32_t basicM = 0, basicN = 0, basicK = 0;
    bool intrinsicsCheck = false;
    bool isNBatch = false;
    bool enVecND2NZ = false;
    bool doSpecialBasicBlock = false;
    uint32_t doMTE2Preload = 0;
    uint32_t singleCoreM = 0, singleCoreN = 0, singleCoreK = 0;
    uint32_t stepM = 0, stepN = 0, baseMN = 0, singleCoreMN = 0;
    bool enUnitFlag = true;
    bool isPerTensor = false;
    bool hasAntiQuantOffset = false;
    bool doIBShareNorm = false;
    bool doSpecialMDL = false;
    bool enableInit = true;
    BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1;
    bool enableEnd = true;
    bool enableGetTensorC = true;
    bool enableSetOrgShape = true;
    bool enableSetBias = true;
    bool enableSetTail = true;
    bool enableQuantVector = true;
    bool enableSetDefineData = true;
    uint8_t iterateMode = ITERATE_MODE_DEFAULT;
    bool enableReuse = true;
    bool enableUBReuse = true;
    bool enableL1CacheUB = false;
    bool intraBlockPartSum = false;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    bool enableDoubleCache = false;
    bool isBiasBatch = true;
    bool enableStaticPadZeros = false;
    bool isPartialOutput = false;
    bool enableMixDualMaster = false;
    bool isA2B2Shared = false;
    bool isEnableChannelSplit = false;
    bool enableKdimReorderLoad = false;
    bool isCO1Shared = false;
    uint32_t sharedCO1BufferSize = 0;
    BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;
    bool enableL1BankConflictOptimise = false;
    bool enableRelu = false;
};

// A field of -1 is left to the tiling that the kernel passes at run time.
struct MatmulApiStaticTiling {
#define GLASSCORE_FIELD(name) int32_t name = -1;
    GLASSCORE_CUBE_TILING_FIELDS(GLASSCORE_FIELD)
#undef GLASSCORE_FIELD
    MatmulConfig cfg;
};

struct DataCopyOutParams {
    uint16_t cBurstNum = 0;
    uint16_t burstLen = 0;
    uint16_t srcStride = 0;
    uint32_t dstStride = 0;
    uint16_t oriNSize = 0;
    bool enUnitFlag = false;
    uint64_t quantScalar = 0;
    uint64_t cbufWorkspaceAddr = 0;
};

// What a MatmulType says.
struct MatrixType {
    Position position;
    CubeFormat format;
    DType type;
    bool mayTranspose;
    LayoutMode layout;
    bool sharedInBlock;
};

struct MatmulCallbacks {
    using CopyIn = void (*)(Local dst, const void* gm, int row, int column, int rows, int columns, uint64_t info,
                            uint64_t data);
    using CopyOut = void (*)(const void* gm, Local src, const void* params, uint64_t info, uint64_t data);

    CopyOut copyOut;
    CopyIn copyA;
    CopyIn copyB;
};

enum class MatmulTiles : uint8_t { All, Upper, Lower };

// All that a Matmul's template arguments say.
struct MatmulTraits {
    MatrixType a, b, c, bias;
    MatmulApiStaticTiling constants;
    MatmulCallbacks callbacks;
    MatmulTiles tiles;
    bool served;  // A vector core calls it, and the block's cube core does the work
};

struct MatmulHandle {
    const MatmulTraits* traits;
    uint32_t id = 0;
};

enum class MatmulInput : uint8_t { A, B, Bias, Scales };

struct MatmulOutput {
    Endpoint destination;
    uint8_t atomic;
    bool sequential;
    bool sync;
};

struct MatmulBatches {
    uint32_t a, b;  // Both 0: as SetBatchNum said
    uint32_t strideA, strideB;
    bool partialSum;
};

namespace rt {

// REGIST_MATMUL_OBJ: a call for each object, then OpenMatmuls. On a cube core that has vector cores to serve, that
// returns true when they have all called CloseMatmuls. `tiling` may be null.
GLASSCORE_EXPORT void RegisterMatmul(MatmulHandle& handle, const AscendC::tiling::TCubeTiling* tiling, Site site);
GLASSCORE_EXPORT bool OpenMatmuls(uint8_t* workspace, bool needsWorkspace, Site site);
GLASSCORE_EXPORT void CloseMatmuls(Site site);

GLASSCORE_EXPORT void InitMatmul(MatmulHandle& handle, const AscendC::tiling::TCubeTiling* tiling, Site site);
GLASSCORE_EXPORT void EndMatmul(MatmulHandle& handle, Site site);

GLASSCORE_EXPORT void SetMatmulInput(MatmulHandle& handle, MatmulInput which, const Endpoint& data, bool transposed,
                                     Site site);
GLASSCORE_EXPORT void SetMatmulScalarA(MatmulHandle& handle, uint64_t bits, Site site);
GLASSCORE_EXPORT void ClearMatmulBias(MatmulHandle& handle, Site site);
GLASSCORE_EXPORT void SetMatmulScale(MatmulHandle& handle, uint64_t scale, Site site);
GLASSCORE_EXPORT void SetMatmulOriginal(MatmulHandle& handle, int32_t m, int32_t n, int32_t ka, int32_t kb, int32_t kc,
                                        Site site);
// A size of -1 stays as it is.
GLASSCORE_EXPORT void SetMatmulShape(MatmulHandle& handle, int32_t m, int32_t n, int32_t k, Site site);
GLASSCORE_EXPORT void SetMatmulBatches(MatmulHandle& handle, int32_t a, int32_t b, Site site);
// In GM for results that wait to be fetched; in UB for a chip with no Fixpipe.
GLASSCORE_EXPORT void SetMatmulWorkspace(MatmulHandle& handle, const Endpoint& workspace, Site site);
GLASSCORE_EXPORT void SetMatmulHf32(MatmulHandle& handle, bool on, bool tiesAway, Site site);
GLASSCORE_EXPORT void SetMatmulUserInfo(MatmulHandle& handle, uint64_t info, Site site);
GLASSCORE_EXPORT void SetMatmulUserData(MatmulHandle& handle, uint64_t data, Site site);

// `accumulator` is null, or the kernel's own tensor in L0C.
GLASSCORE_EXPORT bool IterateMatmul(MatmulHandle& handle, bool sync, bool partialSum, const Local* accumulator,
                                    Site site);
// `copy` is null, or a tensor in UB that gets the tile too.
GLASSCORE_EXPORT void GetMatmulTile(MatmulHandle& handle, const MatmulOutput& output, const Local* copy, Site site);
GLASSCORE_EXPORT Global FindMatmulTile(MatmulHandle& handle, Site site);
GLASSCORE_EXPORT void WaitMatmulTile(MatmulHandle& handle, Site site);

// With `waited`, a later WaitMatmul waits for an asynchronous call. A `fake` call computes nothing.
GLASSCORE_EXPORT void IterateMatmulAll(MatmulHandle& handle, const MatmulOutput& output, bool waited, bool fake,
                                       Site site);
GLASSCORE_EXPORT void IterateMatmulBatch(MatmulHandle& handle, const MatmulOutput& output, const MatmulBatches& batches,
                                         bool waited, Site site);
GLASSCORE_EXPORT void IterateMatmulBatches(MatmulHandle& handle, uint32_t rounds, const MatmulBatches& batches,
                                           bool sync, bool waited, Site site);
// The results of the next round of IterateMatmulBatches. `copy` is as above.
GLASSCORE_EXPORT Global GetMatmulBatch(MatmulHandle& handle, const Local* copy, Site site);
GLASSCORE_EXPORT void WaitMatmul(MatmulHandle& handle, const char* api, Site site);

}  // namespace rt
}  // namespace glasscore
