// Builds the text of messages.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "glasscore/abi/types.h"

namespace glasscore {

// As users spell them in Ascend C, less any `_t`.
const char* NameOf(DType type);
const char* NameOf(Pipe pipe);
const char* NameOf(Position position);

std::string Hex(uint64_t value);
std::string JsonString(std::string_view text);

template <typename T>
void AppendText(std::string& text, const T& part)
{
    if constexpr (std::is_enum_v<T>) {
        text += NameOf(part);
    } else if constexpr (std::is_arithmetic_v<T>) {
        text += std::to_string(part);
    } else {
        text += part;
    }
}

// Joins strings, numbers and enums that have a NameOf.
template <typename... Parts>
std::string Text(const Parts&... parts)
{
    std::string text;
    (AppendText(text, parts), ...);
    return text;
}

}  // namespace glasscore
