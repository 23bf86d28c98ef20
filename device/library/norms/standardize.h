// What the normalisations and their gradients share.
#pragma once

#include "glasscore/abi/norms.h"
#include "library/rows/batch.h"

namespace glasscore::library {

inline bool CheckRows(RowSteps& steps, const NormRows& shape, DType type)
{
    if (shape.columns == 0) {
        steps.Refuse("the rows have no elements",
                     "fill in the tiling with its host function, and pass it to the kernel");
        return false;
    }
    if (shape.basicBlock) steps.CheckBasicBlock(shape.rows, shape.columns);
    return steps.MultipleOf(shape.columns, LanesPerBlock(type), "the padded row length") &&
           steps.InRange(shape.validColumns, 1, shape.columns, "the row length before padding");
}

// 1 / sqrt(variance + epsilon), overwriting `variance`. Rsqrt is too coarse for it.
inline void InverseDeviation(Steps& steps, Span result, Span variance, float epsilon)
{
    steps.Add(variance, variance, epsilon);
    steps.Sqrt(variance, variance);
    steps.Fill(result, 1);
    steps.Div(result, result, variance);
}

}  // namespace glasscore::library
