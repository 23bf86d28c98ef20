// The SoftMax family.
#pragma once

#include "glasscore/abi/library.h"

namespace glasscore {

struct SoftMaxShapeInfo {
    constexpr SoftMaxShapeInfo() = default;
    constexpr SoftMaxShapeInfo(Narrow<uint32_t> rows, Narrow<uint32_t> columns, Narrow<uint32_t> validRows,
                               Narrow<uint32_t> validColumns)
        : srcM(rows), srcK(columns), oriSrcM(validRows), oriSrcK(validColumns)
    {
    }

    uint32_t srcM = 0;
    uint32_t srcK = 0;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
};

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
    bool isCheckTiling = true;
    uint32_t oriSrcM = 0;
    uint32_t oriSrcK = 0;
    SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};

// All that a call says about its rows.
struct SoftmaxLayout {
    template <typename Tiling>
    constexpr SoftmaxLayout(const SoftMaxShapeInfo& given, const Tiling& tiling, bool isBasicBlock, bool isNz,
                            const SoftmaxConfig& constants = {})
        : shape(given),
          config(constants),
          tiledRows(tiling.srcM),
          tiledColumns(tiling.srcK),
          rowsAtOnce(tiling.splitM),
          basicBlock(isBasicBlock),
          nz(isNz)
    {
    }

    SoftMaxShapeInfo shape;
    SoftmaxConfig config;
    uint32_t tiledRows;
    uint32_t tiledColumns;
    uint32_t rowsAtOnce;
    bool basicBlock;
    bool nz;
};

enum class SoftmaxKind : uint8_t { Plain, Log, Simple, Flash, FlashV2 };

// A tensor that a call does not have is left with DType::Other. With inSum and inMax, a flash call is an update.
struct SoftmaxTensors {
    Local dst;
    Local src;
    Local sum = {};
    Local max = {};
    Local expMax = {};
    Local inSum = {};
    Local inMax = {};
    Local reduceMax = {};
};

namespace rt {

GLASSCORE_EXPORT void Softmax(SoftmaxKind kind, const SoftmaxTensors& tensors, const SoftmaxLayout& layout,
                              TmpBuffer tmp, Site site);
GLASSCORE_EXPORT void SoftmaxGrad(const char* api, Local dst, Local grad, Local src, bool front,
                                  const SoftmaxLayout& layout, TmpBuffer tmp, Site site);

// Rows whose maximum has the bits `from` are filled with the bits `to`.
struct SoftmaxAdjustment {
    uint32_t from;
    uint64_t to;
    bool nz;
    bool denseMaxima;
};
GLASSCORE_EXPORT bool AdjustSoftmax(Local result, Local max, const SoftMaxShapeInfo& shape,
                                    const SoftmaxAdjustment& adjustment, Site site);

}  // namespace rt
}  // namespace glasscore
