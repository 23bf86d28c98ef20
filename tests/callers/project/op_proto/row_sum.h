#pragma once

#include "graph/operator_reg.h"

namespace ge {

// clang-format off
REG_OP(RowSum)
    .INPUT(x, TensorType({DT_FLOAT16, DT_FLOAT}))
    .OPTIONAL_INPUT(bias, TensorType::FloatingDataType())
    .OUTPUT(y, TensorType({DT_FLOAT16, DT_FLOAT}))
    .ATTR(scale, Float, 1.0)
    .ATTR(axes, ListInt, {-1})
    .OP_END_FACTORY_REG(RowSum)
// clang-format on

}  // namespace ge
