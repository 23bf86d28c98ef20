// The attributes of a single operator's call.
#pragma once

#include <map>
#include <string>

#include "acl/acl_op.h"

struct aclopAttr {
    std::map<std::string, std::string> values;  // Each as JSON
};
