// The vector instructions whose result lane i depends only on lane i of their sources.
#pragma once

#include "glasscore/abi/vector.h"

namespace glasscore {

enum class VectorOp : uint8_t {
    Add,
    Sub,
    Mul,
    Div,
    Max,
    Min,
    And,
    Or,
    AddRelu,
    SubRelu,
    MulAddDst,
    FusedMulAdd,
    MulAddRelu,
    LeakyRelu,
    ShiftLeft,
    ShiftRight,
    ShiftRightRounding,
    Abs,
    Exp,
    Ln,
    Reciprocal,
    Rsqrt,
    Sqrt,
    Relu,
    Not
};

// Users know these four by their names in AscendC.
enum class RoundMode : uint8_t {
    CAST_NONE,
    CAST_RINT,
    CAST_FLOOR,
    CAST_CEIL,
    CAST_ROUND,
    CAST_TRUNC,
    CAST_ODD,
    CAST_HYBRID
};
enum class CompareMode : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SelectMode : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
enum class SaturationMode : uint8_t { FLOAT, CAST };

// A source that is a tensor or one value for every lane.
struct TensorOrScalar {
    const VectorOperand* tensor;
    uint64_t scalar;  // Its bytes, if `tensor` is null

    constexpr TensorOrScalar(const VectorOperand& operand) : tensor(&operand), scalar(0) {}
    constexpr explicit TensorOrScalar(uint64_t bytes = 0) : tensor(nullptr), scalar(bytes) {}
};

constexpr uint32_t kDeqLanes = 16;

// The layout of the DEQSCALE register, and of each entry of a table of scales.
constexpr uint32_t kDeqOffsetShift = 37;
constexpr uint32_t kDeqSignedShift = 46;
constexpr uint64_t PackDeqScale(float scale, int16_t offset, bool isSigned)
{
    return __builtin_bit_cast(uint32_t, scale) | (static_cast<uint64_t>(offset) & 0x1FF) << kDeqOffsetShift |
           static_cast<uint64_t>(isSigned) << kDeqSignedShift;
}

namespace rt {

// Converts the result if `dst` has another type than the sources. An op with one source ignores `src1`.
GLASSCORE_EXPORT void Arithmetic(VectorOp op, const VectorCall& call, const VectorOperand& dst,
                                 const VectorOperand& src0, TensorOrScalar src1);

GLASSCORE_EXPORT void Duplicate(const VectorCall& call, const VectorOperand& dst, uint64_t scalar);
GLASSCORE_EXPORT void CreateVecIndex(const VectorCall& call, const VectorOperand& dst, uint64_t first);
GLASSCORE_EXPORT void CopyLanes(const VectorCall& call, const VectorOperand& dst, const VectorOperand& src);

GLASSCORE_EXPORT void Cast(const VectorCall& call, const VectorOperand& dst, const VectorOperand& src, RoundMode mode);
GLASSCORE_EXPORT void SetSaturation(SaturationMode mode, bool saturates, Site site);
GLASSCORE_EXPORT bool Saturation(SaturationMode mode, Site site);

GLASSCORE_EXPORT void SetDeqScale(uint64_t bits, Site site);
// Stores kDeqLanes entries in `table`, and points the register at them.
GLASSCORE_EXPORT void SetDeqTable(Local table, const uint64_t* entries, Site site);
GLASSCORE_EXPORT void CastDequant(const VectorCall& call, const VectorOperand& dst, const VectorOperand& src,
                                  bool byTable, bool secondHalf);
GLASSCORE_EXPORT void AddDeqRelu(const VectorCall& call, const VectorOperand& dst, const VectorOperand& src0,
                                 const VectorOperand& src1);

// A null `dst` or `selection` stands for the CMPMASK register.
GLASSCORE_EXPORT void Compare(const VectorCall& call, const Local* dst, const VectorOperand& src0, TensorOrScalar src1,
                              CompareMode mode);
GLASSCORE_EXPORT void Select(const VectorCall& call, const VectorOperand& dst, const Local* selection,
                             const VectorOperand& src0, TensorOrScalar src1, SelectMode mode);
// Mode 1, with the scalar that the CMPMASK register holds.
GLASSCORE_EXPORT void SelectRegisterScalar(const VectorCall& call, const VectorOperand& dst, Local selection,
                                           const VectorOperand& src0);
GLASSCORE_EXPORT void SetCmpMask(Local src, Site site);
GLASSCORE_EXPORT void GetCmpMask(Local dst, Site site);

}  // namespace rt
}  // namespace glasscore
