// The two phases of an aclnn call. The first has Python make a plan, and the second runs it.
#include "glasscore/operators/aclnn_call.h"

#include <dlfcn.h>

#include "operators/aclnn_objects.h"
#include "operators/helper.h"
#include "operators/json.h"
#include "operators/live_objects.h"
#include "operators/plan.h"

using namespace glasscore;
using namespace glasscore::operators;

struct aclOpExecutor {
    // A tensor as it was in the first phase, and the handle that it came from.
    struct Operand {
        std::string key;
        const aclTensor* handle;
        aclTensor tensor;
    };

    std::shared_ptr<const Plan> plan;
    std::vector<Operand> operands;
    bool repeatable = false;
};

namespace {

constexpr size_t kMaxKeptPlans = 4096;

// Writes the arguments as JSON, and collects their tensors.
class ArgumentWriter {
public:
    explicit ArgumentWriter(const AclCall& call) : call_(call) {}

    std::string Write(const GlasscoreAclnnArgument& argument)
    {
        key_ = Text(std::array{"input ", "output ", "attribute "}[argument.role], argument.name);
        return Text("[", JsonString(key_), ", ", argument.value != nullptr ? Value(argument) : "null", "]");
    }

    std::vector<aclOpExecutor::Operand> operands;

private:
    template <typename T>
    const T& Live(const void* handle) const
    {
        if (!IsLive(static_cast<const T*>(handle))) {
            call_.Refuse(ACLNN_ERR_PARAM_INVALID, Text("the ", key_, " was never created, or has been destroyed"));
        }
        return *static_cast<const T*>(handle);
    }

    std::string TensorJson(const void* handle)
    {
        const auto& tensor = Live<aclTensor>(handle);
        operands.push_back({key_, &tensor, tensor});
        return Text(R"({"dtype": )", int{tensor.type}, R"(, "format": )", int{tensor.format}, R"(, "shape": )",
                    Json(tensor.shape), R"(, "strides": )", Json(tensor.strides), R"(, "storage_shape": )",
                    Json(tensor.storageShape), "}");
    }

    std::string ScalarJson(const void* handle) const
    {
        const auto& scalar = Live<aclScalar>(handle);
        return Text(R"({"dtype": )", int{scalar.type}, R"(, "scalar": )",
                    JsonBytes(scalar.bytes.data(), scalar.bytes.size()), "}");
    }

    std::string Value(const GlasscoreAclnnArgument& argument)
    {
        const void* const value = argument.value;
        switch (argument.kind) {
            case kGlasscoreTensor: return TensorJson(value);
            case kGlasscoreScalar: return ScalarJson(value);
            case kGlasscoreTensorList:
                return JsonList(Live<aclTensorList>(value), [&](const void* each) { return TensorJson(each); });
            case kGlasscoreScalarList:
                return JsonList(Live<aclScalarList>(value), [&](const void* each) { return ScalarJson(each); });
            case kGlasscoreIntArray: return Json(Live<aclIntArray>(value));
            case kGlasscoreFloatArray: return Json(Live<aclFloatArray>(value));
            case kGlasscoreBoolArray: return Json(Live<aclBoolArray>(value));
            case kGlasscoreInt: return Json(*static_cast<const int64_t*>(value));
            case kGlasscoreDouble: return Json(*static_cast<const double*>(value));
            case kGlasscoreBool: return Json(*static_cast<const bool*>(value));
            default: return Json(static_cast<const char*>(value));
        }
    }

    const AclCall& call_;
    std::string key_;
};

const char* LibraryOf(const void* address)
{
    Dl_info library{};
    dladdr(address, &library);
    return library.dli_fname;
}

// As the vendor's library does, this tiles a repeated call only once.
std::shared_ptr<const Plan> PlanFor(const AclCall& call, const std::string& request)
{
    static auto& plans = *new std::map<std::string, std::shared_ptr<const Plan>>;
    if (const auto known = plans.find(request); known != plans.end()) return known->second;
    if (plans.size() == kMaxKeptPlans) plans.clear();
    auto plan = std::make_shared<const Plan>(call, AskHelper(call, "aclnn", request));
    return plans[request] = std::move(plan);
}

aclnnStatus MoveTensor(aclOpExecutor* executor, aclTensor* tensor, void* address)
{
    if (!IsLive(executor) || aclSetRawTensorAddr(tensor, address) != OK) return ACLNN_ERR_PARAM_NULLPTR;
    aclnnStatus status = ACLNN_ERR_PARAM_INVALID;
    for (aclOpExecutor::Operand& operand : executor->operands) {
        if (operand.handle != tensor) continue;
        operand.tensor.storage = address;
        status = OK;
    }
    return status;
}

}  // namespace

aclnnStatus glasscore_aclnn_prepare(GlasscoreAclnnCaller caller, const char* opType,
                                    const GlasscoreAclnnArgument* arguments, size_t count, uint64_t* workspaceSize,
                                    aclOpExecutor** executor)
{
    const auto prepare = [&](AclCall& call) {
        if (workspaceSize == nullptr || executor == nullptr) {
            call.Refuse(ACLNN_ERR_PARAM_NULLPTR, "the pointer for the workspace's size or for the executor is null");
        }
        ArgumentWriter writer(call);
        const std::string values =
            JsonList(std::vector(arguments, arguments + count), [&](const auto& each) { return writer.Write(each); });
        auto plan = PlanFor(call, Text(R"("type": )", Json(opType), R"(, "library": )",
                                       Json(LibraryOf(caller.function)), R"(, "arguments": )", values));
        *workspaceSize = plan->WorkspaceBytes();
        *executor = Keep(aclOpExecutor{std::move(plan), std::move(writer.operands)});
    };
    return AclCall::Run(prepare, caller.function, caller.returnAddress);
}

aclnnStatus glasscore_aclnn_run(GlasscoreAclnnCaller caller, void* workspace, uint64_t workspaceSize,
                                aclOpExecutor* executor, aclrtStream stream)
{
    const auto run = [&](AclCall& call) {
        if (!IsLive(executor)) {
            call.Refuse(ACLNN_ERR_PARAM_NULLPTR, "the executor was never made, or has been used",
                        "call the GetWorkspaceSize function before each run, or aclSetAclOpExecutorRepeatable once");
        }
        const uint64_t needed = executor->plan->WorkspaceBytes();
        if (needed != 0 && (workspace == nullptr || workspaceSize < needed)) {
            call.Refuse(ACLNN_ERR_PARAM_INVALID, Text("the operator needs a workspace of ", needed, " bytes"),
                        "allocate as much as the GetWorkspaceSize function gave, with aclrtMalloc");
        }
        Addresses addresses;
        for (const auto& operand : executor->operands) addresses[operand.key].push_back(operand.tensor.Data());
        executor->plan->Run(call, addresses, workspace, stream);
        if (!executor->repeatable) Destroy(executor);
    };
    return AclCall::Run(run, caller.function, caller.returnAddress);
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor)
{
    if (!IsLive(executor)) return ACLNN_ERR_PARAM_NULLPTR;
    executor->repeatable = true;
    return OK;
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) { return Destroy(executor); }

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t /*index*/, aclTensor* tensor, void* addr)
{
    return MoveTensor(executor, tensor, addr);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t /*index*/, aclTensor* tensor, void* addr)
{
    return MoveTensor(executor, tensor, addr);
}
