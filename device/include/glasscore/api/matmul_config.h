// The template arguments of a Matmul: its matrices' types, its configuration and its constant tiling.
#pragma once

#include "glasscore/abi/matmul.h"
#include "glasscore/api/tensor.h"

// These names are known both globally and in AscendC.
namespace glasscore::matmul_names {

using glasscore::BatchMode;
using glasscore::BatchOutMode;
using glasscore::CubeFormat;
using glasscore::IterateMode;
using glasscore::IterateOrder;
using glasscore::LayoutMode;
using glasscore::MatmulApiStaticTiling;
using glasscore::MatmulConfig;
using glasscore::ScheduleType;

using glasscore::ITERATE_MODE_ALL;
using glasscore::ITERATE_MODE_BATCH;
using glasscore::ITERATE_MODE_DEFAULT;
using glasscore::ITERATE_MODE_N_BATCH;
using glasscore::ITERATE_MODE_NORMAL;

constexpr MatmulConfig GetNormalConfig(bool intrinsicsLimit = false, bool batchLoop = false, bool isVecND2NZ = false,
                                       BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1, bool isMsgReuse = true,
                                       IterateOrder iterateOrder = IterateOrder::UNDEF,
                                       ScheduleType scheduleType = ScheduleType::INNER_PRODUCT, bool enUnitFlag = true,
                                       bool enableMixDualMaster = false,
                                       BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH)
{
    MatmulConfig config;
    config.doNorm = true;
    config.intrinsicsCheck = intrinsicsLimit;
    config.isNBatch = batchLoop;
    config.enVecND2NZ = isVecND2NZ;
    config.batchMode = bmmMode;
    config.enableReuse = isMsgReuse;
    config.iterateOrder = iterateOrder;
    config.scheduleType = scheduleType;
    config.enUnitFlag = enUnitFlag;
    config.enableMixDualMaster = enableMixDualMaster;
    config.bmmOutMode = bmmOutMode;
    return config;
}

constexpr MatmulConfig GetMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false, uint32_t doMTE2Preload = 0,
                                    bool isVecND2NZ = false, bool isPerTensor = false, bool hasAntiQuantOffset = false,
                                    bool enUnitFlag = false, bool isMsgReuse = true, bool enableUBReuse = true,
                                    bool enableL1CacheUB = false, bool enableMixDualMaster = false,
                                    bool enableKdimReorderLoad = false)
{
    MatmulConfig config = GetNormalConfig(intrinsicsLimit, batchLoop, isVecND2NZ);
    config.doNorm = false;
    config.doMultiDataLoad = true;
    config.doMTE2Preload = doMTE2Preload;
    config.isPerTensor = isPerTensor;
    config.hasAntiQuantOffset = hasAntiQuantOffset;
    config.enUnitFlag = enUnitFlag;
    config.enableReuse = isMsgReuse;
    config.enableUBReuse = enableUBReuse;
    config.enableL1CacheUB = enableL1CacheUB;
    config.enableMixDualMaster = enableMixDualMaster;
    config.enableKdimReorderLoad = enableKdimReorderLoad;
    return config;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                           uint32_t doMTE2Preload = 0, bool isVecND2NZ = false,
                                           bool isPerTensor = false, bool hasAntiQuantOffset = false)
{
    MatmulConfig config =
        GetMDLConfig(intrinsicsLimit, batchLoop, doMTE2Preload, isVecND2NZ, isPerTensor, hasAntiQuantOffset);
    config.doMultiDataLoad = false;
    config.doSpecialMDL = true;
    return config;
}

constexpr MatmulConfig GetIBShareNormConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                            bool isVecND2NZ = false, BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1,
                                            bool isDoubleCache = false, bool enUnitFlag = true)
{
    MatmulConfig config = GetNormalConfig(intrinsicsLimit, batchLoop, isVecND2NZ, bmmMode);
    config.doNorm = false;
    config.doIBShareNorm = true;
    config.enableDoubleCache = isDoubleCache;
    config.enUnitFlag = enUnitFlag;
    return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t basicM, uint32_t basicN, uint32_t basicK, bool intrinsicsLimit = false,
                                      bool batchLoop = false, BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1)
{
    MatmulConfig config = GetNormalConfig(intrinsicsLimit, batchLoop, false, bmmMode);
    config.doNorm = false;
    config.doBasicBlock = true;
    config.basicM = basicM;
    config.basicN = basicN;
    config.basicK = basicK;
    return config;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(0, 0, 0);  // The tiling gives the sizes

enum class MatmulConfigMode : uint8_t { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };

struct MatmulShapeParams {
    uint32_t singleCoreM = 0, singleCoreN = 0, singleCoreK = 0;
    uint32_t basicM = 0, basicN = 0, basicK = 0;

    constexpr void ApplyTo(MatmulConfig& config) const
    {
        config.singleCoreM = singleCoreM;
        config.singleCoreN = singleCoreN;
        config.singleCoreK = singleCoreK;
        config.basicM = basicM;
        config.basicN = basicN;
        config.basicK = basicK;
    }
};

struct MatmulQuantParams {
    bool isPerTensor = false;
    bool hasAntiQuantOffset = false;

    constexpr void ApplyTo(MatmulConfig& config) const
    {
        config.isPerTensor = isPerTensor;
        config.hasAntiQuantOffset = hasAntiQuantOffset;
    }
};

struct MatmulBatchParams {
    bool isNBatch = false;
    BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1;
    bool isBiasBatch = true;
    BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;

    constexpr void ApplyTo(MatmulConfig& config) const
    {
        config.isNBatch = isNBatch;
        config.batchMode = batchMode;
        config.isBiasBatch = isBiasBatch;
        config.bmmOutMode = bmmOutMode;
    }
};

struct MatmulFuncParams {
    bool intrinsicsLimit = false;
    bool enVecND2NZ = false;
    bool enableDoubleCache = false;
    bool enableL1CacheUB = false;
    uint32_t doMTE2Preload = 0;
    IterateOrder iterateOrder = IterateOrder::UNDEF;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    bool enableReuse = true;
    bool enableUBReuse = true;
    bool isPartialOutput = false;
    bool isA2B2Shared = false;
    bool isEnableChannelSplit = false;
    bool enableKdimReorderLoad = false;
    bool enableL1BankConflictOptimise = false;

    constexpr void ApplyTo(MatmulConfig& config) const
    {
        config.intrinsicsCheck = intrinsicsLimit;
        config.enVecND2NZ = enVecND2NZ;
        config.enableDoubleCache = enableDoubleCache;
        config.enableL1CacheUB = enableL1CacheUB;
        config.doMTE2Preload = doMTE2Preload;
        config.iterateOrder = iterateOrder;
        config.scheduleType = scheduleType;
        config.enableReuse = enableReuse;
        config.enableUBReuse = enableUBReuse;
        config.isPartialOutput = isPartialOutput;
        config.isA2B2Shared = isA2B2Shared;
        config.isEnableChannelSplit = isEnableChannelSplit;
        config.enableKdimReorderLoad = enableKdimReorderLoad;
        config.enableL1BankConflictOptimise = enableL1BankConflictOptimise;
    }
};

template <MatmulConfigMode configMode, typename... ArgTypes>
constexpr MatmulConfig GetMMConfig(ArgTypes&&... args)
{
    constexpr MatmulConfig kTemplates[] = {CFG_NORM, CFG_MDL, GetSpecialMDLConfig(), CFG_IBSHARE_NORM};
    MatmulConfig config = kTemplates[static_cast<size_t>(configMode)];
    (args.ApplyTo(config), ...);
    return config;
}

}  // namespace glasscore::matmul_names

using namespace glasscore::matmul_names;

namespace AscendC {

using namespace glasscore::matmul_names;
using glasscore::DataCopyOutParams;

template <TPosition POSITION, CubeFormat FORMAT, typename TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false, TPosition SRCPOS = TPosition::GM>
struct MatmulType {
    static constexpr TPosition pos = POSITION;
    static constexpr CubeFormat format = FORMAT;
    using T = TYPE;
    static constexpr bool isTrans = ISTRANS;
    static constexpr LayoutMode layout = LAYOUT;
    static constexpr bool ibShare = IBSHARE;
    static constexpr TPosition srcPos = SRCPOS;
};

// L1 gets whole rows of tiles along K where they fit, and two of each where those do.
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& mmCFG, int32_t l1Size = GLASSCORE_L1_BYTES)
{
    MatmulApiStaticTiling tiling;
    tiling.cfg = mmCFG;
    const auto given = [](uint32_t size) { return size != 0 ? static_cast<int32_t>(size) : -1; };
    tiling.singleCoreM = given(mmCFG.singleCoreM);
    tiling.singleCoreN = given(mmCFG.singleCoreN);
    tiling.singleCoreK = given(mmCFG.singleCoreK);
    if (mmCFG.basicM == 0 || mmCFG.basicN == 0 || mmCFG.basicK == 0) return tiling;

    tiling.baseM = given(mmCFG.basicM);
    tiling.baseN = given(mmCFG.basicN);
    tiling.baseK = given(mmCFG.basicK);
    const int64_t m = tiling.baseM, n = tiling.baseN, k = tiling.baseK;
    const int64_t aBytes = m * k * glasscore::kBitsOf<typename A_TYPE::T> / 8;
    const int64_t bBytes = n * k * glasscore::kBitsOf<typename B_TYPE::T> / 8;
    const int64_t biasAndScaleBytes = n * (sizeof(float) + sizeof(uint64_t));
    const int64_t pairs = (l1Size - biasAndScaleBytes) / (aBytes + bBytes);
    const int64_t tilesDeep = tiling.singleCoreK > 0 ? (tiling.singleCoreK + k - 1) / k : pairs + 1;
    const int64_t stepK = tilesDeep <= pairs ? tilesDeep : pairs >= 2 ? pairs / 2 : 1;
    tiling.stepM = tiling.stepN = 1;
    tiling.stepKa = tiling.stepKb = static_cast<int32_t>(stepK);
    tiling.depthA1 = tiling.depthB1 = static_cast<int32_t>(2 * stepK <= pairs ? 2 * stepK : stepK);
    tiling.dbL0A = 2 * aBytes <= GLASSCORE_L0A_BYTES ? 2 : 1;
    tiling.dbL0B = 2 * bBytes <= GLASSCORE_L0B_BYTES ? 2 : 1;
    tiling.dbL0C = 2 * m * n * static_cast<int64_t>(sizeof(float)) <= GLASSCORE_L0C_BYTES ? 2 : 1;
    return tiling;
}

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

template <auto DataCopyOut = nullptr, auto CopyA1 = nullptr, auto CopyB1 = nullptr>
struct MatmulCallBackFunc {
    static constexpr auto DataCopyOutPtr = DataCopyOut;
    static constexpr auto CopyA1Ptr = CopyA1;
    static constexpr auto CopyB1Ptr = CopyB1;
};

namespace Impl::Detail {

template <const auto&, typename...>
struct MatmulPolicy {
    static constexpr auto kTiles = glasscore::MatmulTiles::All;
};
template <const auto&, typename...>
struct TrianUpperMatmulPolicy {
    static constexpr auto kTiles = glasscore::MatmulTiles::Upper;
};
template <const auto&, typename...>
struct TrianLowerMatmulPolicy {
    static constexpr auto kTiles = glasscore::MatmulTiles::Lower;
};

}  // namespace Impl::Detail
}  // namespace AscendC

#define MATMUL_POLICY_DEFAULT_OF(DEFAULT) \
    template <const auto&, typename...>   \
    class MATMUL_POLICY = AscendC::Impl::Detail::DEFAULT
