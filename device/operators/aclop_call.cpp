// The functions of acl_op.h and acl_op_compiler.h that load, compile and run single operators.
#include "acl/acl_op_compiler.h"
#include "operators/helper.h"
#include "operators/live_objects.h"
#include "operators/model_source.h"
#include "operators/single_operator.h"

using namespace glasscore;
using namespace glasscore::operators;

struct aclopHandle {
    SingleOperator op;
};

namespace {

using Source = SingleOperator::Source;

// What most of these functions begin with.
struct Signature {
    const char* type;
    int inputCount;
    const aclTensorDesc* const* inputs;
    int outputCount;
    const aclTensorDesc* const* outputs;
    const aclopAttr* attributes;

    SingleOperator Read(const AclCall& call) const
    {
        return {call, type, ListOf(call, inputCount, inputs), ListOf(call, outputCount, outputs), attributes};
    }

    SingleOperator Run(const AclCall& call, Source source, const aclDataBuffer* const* inputData,
                       const aclDataBuffer* const* outputData, aclrtStream stream) const
    {
        SingleOperator op = Read(call);
        op.Run(call, source, ListOf(call, inputCount, inputData), ListOf(call, outputCount, outputData), stream);
        return op;
    }
};

Source CompilerFor(const AclCall& call, aclopCompileType kind)
{
    if (kind != ACL_COMPILE_SYS) {
        call.Refuse(ACL_ERROR_API_NOT_SUPPORT, "only a registered operator can be compiled", "pass ACL_COMPILE_SYS");
    }
    return Source::Compiler;
}

void LoadModels(const AclCall& call, const std::string& source)
{
    AskHelper(call, "aclop", Text(R"("action": "load", )", source));
}

}  // namespace

aclError aclopSetModelDir(const char* modelDir)
{
    return AclCall::Run([&](AclCall& call) {
        static bool isSet = false;
        if (isSet) call.Refuse(ACL_ERROR_REPEAT_INITIALIZE, "a process has one folder of models", "use aclopLoad");
        LoadModels(call, ModelAtPath(call, modelDir));
        isSet = true;
    });
}

aclError aclopLoad(const void* model, size_t modelSize)
{
    return AclCall::Run([&](AclCall& call) { LoadModels(call, ModelInMemory(call, model, modelSize)); });
}

aclError aclopExecute(const char* opType, int numInputs, const aclTensorDesc* const inputDesc[],
                      const aclDataBuffer* const inputs[], int numOutputs, const aclTensorDesc* const outputDesc[],
                      aclDataBuffer* const outputs[], const aclopAttr* attr, aclrtStream stream)
{
    const Signature signature{opType, numInputs, inputDesc, numOutputs, outputDesc, attr};
    return AclCall::Run([&](AclCall& call) { signature.Run(call, Source::LoadedModels, inputs, outputs, stream); });
}

aclError aclopExecuteV2(const char* opType, int numInputs, aclTensorDesc* inputDesc[], aclDataBuffer* inputs[],
                        int numOutputs, aclTensorDesc* outputDesc[], aclDataBuffer* outputs[], aclopAttr* attr,
                        aclrtStream stream)
{
    const Signature signature{opType, numInputs, inputDesc, numOutputs, outputDesc, attr};
    return AclCall::Run([&](AclCall& call) {
        signature.Run(call, Source::LoadedModels, inputs, outputs, stream).CopyOutputsTo(outputDesc);
    });
}

aclError aclopInferShape(const char* opType, int numInputs, aclTensorDesc* inputDesc[], aclDataBuffer* inputs[],
                         int numOutputs, aclTensorDesc* outputDesc[], aclopAttr* attr)
{
    return AclCall::Run([&](AclCall& call) {
        SingleOperator op = Signature{opType, numInputs, inputDesc, numOutputs, outputDesc, attr}.Read(call);
        op.Infer(call, ListOf(call, numInputs, inputs));
        op.CopyOutputsTo(outputDesc);
    });
}

aclError aclopCast(const aclTensorDesc* srcDesc, const aclDataBuffer* srcBuffer, const aclTensorDesc* dstDesc,
                   aclDataBuffer* dstBuffer, uint8_t /*truncate*/, aclrtStream stream)
{
    const std::unique_ptr<aclopAttr, void (*)(const aclopAttr*)> attributes(aclopCreateAttr(), aclopDestroyAttr);
    aclopSetAttrDataType(attributes.get(), "dst_type", aclGetTensorDescType(dstDesc));
    const Signature signature{"Cast", 1, &srcDesc, 1, &dstDesc, attributes.get()};
    return AclCall::Run(
        [&](AclCall& call) { signature.Run(call, Source::LoadedModels, &srcBuffer, &dstBuffer, stream); });
}

aclError aclopCreateHandle(const char* opType, int numInputs, const aclTensorDesc* const inputDesc[], int numOutputs,
                           const aclTensorDesc* const outputDesc[], const aclopAttr* opAttr, aclopHandle** handle)
{
    return AclCall::Run([&](AclCall& call) {
        aclopHandle*& result = call.Output(handle);
        const SingleOperator op = Signature{opType, numInputs, inputDesc, numOutputs, outputDesc, opAttr}.Read(call);
        op.Prepare(call, Source::LoadedModels);
        result = Keep(aclopHandle{op});
    });
}

void aclopDestroyHandle(aclopHandle* handle) { Destroy(handle); }

aclError aclopExecWithHandle(aclopHandle* handle, int numInputs, const aclDataBuffer* const inputs[], int numOutputs,
                             aclDataBuffer* const outputs[], aclrtStream stream)
{
    return AclCall::Run([&](AclCall& call) {
        call.Require(IsLive(handle), "the handle was never created, or has been destroyed");
        SingleOperator op = handle->op;
        op.Run(call, Source::LoadedModels, ListOf(call, numInputs, inputs), ListOf(call, numOutputs, outputs), stream);
    });
}

aclError aclSetCompileopt(aclCompileOpt /*opt*/, const char* value)
{
    return value != nullptr ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclopSetCompileFlag(aclOpCompileFlag /*flag*/) { return ACL_SUCCESS; }

aclError aclopCompile(const char* opType, int numInputs, const aclTensorDesc* const inputDesc[], int numOutputs,
                      const aclTensorDesc* const outputDesc[], const aclopAttr* attr, aclopEngineType /*engineType*/,
                      aclopCompileType compileFlag, const char* /*opPath*/)
{
    const Signature signature{opType, numInputs, inputDesc, numOutputs, outputDesc, attr};
    return AclCall::Run([&](AclCall& call) { signature.Read(call).Prepare(call, CompilerFor(call, compileFlag)); });
}

aclError aclopCompileAndExecute(const char* opType, int numInputs, const aclTensorDesc* const inputDesc[],
                                const aclDataBuffer* const inputs[], int numOutputs,
                                const aclTensorDesc* const outputDesc[], aclDataBuffer* const outputs[],
                                const aclopAttr* attr, aclopEngineType /*engineType*/, aclopCompileType compileFlag,
                                const char* /*opPath*/, aclrtStream stream)
{
    const Signature signature{opType, numInputs, inputDesc, numOutputs, outputDesc, attr};
    return AclCall::Run(
        [&](AclCall& call) { signature.Run(call, CompilerFor(call, compileFlag), inputs, outputs, stream); });
}

aclError aclopCompileAndExecuteV2(const char* opType, int numInputs, aclTensorDesc* inputDesc[],
                                  aclDataBuffer* inputs[], int numOutputs, aclTensorDesc* outputDesc[],
                                  aclDataBuffer* outputs[], aclopAttr* attr, aclopEngineType /*engineType*/,
                                  aclopCompileType compileFlag, const char* /*opPath*/, aclrtStream stream)
{
    const Signature signature{opType, numInputs, inputDesc, numOutputs, outputDesc, attr};
    return AclCall::Run([&](AclCall& call) {
        signature.Run(call, CompilerFor(call, compileFlag), inputs, outputs, stream).CopyOutputsTo(outputDesc);
    });
}
