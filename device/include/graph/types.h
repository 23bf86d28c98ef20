// The data types and formats of tensors, as host code names them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;
// GetSizeByDataType gives this plus the number of bits for a type smaller than a byte.
constexpr int kDataTypeSizeBitOffset = 1000;

enum DataType {
#define GLASSCORE_DATA_TYPE(name, number, bits) name = number,
#include "glasscore/operators/data_types.inc"
#undef GLASSCORE_DATA_TYPE
    DT_MAX
};

enum Format {
#define GLASSCORE_FORMAT(name, number) name = number,
#include "glasscore/operators/formats.inc"
#undef GLASSCORE_FORMAT
    FORMAT_END,
    FORMAT_MAX = 0xff
};

// -1 for a type with no fixed size.
inline int GetSizeByDataType(DataType type)
{
    static const struct {
        DataType type;
        int bits;
    } kWidths[] = {
#define GLASSCORE_DATA_TYPE(name, number, bits) {name, bits},
#include "glasscore/operators/data_types.inc"
#undef GLASSCORE_DATA_TYPE
    };
    for (const auto& width : kWidths) {
        if (width.type == type && width.bits != 0) {
            return width.bits % 8 == 0 ? width.bits / 8 : kDataTypeSizeBitOffset + width.bits;
        }
    }
    return -1;
}

inline int64_t GetSizeInBytes(int64_t element_count, DataType type)
{
    const int size = GetSizeByDataType(type);
    if (element_count < 0 || size < 0) {
        return -1;
    }
    return size < kDataTypeSizeBitOffset ? element_count * size
                                         : (element_count * (size - kDataTypeSizeBitOffset) + 7) / 8;
}

inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }

}  // namespace ge
