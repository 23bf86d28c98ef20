// The host's half of an operator: what it takes and gives, and how a call is shared among the cores.
#include <algorithm>

#include "../op_kernel/sub_custom_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

constexpr uint32_t kTileLength = 4096;

static ge::graphStatus TileSub(gert::TilingContext* context)
{
    const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
    if (shape != context->GetInputShape(1)->GetStorageShape()) return ge::GRAPH_FAILED;

    auto* tiling = context->GetTilingData<SubCustomTilingData>();
    tiling->length = shape.GetShapeSize();
    tiling->tileLength = kTileLength;
    const uint32_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
    context->SetBlockDim(std::min(cores, tiling->length / kTileLength + 1));
    return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

class SubCustom : public OpDef {
public:
    explicit SubCustom(const char* name) : OpDef(name)
    {
        // The lists pair by position: each column is one variant of the kernel.
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
        Input("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
        Output("z").ParamType(REQUIRED).Follow("x");
        AICore().SetTiling(optiling::TileSub).AddConfig("ascend910b");
    }
};

OP_ADD(SubCustom);

}  // namespace ops
