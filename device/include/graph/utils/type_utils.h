// Sizes and names of data types and formats.
#pragma once

#include <cstdint>
#include <string>

#include "graph/types.h"

namespace ge {

class TypeUtils {
public:
    static bool GetDataTypeLength(DataType type, uint32_t& length)
    {
        const int size = GetSizeByDataType(type);
        if (size > 0) {
            length = static_cast<uint32_t>(size);
        }
        return size > 0;
    }

    static std::string DataTypeToSerialString(DataType type)
    {
        switch (type) {
#define GLASSCORE_DATA_TYPE(name, number, bits) \
    case name: return #name;
#include "glasscore/operators/data_types.inc"
#undef GLASSCORE_DATA_TYPE
            default: return "UNDEFINED";
        }
    }

    static std::string FormatToSerialString(Format format)
    {
        switch (format) {
#define GLASSCORE_FORMAT(name, number) \
    case name: return std::string(#name).substr(sizeof("FORMAT"));
#include "glasscore/operators/formats.inc"
#undef GLASSCORE_FORMAT
            default: return "RESERVED";
        }
    }
};

}  // namespace ge
