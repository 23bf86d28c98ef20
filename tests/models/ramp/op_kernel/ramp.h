#pragma once

#include <cstdint>

struct RampTiling {
    uint32_t count;
    float slope;
};
