// How a parser plugin says which of a framework's nodes an operator stands for.
#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "graph/operator.h"

namespace domi {

using ge::FAILED;
using ge::Status;
using ge::SUCCESS;
using std::string;
using std::vector;

enum FrameworkType { CAFFE = 0, MINDSPORE = 1, TENSORFLOW = 3, ANDROID_NN, ONNX, FRAMEWORK_RESERVED };
enum class ImplyType : unsigned { BUILDIN = 0, TVM, CUSTOM, AI_CPU, CCE, GELOCAL, HCCL, INVALID = 0xFFFFFFFF };

using ParseParamByOpFunc = std::function<Status(const ge::Operator&, ge::Operator&)>;

// Gives the operator each attribute of the node, under its own name.
inline Status AutoMappingByOpFn(const ge::Operator& source, ge::Operator& target)
{
    for (const auto& [name, value] : source.GlasscoreState().attributes) {
        target.GlasscoreState().attributes[name] = value;
    }
    return SUCCESS;
}

}  // namespace domi

namespace glasscore::operators {

struct ParserPlugin {
    std::string type;
    domi::FrameworkType framework = domi::FRAMEWORK_RESERVED;
    std::vector<std::string> originTypes;
    domi::ParseParamByOpFunc parse;
    std::string lacking;  // A function that it uses, and that is not modelled

    static std::vector<ParserPlugin>& All()
    {
        static std::vector<ParserPlugin> all;
        return all;
    }
};

}  // namespace glasscore::operators

namespace domi {

class OpRegistrationData {
public:
    explicit OpRegistrationData(const std::string& type) { plugin_.type = type; }

    OpRegistrationData& FrameworkType(domi::FrameworkType framework)
    {
        plugin_.framework = framework;
        return *this;
    }

    OpRegistrationData& OriginOpType(const std::string& type)
    {
        plugin_.originTypes.push_back(type);
        return *this;
    }

    OpRegistrationData& OriginOpType(const std::vector<ge::AscendString>& types)
    {
        for (const ge::AscendString& type : types) OriginOpType(type.GetString());
        return *this;
    }

    // A template, so that a braced list of literals, which suits both, goes to the next overload.
    template <typename = void>
    OpRegistrationData& OriginOpType(std::initializer_list<std::string> types)
    {
        for (const std::string& type : types) OriginOpType(type);
        return *this;
    }

    OpRegistrationData& OriginOpType(std::initializer_list<ge::AscendString> types)
    {
        return OriginOpType(std::vector<ge::AscendString>(types));
    }

    OpRegistrationData& ParseParamsByOperatorFn(const ParseParamByOpFunc& parse)
    {
        plugin_.parse = parse;
        return *this;
    }

    OpRegistrationData& ImplyType(domi::ImplyType) { return *this; }

    template <typename Function>
    OpRegistrationData& ParseParamsFn(const Function&)
    {
        return Lacking("ParseParamsFn");
    }

    template <typename Function>
    OpRegistrationData& ParseOpToGraphFn(const Function&)
    {
        return Lacking("ParseOpToGraphFn");
    }

    template <typename Function>
    OpRegistrationData& FusionParseParamsFn(const Function&)
    {
        return Lacking("FusionParseParamsFn");
    }

private:
    friend struct OpReceiver;

    OpRegistrationData& Lacking(const char* function)
    {
        plugin_.lacking = function;
        return *this;
    }

    glasscore::operators::ParserPlugin plugin_;
};

struct OpReceiver {
    OpReceiver(const OpRegistrationData& data) { glasscore::operators::ParserPlugin::All().push_back(data.plugin_); }
};

}  // namespace domi

#define GLASSCORE_PLUGIN_NAMED(number) glasscorePlugin##number
#define GLASSCORE_PLUGIN(number) GLASSCORE_PLUGIN_NAMED(number)
#define REGISTER_CUSTOM_OP(type) \
    [[maybe_unused]] static const ::domi::OpReceiver GLASSCORE_PLUGIN(__COUNTER__) = ::domi::OpRegistrationData(type)
