// The high-level functions that work element by element, and running sums.
#pragma once

#include "glasscore/abi/library.h"
#include "glasscore/abi/maths_sizes.h"

namespace glasscore {

// A tensor, or one number for every element. A double holds every value of the types that these functions take.
struct TensorOrNumber {
    constexpr TensorOrNumber(Local values) : tensor(values), isTensor(true) {}
    constexpr explicit TensorOrNumber(double value = 0) : number(value) {}

    Local tensor;
    double number = 0;
    bool isTensor = false;
};

template <typename T>
constexpr double NumberOf(T value)
{
    if constexpr (__is_class(T)) {
        return static_cast<float>(value);
    } else {
        return static_cast<double>(value);
    }
}

struct MathsCall {
    MathsFunction function;
    Local dst;
    TmpBuffer tmp;
    uint32_t count;
    TensorOrNumber src0;
    TensorOrNumber src1 = TensorOrNumber();
    double parameter = 0;  // The function's one scalar or template argument: a bound, a factor, highPrecision
    bool reusesSource = false;
};

struct RunningSum {
    Local dst;
    Local lastRow;
    Local src;
    uint32_t rows;
    uint32_t columns;
    bool alongRows;
    bool writesLastRow;
};

namespace rt {

GLASSCORE_EXPORT void Evaluate(const MathsCall& call, Site site);
GLASSCORE_EXPORT void CumSum(const RunningSum& sum, TmpBuffer tmp, Site site);
GLASSCORE_EXPORT void Arange(const char* api, Local dst, double first, double step, int32_t count, Site site);

}  // namespace rt
}  // namespace glasscore
