#include "machine/text.h"

#include <array>
#include <cinttypes>
#include <cstdio>

namespace glasscore {

const char* NameOf(DType type)
{
    static constexpr std::array kNames{"other",    "bool",  "int4",   "int8",  "uint8", "int16",  "uint16", "half",
                                       "bfloat16", "int32", "uint32", "float", "int64", "uint64", "double"};
    return kNames.at(static_cast<size_t>(type));
}

const char* NameOf(Pipe pipe)
{
    static constexpr std::array kNames{"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX", "ALL"};
    return static_cast<size_t>(pipe) < kNames.size() ? kNames[static_cast<size_t>(pipe)] : "?";
}

const char* NameOf(Position position)
{
    static constexpr std::array kNames{"GM",  "A1",    "A2",     "B1",      "B2",  "C1",   "C2",        "CO1",
                                       "CO2", "VECIN", "VECOUT", "VECCALC", "SPM", "TSCM", "C2PIPE2GM", "C2PIPE2LOCAL"};
    return static_cast<size_t>(position) < kNames.size() ? kNames[static_cast<size_t>(position)] : "MAX";
}

std::string Hex(uint64_t value)
{
    std::array<char, 24> text{};
    std::snprintf(text.data(), text.size(), "0x%" PRIx64, value);
    return text.data();
}

std::string JsonString(std::string_view text)
{
    std::string json = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\') json += '\\';
        if (static_cast<uint8_t>(letter) >= 0x20) {
            json += letter;
            continue;
        }
        std::array<char, 8> escape{};
        std::snprintf(escape.data(), escape.size(), "\\u%04x", letter);
        json += escape.data();
    }
    return json + '"';
}

}  // namespace glasscore
