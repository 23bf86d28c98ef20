// The element-wise functions, and the scratch space that they use. Host tiling code includes this as C++11.
#pragma once

#include <stdint.h>

namespace glasscore {

enum class MathsFunction : uint8_t {
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Erf,
    Erfc,
    Lgamma,
    Digamma,
    Exp,
    Log,
    Log2,
    Log10,
    Power,
    Floor,
    Ceil,
    Round,
    Trunc,
    Frac,
    Fmod,
    Sign,
    ClampMax,
    ClampMin,
    Xor,
    Axpy,
    Sigmoid,
    Silu,
    Swish,
    Gelu,
    FasterGelu,
    FasterGeluV2,
    SwiGLU,
    GeGLU,
    ReGlu
};

// Working on n elements at once takes n * bitsPerElement / 8 + fixedBytes bytes.
struct ScratchNeed {
    uint32_t bitsPerElement;
    uint32_t fixedBytes;
};

namespace rt {

// On any chip, and in any of the function's modes.
__attribute__((visibility("default"))) ScratchNeed MathsScratch(MathsFunction function, uint32_t typeSize,
                                                                bool isInteger);

}  // namespace rt
}  // namespace glasscore
