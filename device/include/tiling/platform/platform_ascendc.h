// What tiling code may ask about the chip.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "platform/platform_infos_def.h"
#include "platform/soc_spec.h"

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

enum class SocVersion {
    ASCEND910,
    ASCEND910B,
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    ASCEND910_95 = ASCEND950,
    ASCEND910_93,  // Never reported: an A3 answers as an A2
    RESERVED_VERSION = 99999
};

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class __attribute__((visibility("default"))) PlatformAscendC {
public:
    PlatformAscendC() = delete;
    explicit PlatformAscendC(fe::PlatFormInfos* platformInfo) : chip_(platformInfo) {}

    uint32_t GetCoreNum() const { return Chip().vectorCores; }
    uint32_t GetCoreNumAic() const { return Chip().cubeCores; }
    uint32_t GetCoreNumAiv() const { return Chip().vectorCores; }
    uint32_t GetCoreNumVector() const { return Chip().extraVectorCores; }
    uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const;
    uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const
    {
        return CalcTschNumBlocks(sliceNum, aicCoreNum, aivCoreNum);
    }

    SocVersion GetSocVersion() const;
    NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(Chip().arch); }
    uint32_t GetVecRegLen() const { return 0; }  // No modelled chip has vector registers

    void GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const;
    void GetCoreMemBw(const CoreMemType& memType, uint64_t& bwSize) const;
    void ReserveLocalMemory(ReservedSize size) { reservedUbBytes_ = 8192U << static_cast<uint32_t>(size); }

    uint32_t GetLibApiWorkSpaceSize() const;
    uint32_t GetResGroupBarrierWorkSpaceSize() const;
    uint32_t GetResCubeGroupWorkSpaceSize() const;

private:
    const fe::PlatFormInfos& Chip() const;

    fe::PlatFormInfos* chip_;
    uint32_t reservedUbBytes_ = 0;
};

class __attribute__((visibility("default"))) PlatformAscendCManager {
public:
    // The first chip that a program names stays its chip. Null if there is no chip of that name.
    static PlatformAscendC* GetInstance(const char* customSocVersion);
    static PlatformAscendC* GetInstance() { return GetInstance(nullptr); }
};

}  // namespace platform_ascendc
