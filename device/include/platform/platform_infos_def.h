// The figures of a chip, as tiling code receives them. Read them through platform_ascendc::PlatformAscendC.
#pragma once

#include <stdint.h>

namespace fe {

class PlatFormInfos {
public:
    uint32_t GetCoreNum() const { return vectorCores; }

    uint32_t arch = 0;  // __NPU_ARCH__
    uint32_t cubeCores = 0;
    uint32_t vectorCores = 0;
    uint32_t extraVectorCores = 0;  // Those of a 310P, beside its AI Cores
    uint64_t ubBytes = 0;
    uint64_t l1Bytes = 0;
    uint64_t l0aBytes = 0;
    uint64_t l0bBytes = 0;
    uint64_t l0cBytes = 0;
    uint64_t biasTableBytes = 0;
    uint64_t fixpipeBufferBytes = 0;
    uint64_t l2Bytes = 0;
    uint64_t memoryBytes = 0;
    uint64_t l2BytesPerCycle = 0;
    uint64_t memoryBytesPerCycle = 0;
};

}  // namespace fe

namespace glasscore {

// The chip of this name, or for a null or empty name the chip of the run. Null if there is no such chip.
__attribute__((visibility("default"))) fe::PlatFormInfos* FindPlatform(const char* name);

}  // namespace glasscore
