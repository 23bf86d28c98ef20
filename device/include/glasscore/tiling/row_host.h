// The vector library's tiling structs as optiling classes, and what their host functions share. C++11.
#pragma once

#include "glasscore/tiling/row_scratch.h"
#include "glasscore/tiling/row_structs.h"
#include "graph/tensor.h"
#include "register/tilingdata_base.h"

#define GLASSCORE_FIELD(Type, name) TILING_DATA_FIELD_DEF(Type, name)
#define GLASSCORE_SET(Type, name) to.set_##name(plan.name);

// Deliver lets one host function fill either kind of struct.
#define GLASSCORE_CLASS(Name, FIELDS)                                                                    \
    namespace optiling {                                                                                 \
    BEGIN_TILING_DATA_DEF(Name)                                                                          \
    FIELDS(GLASSCORE_FIELD)                                                                              \
    END_TILING_DATA_DEF                                                                                  \
    }                                                                                                    \
    namespace glasscore {                                                                                \
    inline void Deliver(const AscendC::tiling::Name& plan, AscendC::tiling::Name& to) { to = plan; }     \
    inline void Deliver(const AscendC::tiling::Name& plan, optiling::Name& to) { FIELDS(GLASSCORE_SET) } \
    }
GLASSCORE_ROW_TILINGS(GLASSCORE_CLASS)
#undef GLASSCORE_CLASS
#undef GLASSCORE_SET
#undef GLASSCORE_FIELD

namespace glasscore {

// 0 for an axis that is missing or unknown.
inline uint32_t Extent(const ge::Shape& shape, size_t axis)
{
    return shape.GetDim(axis) < 0 ? 0 : static_cast<uint32_t>(shape.GetDim(axis));
}

// A shape as rows of its last axis.
struct RowShape {
    explicit RowShape(const ge::Shape& shape) : columns(Extent(shape, shape.GetDimNum() - 1))
    {
        for (size_t axis = 0; axis + 1 < shape.GetDimNum(); axis++) rows *= Extent(shape, axis);
    }

    uint32_t rows = 1;
    uint32_t columns;
};

// Never 0 bytes, which InitBuffer would refuse.
inline void ReportSizes(scratch::Need need, uint64_t least, uint64_t most, uint32_t& maxValue, uint32_t& minValue)
{
    minValue = static_cast<uint32_t>(scratch::Most(need.For(least), scratch::kBlock));
    maxValue = static_cast<uint32_t>(scratch::Most(need.For(most), minValue));
}

inline void ReportSize(uint64_t bytes, uint32_t& maxValue, uint32_t& minValue)
{
    ReportSizes({bytes, 0}, 0, 0, maxValue, minValue);
}

}  // namespace glasscore
