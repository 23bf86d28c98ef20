// Writes the JSON of a capture.
#pragma once

#include <string>

#include "machine/json_list.h"

namespace glasscore::profile {

template <typename Numbers>
std::string JsonNumbers(const Numbers& numbers)
{
    return JsonList(numbers, [](auto number) { return number; });
}

// An array of values that are JSON already, or numbers.
template <typename First, typename... Rest>
std::string JsonRow(const First& first, const Rest&... rest)
{
    return Text("[", first, Text(",", rest)..., "]");
}

}  // namespace glasscore::profile
