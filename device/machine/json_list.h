// A JSON array.
#pragma once

#include <string>

#include "machine/text.h"

namespace glasscore {

// `describe` makes each item a number, or text that is JSON already.
template <typename Items, typename Describe>
std::string JsonList(const Items& items, Describe&& describe)
{
    std::string json = "[";
    for (const auto& item : items) {
        if (json.size() > 1) json += ',';
        AppendText(json, describe(item));
    }
    return json + "]";
}

}  // namespace glasscore
