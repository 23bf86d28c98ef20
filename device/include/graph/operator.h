// A node of a graph, as a parser plugin sees it.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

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

struct NodeState {
    std::string name;
    std::string type;
    std::map<std::string, AttributeValue> attributes;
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

    glasscore::operators::NodeState& GlasscoreState() const { return *state_; }

private:
    std::shared_ptr<glasscore::operators::NodeState> state_ = std::make_shared<glasscore::operators::NodeState>();
};

}  // namespace ge
