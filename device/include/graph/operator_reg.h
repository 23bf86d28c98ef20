// REG_OP, and the macros that register the functions of a TBE project's op_proto.
#pragma once

#include <algorithm>
#include <functional>

#include "graph/operator.h"

namespace glasscore::operators {

// What ATTR calls them.
namespace attribute_types {
using Int = int64_t;
using Float = float;
using Bool = bool;
using String = std::string;
using Type = ge::DataType;
using ListInt = std::vector<Int>;
using ListFloat = std::vector<Float>;
using ListBool = std::vector<Bool>;
using ListString = std::vector<String>;
using ListType = std::vector<Type>;
}  // namespace attribute_types

using PrototypeFunction = std::function<ge::graphStatus(ge::Operator&)>;

struct PrototypeFunctions {
    PrototypeFunction verify;
    PrototypeFunction infer;
};

inline PrototypeFunctions& PrototypeFunctionsOf(const std::string& type)
{
    static std::map<std::string, PrototypeFunctions> functions;
    return functions[type];
}

// For a function that takes the class which REG_OP defines.
template <typename Node, typename Function>
PrototypeFunction Typed(Function function)
{
    return [function](ge::Operator& op) {
        Node node(op);
        return function(node);
    };
}

// Answers Python's requests about one operator, until it has no more.
__attribute__((visibility("default"))) int ServePrototype(ge::Operator (*make)(), const PrototypeFunctions& functions);

template <typename Node>
int ServePrototype()
{
    return ServePrototype([]() -> ge::Operator { return Node(); }, PrototypeFunctionsOf(Node().GetOpType()));
}

inline PrototypeFunction InferLike(const char* input, const char* output)
{
    return [=](ge::Operator& op) { return op.UpdateOutputDesc(output, op.GetInputDesc(input)); };
}

}  // namespace glasscore::operators

// The op-info decides which dtypes run, so the lists here are not kept.
#define GLASSCORE_PORT(side, name, dynamic, ...)           \
    GlasscoreState().side.push_back({#name, dynamic, {}}); \
    GLASSCORE_NEXT_LINK(Glasscore_##side##_##name, __VA_ARGS__)

// Each link of a REG_OP chain ends a member function, adds its accessors, and opens the next function.
#define GLASSCORE_NEXT_LINK(link, ...) \
    link();                            \
    }                                  \
    __VA_ARGS__ void link()            \
    {                                  \
        (*this)

#define GLASSCORE_INPUT_ACCESSORS(name)                                            \
    ::ge::TensorDesc get_input_desc_##name() const { return GetInputDesc(#name); } \
    ::ge::graphStatus update_input_desc_##name(const ::ge::TensorDesc& desc) { return UpdateInputDesc(#name, desc); }

#define GLASSCORE_OUTPUT_ACCESSORS(name)                                             \
    ::ge::TensorDesc get_output_desc_##name() const { return GetOutputDesc(#name); } \
    ::ge::graphStatus update_output_desc_##name(const ::ge::TensorDesc& desc) { return UpdateOutputDesc(#name, desc); }

#define GLASSCORE_ATTRIBUTE_LINK(name, type)                                                 \
    GLASSCORE_NEXT_LINK(                                                                     \
        Glasscore_attribute_##name, auto get_attr_##name() const {                           \
            return GlasscoreAttribute<::glasscore::operators::attribute_types::type>(#name); \
        })

#define REG_OP(type)                                                                                   \
    namespace op {                                                                                     \
    class type : public ::ge::Operator {                                                               \
    public:                                                                                            \
        explicit type(const std::string& name = #type) : Operator(name, #type) { GlasscoreDeclare(); } \
        explicit type(const ::ge::Operator& node) : Operator(node) {}                                  \
        void GlasscoreDeclare()                                                                        \
        {                                                                                              \
            (*this)

#define INPUT(name, ...) GLASSCORE_PORT(inputs, name, false, GLASSCORE_INPUT_ACCESSORS(name))
#define OPTIONAL_INPUT INPUT
#define DYNAMIC_INPUT(name, ...) GLASSCORE_PORT(inputs, name, true, )
#define OUTPUT(name, ...) GLASSCORE_PORT(outputs, name, false, GLASSCORE_OUTPUT_ACCESSORS(name))
#define DYNAMIC_OUTPUT(name, ...) GLASSCORE_PORT(outputs, name, true, )

#define ATTR(name, type, ...)                                                               \
    GlasscoreSetDefault<::glasscore::operators::attribute_types::type>(#name, __VA_ARGS__); \
    GLASSCORE_ATTRIBUTE_LINK(name, type)
#define REQUIRED_ATTR(name, type) \
    GlasscoreState();             \
    GLASSCORE_ATTRIBUTE_LINK(name, type)

#define OP_END_FACTORY_REG(type) \
    GlasscoreState();            \
    }                            \
    }                            \
    ;                            \
    }

#define IMPLEMT_COMMON_INFERFUNC(function) static ::ge::graphStatus function([[maybe_unused]] ::ge::Operator& op)
#define IMPLEMT_INFERFUNC(type, function) static ::ge::graphStatus function([[maybe_unused]] op::type& op)
#define IMPLEMT_VERIFIER IMPLEMT_INFERFUNC
#define ELMTWISE_INFER_SHAPEANDTYPE(input, output) ::glasscore::operators::InferLike(input, output)

#define GLASSCORE_PROTOTYPE_FUNCTION(role, type, ...)               \
    [[maybe_unused]] static const auto& glasscore_##role##_##type = \
        ::glasscore::operators::PrototypeFunctionsOf(#type).role = __VA_ARGS__
#define COMMON_INFER_FUNC_REG(type, ...) GLASSCORE_PROTOTYPE_FUNCTION(infer, type, __VA_ARGS__)
#define INFER_FUNC_REG(type, ...) COMMON_INFER_FUNC_REG(type, ::glasscore::operators::Typed<op::type>(__VA_ARGS__))
#define VERIFY_FUNC_REG(type, ...) \
    GLASSCORE_PROTOTYPE_FUNCTION(verify, type, ::glasscore::operators::Typed<op::type>(__VA_ARGS__))
