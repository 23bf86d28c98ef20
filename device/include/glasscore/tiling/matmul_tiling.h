// The host classes that tile a matrix product. They only collect a request: the runtime chooses.
#pragma once

#include "glasscore/tiling/matmul_request.h"
#include "register/tilingdata_base.h"

namespace optiling {

#define GLASSCORE_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name);
BEGIN_TILING_DATA_DEF(TCubeTiling)
GLASSCORE_CUBE_TILING_FIELDS(GLASSCORE_FIELD)
END_TILING_DATA_DEF;
#undef GLASSCORE_FIELD

}  // namespace optiling

namespace matmul_tiling {

struct MatmulConfigParams {
    MatmulConfigParams(int32_t mmConfigTypeIn = 1, bool enableL1CacheUBIn = false,
                       ScheduleType scheduleTypeIn = ScheduleType::INNER_PRODUCT,
                       MatrixTraverse traverseIn = MatrixTraverse::NOSET, bool enVecND2NZIn = false)
        : mmConfigType(mmConfigTypeIn),
          enableL1CacheUB(enableL1CacheUBIn),
          scheduleType(scheduleTypeIn),
          traverse(traverseIn),
          enVecND2NZ(enVecND2NZIn)
    {
    }

    int32_t mmConfigType;
    bool enableL1CacheUB;
    ScheduleType scheduleType;
    MatrixTraverse traverse;
    bool enVecND2NZ;
};

class MatmulApiTilingBase {
public:
    // With no platform, the chip is an Atlas A2.
    MatmulApiTilingBase()
        : MatmulApiTilingBase(platform_ascendc::PlatformAscendC(glasscore::FindPlatform("ascend910b")))
    {
    }
    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform)
        : MatmulApiTilingBase(Describe(platform))
    {
    }
    explicit MatmulApiTilingBase(const PlatformInfo& platform) : request_()
    {
        request_.chip = platform;
        request_.a.type = request_.b.type = DataType::DT_FLOAT16;
    }
    virtual ~MatmulApiTilingBase() = default;

    int32_t SetAType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false)
    {
        return Set(request_.a, {pos, type, dataType, isTrans});
    }
    int32_t SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false)
    {
        return Set(request_.b, {pos, type, dataType, isTrans});
    }
    int32_t SetCType(TPosition pos, CubeFormat type, DataType dataType)
    {
        return Set(request_.c, {pos, type, dataType, false});
    }
    int32_t SetBiasType(TPosition pos, CubeFormat type, DataType dataType)
    {
        return Set(request_.bias, {pos, type, dataType, false});
    }
    int32_t SetScaleAType(TPosition, CubeFormat, bool = false) { return Set(request_.microscaled, true); }
    int32_t SetScaleBType(TPosition, CubeFormat, bool = true) { return Set(request_.microscaled, true); }
    int32_t SetMadType(MatrixMadType madType) { return Set(request_.microscaled, madType == MatrixMadType::MXMODE); }
    int32_t SetDequantType(DequantType type) { return Set(request_.scalesByColumn, type == DequantType::TENSOR); }
    int32_t EnableBias(bool isBiasIn = false) { return Set(request_.hasBias, isBiasIn); }
    int32_t SetBias(bool isBiasIn = false) { return EnableBias(isBiasIn); }
    int32_t SetSparse(bool isSparseIn = false) { return Set(request_.sparse, isSparseIn); }

    int32_t SetShape(int32_t m, int32_t n, int32_t k) { return Set(request_.shape, {m, n, k}); }
    int32_t SetOrgShape(int32_t orgM, int32_t orgN, int32_t orgK) { return SetOrgShape(orgM, orgN, orgK, orgK); }
    int32_t SetOrgShape(int32_t orgM, int32_t orgN, int32_t orgKa, int32_t orgKb)
    {
        request_.originalKb = orgKb;
        return Set(request_.original, {orgM, orgN, orgKa});
    }
    int32_t SetSingleShape(int32_t singleM = -1, int32_t singleN = -1, int32_t singleK = -1)
    {
        return Set(request_.single, {singleM, singleN, singleK});
    }
    int32_t SetFixSplit(int32_t baseM = -1, int32_t baseN = -1, int32_t baseK = -1)
    {
        return Set(request_.base, {baseM, baseN, baseK});
    }
    int32_t SetTraverse(MatrixTraverse traverse) { return Set(request_.traverse, traverse); }
    int32_t SetBufferSpace(int32_t l1Size = -1, int32_t l0CSize = -1, int32_t ubSize = -1, int32_t btSize = -1)
    {
        request_.l1Bytes = l1Size;
        request_.l0cBytes = l0CSize;
        request_.ubBytes = ubSize;
        return Set(request_.biasTableBytes, btSize);
    }

    int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
    {
        return Set(request_.aLayout, {b, s, n, g, d});
    }
    int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
    {
        return Set(request_.bLayout, {b, s, n, g, d});
    }
    int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
    {
        return Set(request_.cLayout, {b, s, n, g, d});
    }
    int32_t SetBatchNum(int32_t batch) { return Set(request_.batches, batch); }
    int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k)
    {
        const int32_t batches = batchA > batchB ? batchA : batchB;
        SetALayout(batchA, m, 1, 1, k);
        SetBLayout(batchB, n, 1, 1, k);
        SetCLayout(batches, m, 1, 1, n);
        return SetBatchNum(batches);
    }

    // Every tiling that is chosen suits both the Norm and the MDL template.
    void SetMatmulConfigParams(const MatmulConfigParams& configParams)
    {
        if (configParams.traverse != MatrixTraverse::NOSET) SetTraverse(configParams.traverse);
    }
    void SetMatmulConfigParams(int32_t mmConfigType = 1, bool enableL1CacheUB = false,
                               ScheduleType scheduleType = ScheduleType::INNER_PRODUCT,
                               MatrixTraverse traverse = MatrixTraverse::NOSET, bool enVecND2NZ = false)
    {
        SetMatmulConfigParams(MatmulConfigParams(mmConfigType, enableL1CacheUB, scheduleType, traverse, enVecND2NZ));
    }

    // The manual says that these two have no effect.
    int32_t SetSplitRange(int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1)
    {
        return 0;
    }
    int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }

    int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling, const char* file = __builtin_FILE(),
                      uint32_t line = __builtin_LINE())
    {
        if (!glasscore::ChooseMatmulTiling(request_, chosen_, file, line)) return -1;
        tiling = chosen_;
        return 0;
    }
    int64_t GetTiling(optiling::TCubeTiling& tiling, const char* file = __builtin_FILE(),
                      uint32_t line = __builtin_LINE())
    {
        if (GetTiling(chosen_, file, line) != 0) return -1;
#define GLASSCORE_FIELD(name) tiling.set_##name(chosen_.name);
        GLASSCORE_CUBE_TILING_FIELDS(GLASSCORE_FIELD)
#undef GLASSCORE_FIELD
        return 0;
    }

    int32_t GetBaseM() const { return chosen_.baseM; }
    int32_t GetBaseN() const { return chosen_.baseN; }
    int32_t GetBaseK() const { return chosen_.baseK; }
    bool EnableL1BankConflictOptimise() const { return false; }  // An Ascend 950 feature

protected:
    template <typename T>
    static int32_t Set(T& field, const T& value)
    {
        field = value;
        return 0;
    }

    int32_t CountCores(int32_t& dim, int32_t& mDim, int32_t& nDim) const
    {
        if (chosen_.usedCoreNum == 0) return -1;
        dim = chosen_.usedCoreNum;
        mDim = ((request_.shape.m > 0 ? request_.shape.m : chosen_.M) - 1) / chosen_.singleCoreM + 1;
        nDim = ((request_.shape.n > 0 ? request_.shape.n : chosen_.N) - 1) / chosen_.singleCoreN + 1;
        return 0;
    }

    glasscore::MatmulRequest request_;
    AscendC::tiling::TCubeTiling chosen_;

private:
    static PlatformInfo Describe(const platform_ascendc::PlatformAscendC& platform)
    {
        using platform_ascendc::CoreMemType;
        PlatformInfo chip{};
        chip.socVersion = platform.GetSocVersion();
        platform.GetCoreMemSize(CoreMemType::L1, chip.l1Size);
        platform.GetCoreMemSize(CoreMemType::L0_C, chip.l0CSize);
        platform.GetCoreMemSize(CoreMemType::UB, chip.ubSize);
        platform.GetCoreMemSize(CoreMemType::L0_A, chip.l0ASize);
        platform.GetCoreMemSize(CoreMemType::L0_B, chip.l0BSize);
        return chip;
    }
};

class MatmulApiTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t SetDim(int32_t dim) { return dim > 0 ? Set(request_.cores, dim) : -1; }
    int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1,
                           int32_t minN = -1, int32_t minK = -1)
    {
        request_.mostSingle = {maxM, maxN, maxK};
        return Set(request_.leastSingle, {minM, minN, minK});
    }
    int32_t SetAlignSplit(int32_t alignM, int32_t alignN, int32_t alignK)
    {
        return Set(request_.singleAlignment, {alignM, alignN, alignK});
    }
    void EnableMultiCoreSplitK(bool flag) { request_.splitsK = flag; }
    void SetSplitK(bool flag) { EnableMultiCoreSplitK(flag); }

    int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim) const { return CountCores(dim, mDim, nDim); }
    int32_t GetSingleShape(int32_t& shapeM, int32_t& shapeN, int32_t& shapeK) const
    {
        shapeM = chosen_.singleCoreM;
        shapeN = chosen_.singleCoreN;
        shapeK = chosen_.singleCoreK;
        return chosen_.usedCoreNum != 0 ? 0 : -1;
    }
};

class BatchMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim, int32_t& batchCoreM, int32_t& batchCoreN) const
    {
        batchCoreM = batchCoreN = 1;
        return CountCores(dim, mDim, nDim);
    }
};

}  // namespace matmul_tiling

// The memory that a tiling uses. The three kinds of tiling object record it alike.
#define GLASSCORE_TMP_BUF_SIZE(Kind)                                                                                \
    inline int32_t Kind##GetTmpBufSize(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& bufSize) \
    {                                                                                                               \
        bufSize.ubSize = tiling.get_shareUbSize();                                                                  \
        bufSize.l1Size = tiling.get_shareL1Size();                                                                  \
        bufSize.l0cSize = tiling.get_shareL0CSize();                                                                \
        return 0;                                                                                                   \
    }                                                                                                               \
    inline int32_t Kind##GetTmpBufSizeV2(const AscendC::tiling::TCubeTiling& tiling,                                \
                                         matmul_tiling::SysTilingTempBufSize& bufSize)                              \
    {                                                                                                               \
        bufSize.ubSize = tiling.shareUbSize;                                                                        \
        bufSize.l1Size = tiling.shareL1Size;                                                                        \
        bufSize.l0cSize = tiling.shareL0CSize;                                                                      \
        return 0;                                                                                                   \
    }
GLASSCORE_TMP_BUF_SIZE(Matmul)
GLASSCORE_TMP_BUF_SIZE(MultiCoreMatmul)
GLASSCORE_TMP_BUF_SIZE(BatchMatmul)
#undef GLASSCORE_TMP_BUF_SIZE
