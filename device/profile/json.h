// Writes the JSON of a capture.
#pragma once

#include <string>

#include "machine/text.h"

namespace glasscore::profile {

// An array of what `describe` makes of each item.
template <typename Items, typename Describe>
std::string JsonArray(const Items& items, Describe&& describe)
{
    std::string json = "[";
    for (const auto& item : items) {
        if (json.size() > 1) json += ',';
        AppendText(json, describe(item));
    }
    return json + "]";
}

template <typename Numbers>
std::string JsonArray(const Numbers& numbers)
{
    return JsonArray(numbers, [](auto number) { return number; });
}

// An array of values that are JSON already, or numbers.
template <typename First, typename... Rest>
std::string JsonRow(const First& first, const Rest&... rest)
{
    return Text("[", first, Text(",", rest)..., "]");
}

}  // namespace glasscore::profile
