// Loads and runs whole models. glasscore/models/aclmdl_service.py reads the files.
#include "operators/aclmdl_objects.h"
#include "operators/buffers.h"
#include "operators/helper.h"
#include "operators/live_objects.h"
#include "operators/model_source.h"
#include "operators/plan.h"

using namespace glasscore;
using namespace glasscore::operators;

namespace {

constexpr const char* kService = "aclmdl";

struct Sizes {
    uint64_t work;
    uint64_t weights;
};

// Memory that a program offers for a model. glasscore checks its size, and uses its own.
struct Offer {
    const void* data = nullptr;
    size_t bytes = 0;
};

struct Model {
    aclmdlDesc description;
    Plan plan;
};

std::map<uint32_t, Model>& Models()
{
    static auto& models = *new std::map<uint32_t, Model>;
    return models;
}

const Model& ModelOf(const AclCall& call, uint32_t id)
{
    const auto model = Models().find(id);
    if (model == Models().end()) call.Refuse(ACL_ERROR_INVALID_MODEL_ID, Text("no model is loaded with the id ", id));
    return model->second;
}

Sizes ReadSizes(Channel& helper)
{
    return {static_cast<uint64_t>(helper.Number()), static_cast<uint64_t>(helper.Number())};
}

void QuerySizes(const AclCall& call, const std::string& source, size_t* work, size_t* weights)
{
    const Sizes sizes = ReadSizes(AskHelper(call, kService, Text(R"("action": "measure", )", source)));
    call.Output(work) = sizes.work;
    call.Output(weights) = sizes.weights;
}

std::vector<aclTensorDesc> ReadTensors(Channel& helper)
{
    return helper.List([&] {
        aclTensorDesc tensor{static_cast<aclDataType>(helper.Number()), static_cast<aclFormat>(helper.Number()),
                             helper.Numbers()};
        tensor.name = helper.Bytes();
        return tensor;
    });
}

void CheckOffer(const AclCall& call, Offer offer, uint64_t needed, const char* purpose)
{
    if (offer.data == nullptr || offer.bytes >= needed) return;
    call.Refuse(ACL_ERROR_INVALID_PARAM,
                Text("the model needs ", needed, " bytes for ", purpose, ", not ", offer.bytes),
                "allocate as much as aclmdlQuerySize gives");
}

void Load(const AclCall& call, const std::string& source, uint32_t* id, Offer work = {}, Offer weights = {})
{
    static uint32_t lastId = 0;
    uint32_t& result = call.Output(id);
    call.CurrentContext();
    Channel& helper = AskHelper(call, kService, Text(R"("action": "load", )", source));
    const Sizes sizes = ReadSizes(helper);
    Model model{{ReadTensors(helper), ReadTensors(helper)}, Plan(call, helper)};
    CheckOffer(call, work, sizes.work, "its work");
    CheckOffer(call, weights, sizes.weights, "its weights");
    result = ++lastId;
    Models().emplace(result, std::move(model));
}

void Bind(const AclCall& call, const std::string& role, const std::vector<aclTensorDesc>& tensors,
          const aclmdlDataset* dataset, aclError mismatch, Addresses& addresses)
{
    call.Require(IsLive(dataset), "a dataset was never created, or has been destroyed");
    if (dataset->buffers.size() != tensors.size()) {
        call.Refuse(mismatch, Text("the ", role, " dataset has ", dataset->buffers.size(),
                                   " buffers, and the model takes ", tensors.size()));
    }
    for (size_t i = 0; i < tensors.size(); i++) {
        const std::string key = Text(role, " ", tensors[i].name);
        addresses[key].push_back(DataOf(call, dataset->buffers[i], aclGetTensorDescSize(&tensors[i]), key));
    }
}

void Execute(const AclCall& call, uint32_t id, const aclmdlDataset* inputs, const aclmdlDataset* outputs,
             aclrtStream stream)
{
    const Model& model = ModelOf(call, id);
    Addresses addresses;
    Bind(call, "input", model.description.inputs, inputs, ACL_ERROR_MODEL_INPUT_NOT_MATCH, addresses);
    Bind(call, "output", model.description.outputs, outputs, ACL_ERROR_MODEL_OUTPUT_NOT_MATCH, addresses);
    model.plan.RunInOwnWorkspace(call, addresses, stream);
}

}  // namespace

aclError aclmdlQuerySize(const char* fileName, size_t* workSize, size_t* weightSize)
{
    return AclCall::Run([&](AclCall& call) { QuerySizes(call, ModelAtPath(call, fileName), workSize, weightSize); });
}

aclError aclmdlQuerySizeFromMem(const void* model, size_t modelSize, size_t* workSize, size_t* weightSize)
{
    return AclCall::Run(
        [&](AclCall& call) { QuerySizes(call, ModelInMemory(call, model, modelSize), workSize, weightSize); });
}

aclError aclmdlLoadFromFile(const char* modelPath, uint32_t* modelId)
{
    return AclCall::Run([&](AclCall& call) { Load(call, ModelAtPath(call, modelPath), modelId); });
}

aclError aclmdlLoadFromMem(const void* model, size_t modelSize, uint32_t* modelId)
{
    return AclCall::Run([&](AclCall& call) { Load(call, ModelInMemory(call, model, modelSize), modelId); });
}

aclError aclmdlLoadFromFileWithMem(const char* modelPath, uint32_t* modelId, void* workPtr, size_t workSize,
                                   void* weightPtr, size_t weightSize)
{
    return AclCall::Run([&](AclCall& call) {
        Load(call, ModelAtPath(call, modelPath), modelId, {workPtr, workSize}, {weightPtr, weightSize});
    });
}

aclError aclmdlLoadFromMemWithMem(const void* model, size_t modelSize, uint32_t* modelId, void* workPtr,
                                  size_t workSize, void* weightPtr, size_t weightSize)
{
    return AclCall::Run([&](AclCall& call) {
        Load(call, ModelInMemory(call, model, modelSize), modelId, {workPtr, workSize}, {weightPtr, weightSize});
    });
}

aclError aclmdlUnload(uint32_t modelId)
{
    return AclCall::Run([&](AclCall& call) {
        ModelOf(call, modelId);
        Models().erase(modelId);
    });
}

aclError aclmdlGetDesc(aclmdlDesc* modelDesc, uint32_t modelId)
{
    return AclCall::Run([&](AclCall& call) {
        call.Require(IsLive(modelDesc), "the description was never created, or has been destroyed");
        *modelDesc = ModelOf(call, modelId).description;
    });
}

aclError aclmdlExecuteAsync(uint32_t modelId, const aclmdlDataset* input, aclmdlDataset* output, aclrtStream stream)
{
    return AclCall::Run([&](AclCall& call) { Execute(call, modelId, input, output, stream); });
}

// It waits for the model alone, and not for the program's streams. Destroying a stream waits for it.
aclError aclmdlExecute(uint32_t modelId, const aclmdlDataset* input, aclmdlDataset* output)
{
    return AclCall::Run([&](AclCall& call) {
        call.CurrentContext();
        aclrtStream stream = nullptr;
        if (const aclError error = aclrtCreateStream(&stream)) call.Fail(error, "there is no stream for the model");
        const std::unique_ptr<void, aclError (*)(aclrtStream)> own(stream, aclrtDestroyStream);
        Execute(call, modelId, input, output, stream);
    });
}
