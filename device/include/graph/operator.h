// A node of a graph, as a parser plugin or a TBE project's op_proto sees it.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "glasscore/operators/tensor_desc.h"
#include "graph/ascend_string.h"
#include "graph/ge_error_codes.h"
#include "graph/tensor.h"
#include "graph/types.h"

namespace glasscore::operators {

// One value or a list of them. A long double holds every int64 and every float.
struct AttributeValue {
    std::vector<long double> numbers;
    std::vector<std::string> texts;

    template <typename T>
    std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>> Add(T number)
    {
        numbers.push_back(static_cast<long double>(number));
    }

    void Add(const char* text) { texts.emplace_back(text); }
    void Add(const std::string& text) { texts.push_back(text); }
    void Add(const ge::AscendString& text) { texts.emplace_back(text.GetString()); }

    template <typename T>
    void Add(const std::vector<T>& items)
    {
        static_assert(!std::is_same_v<T, std::vector<int64_t>>, "glasscore does not model lists of lists here");
        for (const T& item : items) Add(item);
    }

    template <typename T>
    bool Read(T& value, size_t index = 0) const
    {
        if constexpr (std::is_class_v<T>) {
            if (index >= texts.size()) return false;
            value = T(texts[index].c_str());
        } else {
            if (index >= numbers.size()) return false;
            value = static_cast<T>(static_cast<std::conditional_t<std::is_enum_v<T>, int64_t, T>>(numbers[index]));
        }
        return true;
    }

    template <typename T>
    bool Read(std::vector<T>& items) const
    {
        items.clear();
        for (T item{}; Read(item, items.size());) items.push_back(item);
        return items.size() == numbers.size() + texts.size();
    }
};

// An input or an output. It has no tensor if it is absent, and any number if it is dynamic.
struct NodePort {
    std::string name;
    bool dynamic;
    std::vector<ge::Tensor> tensors;
};

using NodePorts = std::vector<NodePort>;

// Each of these gives null if there is none. The members of a dynamic port x are named x0, x1 and so on.
inline ge::Tensor* FindTensor(NodePorts& ports, const std::string& name)
{
    for (NodePort& port : ports) {
        for (size_t i = 0; i < port.tensors.size(); i++) {
            if (name == (port.dynamic ? port.name + std::to_string(i) : port.name)) return &port.tensors[i];
        }
    }
    return nullptr;
}

inline ge::Tensor* FindTensor(NodePorts& ports, size_t index)
{
    for (NodePort& port : ports) {
        if (index < port.tensors.size()) return &port.tensors[index];
        const size_t places = port.dynamic ? port.tensors.size() : 1;
        if (index < places) break;
        index -= places;
    }
    return nullptr;
}

struct NodeState {
    std::string name;
    std::string type;
    std::map<std::string, AttributeValue> attributes;
    NodePorts inputs;
    NodePorts outputs;
};

}  // namespace glasscore::operators

namespace ge {

// The vendor's header lets these through, and plugins rely on it.
using std::map;
using std::string;
using std::vector;

// Copies stand for the same node.
class Operator {
public:
    Operator() = default;
    explicit Operator(const std::string& type) : Operator(type, type) {}

    Operator(const std::string& name, const std::string& type)
    {
        state_->name = name;
        state_->type = type;
    }

    std::string GetName() const { return state_->name; }
    std::string GetOpType() const { return state_->type; }

    graphStatus GetName(AscendString& name) const
    {
        name = state_->name.c_str();
        return GRAPH_SUCCESS;
    }

    graphStatus GetOpType(AscendString& type) const
    {
        type = state_->type.c_str();
        return GRAPH_SUCCESS;
    }

    template <typename T>
    graphStatus GetAttr(const std::string& name, T& value) const
    {
        const auto found = state_->attributes.find(name);
        return found != state_->attributes.end() && found->second.Read(value) ? GRAPH_SUCCESS : GRAPH_FAILED;
    }

    template <typename T>
    Operator& SetAttr(const std::string& name, const T& value)
    {
        (state_->attributes[name] = {}).Add(value);
        return *this;
    }

    Operator& SetAttr(const std::string& name, std::initializer_list<int64_t> values)
    {
        return SetAttr(name, std::vector<int64_t>(values));
    }

    TensorDesc GetInputDesc(uint32_t index) const { return Describe(FindTensor(state_->inputs, index)); }
    TensorDesc GetOutputDesc(uint32_t index) const { return Describe(FindTensor(state_->outputs, index)); }
    TensorDesc GetInputDesc(const std::string& name) const { return Describe(FindTensor(state_->inputs, name)); }
    TensorDesc GetOutputDesc(const std::string& name) const { return Describe(FindTensor(state_->outputs, name)); }
    TensorDesc GetInputDescByName(const char* name) const { return GetInputDesc(name); }
    TensorDesc GetOutputDescByName(const char* name) const { return GetOutputDesc(name); }

    TensorDesc GetDynamicInputDesc(const std::string& name, uint32_t index) const
    {
        return GetInputDesc(name + std::to_string(index));
    }

    TensorDesc GetDynamicOutputDesc(const std::string& name, uint32_t index) const
    {
        return GetOutputDesc(name + std::to_string(index));
    }

    int32_t GetDynamicInputNum(const std::string& name) const { return Count(state_->inputs, name); }
    int32_t GetDynamicOutputNum(const std::string& name) const { return Count(state_->outputs, name); }
    size_t GetInputsSize() const { return static_cast<size_t>(Count(state_->inputs)); }
    size_t GetOutputsSize() const { return static_cast<size_t>(Count(state_->outputs)); }

    graphStatus TryGetInputDesc(const std::string& name, TensorDesc& description) const
    {
        if (FindTensor(state_->inputs, name) == nullptr) return GRAPH_FAILED;
        description = GetInputDesc(name);
        return GRAPH_SUCCESS;
    }

    // Only an input that the op-info marks with valueDepend has its data.
    graphStatus GetInputConstData(const std::string& name, Tensor& data) const
    {
        const Tensor* const tensor = FindTensor(state_->inputs, name);
        if (tensor == nullptr || tensor->GetSize() == 0) return GRAPH_FAILED;
        data = *tensor;
        return GRAPH_SUCCESS;
    }

    graphStatus UpdateInputDesc(const std::string& name, const TensorDesc& description)
    {
        return Update(FindTensor(state_->inputs, name), description);
    }

    graphStatus UpdateOutputDesc(const std::string& name, const TensorDesc& description)
    {
        return Update(FindTensor(state_->outputs, name), description);
    }

    graphStatus UpdateDynamicOutputDesc(const std::string& name, uint32_t index, const TensorDesc& description)
    {
        return UpdateOutputDesc(name + std::to_string(index), description);
    }

    glasscore::operators::NodeState& GlasscoreState() const { return *state_; }

protected:
    template <typename T>
    void GlasscoreSetDefault(const std::string& name, const T& value)
    {
        SetAttr(name, value);
    }

    template <typename T>
    T GlasscoreAttribute(const std::string& name) const
    {
        T value{};
        GetAttr(name, value);
        return value;
    }

private:
    static TensorDesc Describe(const Tensor* tensor)
    {
        return tensor != nullptr ? tensor->GetTensorDesc() : TensorDesc();
    }

    static graphStatus Update(Tensor* tensor, const TensorDesc& description)
    {
        return tensor != nullptr ? tensor->SetTensorDesc(description) : GRAPH_FAILED;
    }

    // The tensors of the port with this name, or of every port.
    static int32_t Count(const glasscore::operators::NodePorts& ports, const std::string& name = "")
    {
        size_t count = 0;
        for (const auto& port : ports) count += name.empty() || port.name == name ? port.tensors.size() : 0;
        return static_cast<int32_t>(count);
    }

    std::shared_ptr<glasscore::operators::NodeState> state_ = std::make_shared<glasscore::operators::NodeState>();
};

}  // namespace ge
