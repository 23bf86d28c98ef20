// Operators that between them use each kind of input, attribute, tiling struct and key.
#include <cstdlib>

#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "toolbox_tiling.h"
#include "twice_keys.h"

namespace optiling {

// `fault` makes it go wrong in one of the ways that users' functions do.
static ge::graphStatus TileAffine(gert::TilingContext* context)  // <- tiling-failed
{
    const std::string fault = context->GetAttrs()->GetStr(1);
    const bool biased = context->GetOptionalInputTensor(1) != nullptr;
    if (fault == "refuse") return ge::GRAPH_FAILED;
    if (fault == "exit") std::exit(3);
    if (fault == "null") return context->GetInputShape(1)->GetStorageShape().GetDim(0);  // <- null
    if (fault == "data") return *context->GetInputTensor(0)->GetData<int32_t>();         // <- data

    AffineTiling tiling;
    tiling.set_scale(*context->GetAttrs()->GetFloat(0));
    tiling.split.set_blocks(2);
    tiling.split.set_blockLength(context->GetInputShape(0)->GetStorageShape().GetShapeSize() / 2);
    if (fault != "unsaved") Save(context, tiling);
    if (fault != "blocks") context->SetBlockDim(tiling.split.get_blocks());
    return context->SetTilingKey(fault == "key" ? 7 : biased ? 2 : 1);
}

static ge::graphStatus TileEcho(gert::TilingContext* context)
{
    const gert::RuntimeAttrs* attributes = context->GetAttrs();
    const gert::ContinuousVector* row = attributes->GetListListInt(5)->Get(1);
    const int64_t values[] = {*attributes->GetInt(0),
                              *attributes->GetBool(1),
                              attributes->GetListInt(2)->GetData()[1],
                              static_cast<int64_t>(attributes->GetListFloat(3)->GetData()[1] * 4),
                              attributes->GetListBool(4)->GetData()[1],
                              static_cast<const int64_t*>(row->GetData())[row->GetSize() - 1],
                              context->GetInputTensor(0)->GetData<int64_t>()[1],
                              context->GetOutputShape(0)->GetStorageShape().GetDim(0)};
    uint64_t ubBytes = 0;
    platform_ascendc::PlatformAscendC(context->GetPlatformInfo())
        .GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
    EchoTiling tiling;
    tiling.set_values(values);
    tiling.set_ubBytes(ubBytes);
    Save(context, tiling);
    return context->SetBlockDim(1);
}

// A block for each member of the list, with a row of the workspace for each.
static ge::graphStatus TileSum(gert::TilingContext* context)
{
    const size_t count = context->GetIrInputInstanceInfo(0)->GetInstanceNum();
    const size_t bytes = context->GetDynamicInputTensor(0, count - 1)->GetSize();
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + count * bytes;
    context->SetNeedAtomic(true);
    return context->SetBlockDim(count);
}

static ge::graphStatus TileTwice(gert::TilingContext* context)
{
    const int64_t rounds = *context->GetAttrs()->GetInt(0);
    context->GetTilingData<TwiceTiling>()->length = context->GetInputTensor(0)->GetShapeSize();
    ASCENDC_TPL_SEL_PARAM(context, context->GetInputDesc(0)->GetDataType(), rounds, rounds > 2);
    return context->SetBlockDim(1);
}

}  // namespace optiling

namespace ops {

class Affine : public OpDef {
public:
    explicit Affine(const char* name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});  // <- unlisted-dtype
        Input("bias").ParamType(OPTIONAL).Follow("x");
        Output("y").Follow("x");
        Attr("scale").AttrType(OPTIONAL).Float(0.1F);
        Attr("fault").AttrType(OPTIONAL).Version(1).String("");
        AICore().SetTiling(optiling::TileAffine).AddConfig("ascend910b").AddConfig("ascend310b");
    }
};
OP_ADD(Affine);

class Echo : public OpDef {
public:
    explicit Echo(const char* name) : OpDef(name)
    {
        Input("sizes").ValueDepend(REQUIRED).DataType({ge::DT_INT64, ge::DT_INT64});
        Output("values").DataType({ge::DT_INT32, ge::DT_INT64});
        Attr("number").Int();
        Attr("flag").AttrType(OPTIONAL).Bool(true);
        Attr("numbers").AttrType(OPTIONAL).ListInt({3, -4});
        Attr("reals").AttrType(OPTIONAL).ListFloat({0, 1.25});
        Attr("flags").AttrType(OPTIONAL).ListBool({true, false});
        Attr("table").AttrType(OPTIONAL).ListListInt({{1}, {5, 6}});
        SetInferShape([](gert::InferShapeContext* context) {
            *context->GetOutputShape(0) = gert::Shape({context->GetInputTensor(0)->GetData<int64_t>()[0]});
            return ge::GRAPH_SUCCESS;
        });
        SetInferDataType(
            [](gert::InferDataTypeContext* context) { return context->SetOutputDataType(0, ge::DT_INT64); });
        AICore().SetTiling(optiling::TileEcho).AddConfig("ascend910b");
    }
};
OP_ADD(Echo);

class WeightedSum : public OpDef {
public:
    explicit WeightedSum(const char* name) : OpDef(name)
    {
        Input("terms").ParamType(DYNAMIC).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Input("weight").Scalar().To("terms").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Output("sum").Follow("terms").InitValue(ScalarVar(ScalarType::INT32, 100));
        AICore().SetTiling(optiling::TileSum).AddConfig("ascend910b");
    }
};
OP_ADD(WeightedSum);

class Twice : public OpDef {
public:
    explicit Twice(const char* name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_FLOAT, ge::DT_INT32});
        Output("x").DataType({ge::DT_FLOAT, ge::DT_INT32});
        Attr("rounds").Int();
        AICore().SetTiling(optiling::TileTwice).AddConfig("ascend910b");
    }
};
OP_ADD(Twice);

class Lopsided : public OpDef {
public:
    explicit Lopsided(const char* name) : OpDef(name)
    {
        OpAICoreConfig wider;
        wider.Input("x").DataType({ge::DT_FLOAT, ge::DT_INT32});
        Input("x").DataType({ge::DT_FLOAT});
        Output("y").DataType({ge::DT_FLOAT});  // <- bad-operator
        AICore().SetTiling(optiling::TileTwice).AddConfig("ascend910b", wider);
    }
};
OP_ADD(Lopsided);

}  // namespace ops
