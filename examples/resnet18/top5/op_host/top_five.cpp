// TopFive: its tiling, its outputs and its prototype.
#include <algorithm>

#include "../op_kernel/top_five_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

constexpr int64_t MOST_CLASSES = 16384;  // A row, and as much scratch, must fit in UB

ge::graphStatus Tile(gert::TilingContext* context)
{
    const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
    if (shape.GetDimNum() != 2 || shape.GetDim(1) < WINNERS || shape.GetDim(1) > MOST_CLASSES) {
        return ge::GRAPH_FAILED;
    }
    TopFiveTiling* tiling = context->GetTilingData<TopFiveTiling>();
    tiling->rows = shape.GetDim(0);
    tiling->classes = shape.GetDim(1);
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    context->SetBlockDim(std::min(tiling->rows, platform.GetCoreNumAiv()));
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    const gert::Shape winners({context->GetInputShape(0)->GetDim(0), WINNERS});
    *context->GetOutputShape(0) = winners;
    *context->GetOutputShape(1) = winners;
    return ge::GRAPH_SUCCESS;
}

}  // namespace

namespace ops {

class TopFive : public OpDef {
public:
    explicit TopFive(const char* name) : OpDef(name)
    {
        Input("scores").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("best").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("classes").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        SetInferShape(InferShape);
        AICore().SetTiling(Tile).AddConfig("ascend910b").AddConfig("ascend910_93").AddConfig("ascend310b");
    }
};

OP_ADD(TopFive);

}  // namespace ops
