// Sums and extremes over pairs, blocks, repeats and whole tensors.
#pragma once

#include "glasscore/abi/vector.h"

namespace glasscore {

enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

// The lanes that give one result.
enum class ReduceGroup : uint8_t { Pair, Block, Repeat };

struct GroupReduce {
    ReduceGroup group;
    ReduceType type;
    int64_t dstRepStride;  // In units of one repeat's results
    int64_t srcBlkStride;
    int64_t srcRepStride;
    ReduceOrder order = ReduceOrder::ORDER_ONLY_VALUE;  // Only an extreme of a repeat has an index
};

// The bits of a half or a float, and of the position where it stood.
struct IndexedBits {
    uint32_t value;
    uint32_t index;
};

namespace rt {

GLASSCORE_EXPORT void ReduceGroups(const VectorCall& call, Local dst, Local src, const GroupReduce& how);
GLASSCORE_EXPORT void ReduceTensor(const VectorCall& call, ReduceType type, Local dst, Local src, Local work,
                                   int64_t srcRepStride, bool withIndex);

// Sums every repeat into the accumulator register, in turn.
GLASSCORE_EXPORT void Accumulate(const VectorCall& call, const VectorOperand& src);

// The registers that reductions leave their results in. DType::Other takes the bits of whichever type they hold.
GLASSCORE_EXPORT uint32_t AccumulatedSum(DType type, Site site);
GLASSCORE_EXPORT IndexedBits LastExtreme(DType type, Site site);

}  // namespace rt
}  // namespace glasscore
