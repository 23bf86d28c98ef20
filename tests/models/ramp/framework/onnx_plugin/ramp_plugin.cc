// Takes over ONNX's Elu in opset 18. Its alpha becomes the slope.
#include <cstdio>

#include "register/register.h"

namespace domi {

static Status ParseElu(const ge::Operator& source, ge::Operator& target)
{
    ge::AscendString attributes;
    if (source.GetAttr("attribute", attributes) != ge::GRAPH_SUCCESS) return FAILED;
    std::puts("a plugin may print");
    const string text = attributes.GetString(), key = "\"f\": \"";
    target.SetAttr("slope", std::stof(text.substr(text.find(key) + key.size())));
    return SUCCESS;
}

REGISTER_CUSTOM_OP("Ramp")
    .FrameworkType(ONNX)
    .OriginOpType({"ai.onnx::17::Elu", "ai.onnx::18::Elu"})
    .ParseParamsByOperatorFn(ParseElu);

}  // namespace domi
