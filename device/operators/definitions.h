// What an operator project's host code has registered.
#pragma once

#include <string>

#include "glasscore/operators/template_keys.h"
#include "register/tilingdata_base.h"

namespace glasscore::operators {

// Runs the constructor of each OpDef. glasscore/operators/definitions.py reads the result.
std::string DescribeDefinitions(const std::vector<tiling::Registration>& structs);

// Its place in the description.
size_t IndexOf(const TemplateKeys& keys);

}  // namespace glasscore::operators
