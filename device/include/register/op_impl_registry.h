// An operator's inference and tiling functions, and the macros that register them apart from its OpDef.
#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/tiling_context.h"

namespace glasscore {
namespace operators {

// Any may be null.
struct Functions {
    ge::graphStatus (*inferShape)(gert::InferShapeContext*);
    ge::graphStatus (*inferDataType)(gert::InferDataTypeContext*);
    ge::graphStatus (*tiling)(gert::TilingContext*);
    ge::graphStatus (*parse)(gert::TilingParseContext*);
    void* (*newCompileInfo)();
};

__attribute__((visibility("default"))) Functions& FunctionsOf(const char* opType);

template <typename T>
void* New()
{
    return new T();
}

}  // namespace operators
}  // namespace glasscore

namespace gert {

class OpImplRegisterV2 {
public:
    using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
    using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext*);
    using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);
    using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);
    using TilingParseFunc = ge::graphStatus (*)(TilingParseContext*);

    explicit OpImplRegisterV2(const char* opType) : functions_(&glasscore::operators::FunctionsOf(opType)) {}

    OpImplRegisterV2& InferShape(InferShapeKernelFunc function) { return Set(functions_->inferShape, function); }
    OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc /*function*/) { return *this; }
    OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function)
    {
        return Set(functions_->inferDataType, function);
    }
    OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t /*maxTilingDataSize*/ = 0)
    {
        return Set(functions_->tiling, function);
    }

    template <typename CompileInfo>
    OpImplRegisterV2& TilingParse(TilingParseFunc function)
    {
        functions_->newCompileInfo = glasscore::operators::New<CompileInfo>;
        return Set(functions_->parse, function);
    }

    // The OpDef's ValueDepend says the same.
    OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> /*inputs*/) { return *this; }
    OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> /*inputs*/) { return *this; }

private:
    template <typename Function>
    OpImplRegisterV2& Set(Function& slot, Function function)
    {
        slot = function;
        return *this;
    }

    glasscore::operators::Functions* functions_;
};

}  // namespace gert

#define GLASSCORE_OP_FUNCTIONS(variable, op_type) \
    static const ::gert::OpImplRegisterV2 variable __attribute__((unused)) = ::gert::OpImplRegisterV2(#op_type)

#define IMPL_OP(op_type) GLASSCORE_OP_FUNCTIONS(glasscore_functions_##op_type, op_type)
#define IMPL_OP_INFERSHAPE(op_type) GLASSCORE_OP_FUNCTIONS(glasscore_inference_##op_type, op_type)
#define IMPL_OP_OPTILING(op_type) GLASSCORE_OP_FUNCTIONS(glasscore_tiler_##op_type, op_type)
