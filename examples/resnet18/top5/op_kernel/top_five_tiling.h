#pragma once

#include <cstdint>

constexpr uint32_t WINNERS = 5;

struct TopFiveTiling {
    uint32_t rows;
    uint32_t classes;
};
