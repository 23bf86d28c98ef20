// The program that a TBE project's op_proto becomes. It answers glasscore/operators/op_info/op_proto.py.
#include "graph/operator_reg.h"
#include "operators/json.h"
#include "operators/worker.h"

namespace glasscore::operators {
namespace {

using Side = std::vector<std::vector<ge::Tensor>>;

ge::Tensor ReadTensor(Channel& python)
{
    const auto type = static_cast<ge::DataType>(python.Number());
    const auto format = static_cast<ge::Format>(python.Number());
    const ge::Shape shape(python.Numbers());
    std::vector<uint8_t> data;
    for (const std::string& value : python.List([&] { return python.Bytes(); }))
        data.assign(value.begin(), value.end());
    return {ge::TensorDesc(shape, format, type), data};
}

Side ReadSide(Channel& python)
{
    return python.List([&] { return python.List([&] { return ReadTensor(python); }); });
}

void ReadAttributes(Channel& python, NodeState& node)
{
    for (int64_t left = python.Number(); left > 0; left--) {
        AttributeValue& value = node.attributes[python.Bytes()];
        value.numbers = python.List([&] { return std::strtold(python.Bytes().c_str(), nullptr); });
        value.texts = python.List([&] { return python.Bytes(); });
    }
}

std::string Defaults(const NodeState& node)
{
    const auto number = [](long double value) {
        const bool isWhole = std::fabs(value) <= INT64_MAX && value == std::trunc(value);
        return isWhole ? Json(static_cast<int64_t>(value)) : Json(static_cast<double>(value));
    };
    const auto text = [](const std::string& value) { return JsonString(value); };
    std::string members;
    for (const auto& [name, value] : node.attributes) {
        const std::string items = value.texts.empty() ? JsonList(value.numbers, number) : JsonList(value.texts, text);
        members += Text(members.empty() ? "" : ", ", JsonString(name), ": ", items);
    }
    return Text(R"({"attributes": {)", members, "}}");
}

std::string OutputJson(const ge::Tensor& tensor)
{
    const ge::TensorDesc description = tensor.GetTensorDesc();
    return Text(R"({"dtype": )", int{description.GetDataType()}, R"(, "shape": )",
                Json(description.GetShape().GetDims()), "}");
}

std::string Infer(Channel& python, ge::Operator op, const PrototypeFunctions& functions)
{
    NodeState& node = op.GlasscoreState();
    const Side inputs = ReadSide(python);
    const Side outputs = ReadSide(python);
    ReadAttributes(python, node);
    // An op-info file may leave out optional inputs at the end.
    if (inputs.size() > node.inputs.size() || outputs.size() != node.outputs.size()) {
        return Text(R"({"mismatch": ")", node.inputs.size(), " inputs and ", node.outputs.size(), R"( outputs"})");
    }
    for (size_t i = 0; i < inputs.size(); i++) node.inputs[i].tensors = inputs[i];
    for (size_t i = 0; i < outputs.size(); i++) node.outputs[i].tensors = outputs[i];

    if (functions.verify && functions.verify(op) != ge::GRAPH_SUCCESS) return R"({"refused_by": "verifier"})";
    if (!functions.infer) return "{}";
    if (functions.infer(op) != ge::GRAPH_SUCCESS) return R"({"refused_by": "inference function"})";
    std::vector<ge::Tensor> inferred;
    for (const NodePort& port : node.outputs) inferred.insert(inferred.end(), port.tensors.begin(), port.tensors.end());
    return Text(R"({"outputs": )", JsonList(inferred, OutputJson), "}");
}

}  // namespace

int ServePrototype(ge::Operator (*make)(), const PrototypeFunctions& functions)
{
    return ServeRequests([&](const std::string& request, Channel& python) {
        return request == "defaults" ? Defaults(make().GlasscoreState()) : Infer(python, make(), functions);
    });
}

}  // namespace glasscore::operators
