// y = x * factor. The attribute `fault` plants a bug for `glasscore test` to find:
// tail, second-tile, full-tiles or refuses-odd.
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

#ifndef TILE
#define TILE 400
#endif

namespace optiling {

BEGIN_TILING_DATA_DEF(ScaleTiling)
TILING_DATA_FIELD_DEF(uint32_t, length);
TILING_DATA_FIELD_DEF(uint32_t, share);
TILING_DATA_FIELD_DEF(uint32_t, tile);
TILING_DATA_FIELD_DEF(uint32_t, fault);
TILING_DATA_FIELD_DEF(float, factor);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Scale, ScaleTiling)

static ge::graphStatus Tile(gert::TilingContext* context)
{
    const uint32_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    const std::string fault = context->GetAttrs()->GetStr(1);
    if (fault == "refuses-odd" && length % 2 == 1) return ge::GRAPH_FAILED;
    ScaleTiling tiling;
    tiling.set_length(length);
    tiling.set_share((length + 31) / 32 * 16);
    tiling.set_tile(TILE);
    tiling.set_fault(fault == "tail" ? 1 : fault == "second-tile" ? 2 : fault == "full-tiles" ? 3 : 0);
    tiling.set_factor(*context->GetAttrs()->GetFloat(0));
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
    context->SetBlockDim(2);
    return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

class Scale : public ops::OpDef {
public:
    explicit Scale(const char* name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
        Output("y").Follow("x");
        Attr("factor").AttrType(ops::OPTIONAL).Float(3);
        Attr("fault").AttrType(ops::OPTIONAL).String("");
        AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
    }
};

OP_ADD(Scale);
