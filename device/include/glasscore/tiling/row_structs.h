// The vector library's tiling structs as a kernel sees them, and the enums that kernel and host share. C++11.
#pragma once

#include <stdint.h>

#include "glasscore/tiling/row_fields.h"

namespace AscendC {

enum class ReducePattern : uint32_t {
    AR,
    RA,
    R,
    ARA,
    ARAR,
    ARARA,
    ARARAR,
    ARARARA,
    ARARARAR,
    ARARARARA,
    RAR,
    RARA,
    RARAR,
    RARARA,
    RARARAR,
    RARARARA
};

enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };

namespace tiling {

#define GLASSCORE_FIELD(Type, name) Type name = 0;
#define GLASSCORE_STRUCT(Name, FIELDS) \
    struct Name {                      \
        FIELDS(GLASSCORE_FIELD)        \
    };
GLASSCORE_ROW_TILINGS(GLASSCORE_STRUCT)
#undef GLASSCORE_STRUCT
#undef GLASSCORE_FIELD

}  // namespace tiling
}  // namespace AscendC
