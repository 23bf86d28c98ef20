// What the macros of template_argument.h build on the host.
#pragma once

#include <cstdint>
#include <vector>

namespace glasscore {
namespace operators {

struct TemplateParameter {
    const char* kind;
    const char* name;  // Empty for a setting of a selection
    uint32_t bits;
    std::vector<uint64_t> values;  // Those of a "uint" start with the way in which they are listed
};

using TemplateParameters = std::vector<TemplateParameter>;

template <typename... Numbers>
std::vector<uint64_t> Values(Numbers... numbers)
{
    return {static_cast<uint64_t>(numbers)...};
}

// It must last as long as the program.
class __attribute__((visibility("default"))) TemplateKeys {
public:
    TemplateKeys(const char* type, TemplateParameters declared);

    bool Select(std::vector<TemplateParameters> selected);

    // The first argument is in the lowest bits: a "uint" as its place among the declared values, any other as itself.
    // All ones if the arguments are not those of a selection.
    uint64_t Encode(const std::vector<uint64_t>& arguments) const;

    const char* opType;
    TemplateParameters parameters;
    std::vector<TemplateParameters> selections;
};

}  // namespace operators
}  // namespace glasscore
