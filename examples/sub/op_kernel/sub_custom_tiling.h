// What the host works out for each call, and hands to the kernel.
#pragma once

#include <cstdint>

struct SubCustomTilingData {
    uint32_t length;
    uint32_t tileLength;  // A whole number of 32-byte blocks
};
