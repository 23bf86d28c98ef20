#pragma once

#include <stdint.h>

constexpr uint32_t kBlocks = 4;
constexpr uint32_t kLength = 256;

struct ScaleTiling {
    uint32_t blockLength;
    float factor;
};
