#include "row_sum.h"

namespace ge {

IMPLEMT_VERIFIER(RowSum, RowSumVerify)
{
    return op.get_input_desc_x().GetShape().GetDimNum() >= 2 ? GRAPH_SUCCESS : GRAPH_FAILED;
}

IMPLEMT_INFERFUNC(RowSum, RowSumInfer)
{
    vector<int64_t> dims = op.GetInputDescByName("x").GetShape().GetDims();
    for (const int64_t axis : op.get_attr_axes()) dims[axis < 0 ? axis + dims.size() : axis] = 1;
    TensorDesc y = op.get_output_desc_y();
    y.SetShape(Shape(dims));
    y.SetDataType(op.GetInputDesc(0).GetDataType());
    return op.update_output_desc_y(y);
}

VERIFY_FUNC_REG(RowSum, RowSumVerify);
INFER_FUNC_REG(RowSum, RowSumInfer);

}  // namespace ge
