// The manual's rules for a Matmul's types, tiling and shapes.
#pragma once

#include "library/matmul/job.h"

namespace glasscore::matmul {

// Each of these stops the core at a fault that leaves nothing to compute.
void CheckTypes(Core& core, const Job& job);
void CheckTiling(Core& core, const Job& job);
void CheckBiasType(Core& core, const Job& job, Site site);
void CheckInputs(Core& core, const Job& job, const char* api, Site site);

// The bytes of L1 that the manual counts for the tiling.
int64_t NominalL1Bytes(const Job& job, Side side);
int64_t NominalL1Bytes(const Job& job, const Chip& chip);

// Stops the core with a `bad-parameter` finding.
[[noreturn]] void Refuse(Core& core, Site site, const std::string& message, const std::string& help);

}  // namespace glasscore::matmul
