#include "operators/single_operator.h"

#include "operators/aclop_attributes.h"
#include "operators/buffers.h"
#include "operators/helper.h"
#include "operators/json.h"
#include "operators/live_objects.h"

namespace glasscore::operators {
namespace {

constexpr const char* kService = "aclop";
constexpr size_t kMaxKeptChoices = 4096;

std::vector<aclTensorDesc> Copies(const AclCall& call, const std::vector<const aclTensorDesc*>& descriptions)
{
    std::vector<aclTensorDesc> copies;
    for (const aclTensorDesc* description : descriptions) {
        call.Require(description != nullptr, "a tensor's description is null");
        copies.push_back(*description);
    }
    return copies;
}

std::string TensorJson(const aclTensorDesc& tensor, const std::string* value)
{
    return Text(R"({"dtype": )", int{tensor.type}, R"(, "format": )", int{tensor.format}, R"(, "shape": )",
                Json(tensor.dims), R"(, "origin_shape": )", tensor.originDims ? Json(*tensor.originDims) : "null",
                R"(, "on_host": )", Json(tensor.onHost), R"(, "value": )",
                value != nullptr ? JsonBytes(value->data(), value->size()) : "null", "}");
}

// The vendor's runtime fetches it once the stream's earlier work is done.
std::string Fetch(const AclCall& call, const void* data, uint64_t bytes, aclrtStream stream)
{
    if (bytes == 0) return "";
    const uint64_t address = AddressOf(data);
    const Block* const block = call.process.memories.Find(address);
    call.Require(block != nullptr && block->global && bytes <= block->range.end - address,
                 "an input does not lie in a device allocation");
    call.process.Use(call.OnStream(stream), {address, address + bytes}, Usage::Read);
    return {reinterpret_cast<const char*>(block->global->host) + (address - block->range.begin), bytes};
}

}  // namespace

// The helper's answer: either the inputs whose data it must see first, or all the rest.
struct SingleOperator::Choice {
    struct Operand {
        std::string key;  // As in Addresses; empty if it needs no device memory
        std::vector<int64_t> dims;
        uint64_t bytes;
    };

    Choice(const AclCall& call, Channel& helper) : wanted(helper.Numbers())
    {
        if (!wanted.empty()) return;
        const auto operand = [&] {
            return Operand{helper.Bytes(), helper.Numbers(), static_cast<uint64_t>(helper.Number())};
        };
        inputs = helper.List(operand);
        outputs = helper.List(operand);
        plan.emplace(call, helper);
    }

    std::vector<int64_t> wanted;
    std::vector<Operand> inputs;
    std::vector<Operand> outputs;
    std::optional<Plan> plan;
};

SingleOperator::SingleOperator(const AclCall& call, const char* type, const std::vector<const aclTensorDesc*>& inputs,
                               const std::vector<const aclTensorDesc*>& outputs, const aclopAttr* attributes)
    : inputs_(Copies(call, inputs)), outputs_(Copies(call, outputs)), attributes_("[]")
{
    call.Require(type != nullptr, "the operator's type is null");
    type_ = type;
    if (attributes == nullptr) return;
    call.Require(IsLive(attributes), "the attributes were never created, or have been destroyed");
    attributes_ = JsonList(attributes->values,
                           [](const auto& each) { return Text("[", JsonString(each.first), ", ", each.second, "]"); });
}

SingleOperator::Values SingleOperator::ValuesOnHost(const AclCall& call, const Buffers& inputs) const
{
    Values values;
    for (size_t i = 0; i < inputs_.size(); i++) {
        if (inputs_[i].constant) {
            values[i] = *inputs_[i].constant;
        } else if (inputs_[i].onHost && !inputs.empty()) {
            const size_t bytes = aclGetTensorDescSize(&inputs_[i]);
            const auto* const data = static_cast<const char*>(DataOf(call, inputs[i], bytes, Text("input ", i)));
            call.process.Use(call.OnHost(), {AddressOf(data), AddressOf(data) + bytes}, Usage::Read);
            values[i].assign(data, data + bytes);
        }
    }
    return values;
}

std::string SingleOperator::Request(const char* action, Source source, const Values& values) const
{
    const auto input = [&](const aclTensorDesc& tensor) {
        const auto value = values.find(&tensor - inputs_.data());
        return TensorJson(tensor, value != values.end() ? &value->second : nullptr);
    };
    const auto output = [](const aclTensorDesc& tensor) { return TensorJson(tensor, nullptr); };
    return Text(R"("action": )", Json(action), R"(, "compile": )", Json(source == Source::Compiler), R"(, "type": )",
                JsonString(type_), R"(, "inputs": )", JsonList(inputs_, input), R"(, "outputs": )",
                JsonList(outputs_, output), R"(, "attributes": )", attributes_);
}

std::shared_ptr<const SingleOperator::Choice> SingleOperator::Choose(const AclCall& call, Source source,
                                                                     const Values& values) const
{
    static auto& choices = *new std::map<std::string, std::shared_ptr<const Choice>>;
    const std::string request = Request("run", source, values);
    if (const auto known = choices.find(request); known != choices.end()) return known->second;
    if (choices.size() == kMaxKeptChoices) choices.clear();
    auto choice = std::make_shared<const Choice>(call, AskHelper(call, kService, request));
    return choices[request] = std::move(choice);
}

void SingleOperator::Prepare(const AclCall& call, Source source) const
{
    AskHelper(call, kService, Request("prepare", source, ValuesOnHost(call, {})));
}

void SingleOperator::Infer(const AclCall& call, const Buffers& inputs)
{
    Channel& helper = AskHelper(call, kService, Request("infer", Source::Compiler, ValuesOnHost(call, inputs)));
    for (aclTensorDesc& output : outputs_) {
        output.type = static_cast<aclDataType>(helper.Number());
        output.dims = helper.Numbers();
    }
}

void SingleOperator::Run(const AclCall& call, Source source, const Buffers& inputs, const Buffers& outputs,
                         aclrtStream stream)
{
    call.StreamOf(stream);
    call.Require(inputs.size() == inputs_.size() && outputs.size() == outputs_.size(),
                 "there must be one buffer for each description");
    Values values = ValuesOnHost(call, inputs);
    std::shared_ptr<const Choice> choice = Choose(call, source, values);
    for (const int64_t i : choice->wanted) {
        const size_t bytes = aclGetTensorDescSize(&inputs_[i]);
        values[i] = Fetch(call, DataOf(call, inputs[i], bytes, Text("input ", i)), bytes, stream);
    }
    if (!choice->plan) choice = Choose(call, source, values);
    call.Require(choice->plan.has_value(), "the data of an input could not be read");

    Addresses addresses;
    const auto bind = [&](const char* role, const std::vector<Choice::Operand>& operands, const Buffers& buffers) {
        for (size_t i = 0; i < operands.size(); i++) {
            if (operands[i].key.empty()) continue;
            addresses[operands[i].key].push_back(DataOf(call, buffers[i], operands[i].bytes, Text(role, i)));
        }
    };
    bind("input ", choice->inputs, inputs);
    bind("output ", choice->outputs, outputs);
    choice->plan->RunInOwnWorkspace(call, addresses, stream);
    for (size_t i = 0; i < outputs_.size(); i++) outputs_[i].dims = choice->outputs[i].dims;
}

void SingleOperator::CopyOutputsTo(aclTensorDesc* const* descriptions) const
{
    for (size_t i = 0; i < outputs_.size(); i++) {
        descriptions[i]->type = outputs_[i].type;
        descriptions[i]->dims = outputs_[i].dims;
    }
}

}  // namespace glasscore::operators
