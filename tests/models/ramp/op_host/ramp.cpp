// Two operators with one kernel body: Ramp, which a plugin maps to, and Neg, which hides a built-in and starts zeroed.
#include "../op_kernel/ramp.h"

#include "register/op_def_registry.h"

static ge::graphStatus Tile(gert::TilingContext* context)
{
    const gert::RuntimeAttrs* attributes = context->GetAttrs();
    const auto count = static_cast<uint32_t>(context->GetInputShape(0)->GetStorageShape().GetShapeSize());
    const auto skipped = static_cast<uint32_t>(*attributes->GetAttrPointer<int64_t>(1));
    *context->GetTilingData<RampTiling>() = {count - skipped, *attributes->GetAttrPointer<float>(0)};
    context->SetBlockDim(1);
    context->SetNeedAtomic(true);
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

namespace ops {

class Ramp : public OpDef {
public:
    explicit Ramp(const char* name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Attr("slope").AttrType(OPTIONAL).Float(100);
        Attr("skipped").AttrType(OPTIONAL).Int(0);
        SetInferShape(InferShape);
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};

class Neg : public Ramp {
public:
    explicit Neg(const char* name) : Ramp(name) { Output("y").InitValue(0); }
};

OP_ADD(Ramp);
OP_ADD(Neg);

}  // namespace ops
