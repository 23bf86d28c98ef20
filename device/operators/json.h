// Values as JSON text, for Python to read.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <vector>

#include "machine/json_list.h"

namespace glasscore::operators {

inline std::string Json(const char* text) { return text != nullptr ? JsonString(text) : "null"; }
inline std::string Json(bool value) { return value ? "true" : "false"; }
inline std::string Json(int64_t value) { return std::to_string(value); }
inline std::string Json(uint64_t value) { return std::to_string(value); }

inline std::string Json(double value)
{
    if (std::isnan(value)) return "NaN";
    if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr};
}

template <typename T>
std::string Json(const std::vector<T>& items)
{
    return JsonList(items, [](const T& item) { return Json(item); });
}

// As a string of hexadecimal digits.
inline std::string JsonBytes(const void* data, size_t bytes)
{
    constexpr const char* kDigits = "0123456789abcdef";
    std::string json = "\"";
    for (size_t i = 0; i < bytes; i++) {
        const uint8_t byte = static_cast<const uint8_t*>(data)[i];
        json += {kDigits[byte >> 4], kDigits[byte & 0xF]};
    }
    return json + "\"";
}

}  // namespace glasscore::operators
