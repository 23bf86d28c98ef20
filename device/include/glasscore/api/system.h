// Which core this is, the workspace, and the vendor's constants.
#pragma once

#include "glasscore/abi/core.h"
#include "glasscore/abi/elementwise.h"
#include "glasscore/abi/resources.h"
#include "glasscore/abi/vector.h"
#include "glasscore/api/atomic.h"
#include "glasscore/language.h"
#include "glasscore/support.h"

inline int64_t get_block_idx(GLASSCORE_SITE) { return glasscore::rt::Identity(site).block; }
inline int64_t get_block_num(GLASSCORE_SITE) { return glasscore::rt::Identity(site).blocks; }
inline int64_t get_subblockid(GLASSCORE_SITE) { return glasscore::rt::Identity(site).subBlock; }
inline int64_t get_subblockdim(GLASSCORE_SITE) { return glasscore::rt::Identity(site).subBlocks; }

inline uint8_t* GetSysWorkSpacePtr(GLASSCORE_SITE) { return glasscore::rt::SystemWorkspace(site); }

namespace glasscore {

// A parameter that any integer fits, but worse than it fits a function of the user's own with the same name.
template <typename T>
struct LastResort {
    template <typename From, typename = decltype(static_cast<T>(*static_cast<From*>(nullptr)))>
    constexpr LastResort(const From& given) : value(static_cast<T>(given))
    {
    }

    T value;
};

}  // namespace glasscore

namespace AscendC {

constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr uint16_t ONE_REPEAT_BYTE_SIZE = 256;
constexpr uint8_t MAX_REPEAT_TIMES = 255;
constexpr int32_t DEFAULT_BLOCK_SIZE = 256;
constexpr int32_t DEFAULT_C0_SIZE = 32;
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr int32_t BLOCK_CUBE = 16;
constexpr int32_t CUBE_MAX_SIZE = 256;
constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
constexpr int32_t ONE_BLK_HALF_NUM = 16;
constexpr int32_t ONE_BLK_FLOAT_NUM = 8;
constexpr int32_t ONE_REPEAT_HALF_SIZE = 128;
constexpr int32_t ONE_REPEAT_FLOAT_SIZE = 64;
constexpr int32_t B16_BYTE_SIZE = 2;
constexpr int32_t B32_BYTE_SIZE = 4;
constexpr int32_t B16_DATA_NUM_PER_BLOCK = 16;
constexpr int32_t B32_DATA_NUM_PER_BLOCK = 8;
constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
constexpr int32_t K_MAX_DIM = 8;
constexpr uint32_t TMP_UB_SIZE = 8 * 1024;
constexpr uint32_t TOTAL_UB_SIZE = GLASSCORE_UB_BYTES;
constexpr uint32_t TOTAL_VEC_LOCAL_SIZE = TOTAL_UB_SIZE - TMP_UB_SIZE;
constexpr uint32_t TMP_UB_OFFSET = TOTAL_VEC_LOCAL_SIZE;
constexpr uint32_t TOTAL_L1_SIZE = GLASSCORE_L1_BYTES;
constexpr uint32_t TOTAL_L0A_SIZE = GLASSCORE_L0A_BYTES;
constexpr uint32_t TOTAL_L0B_SIZE = GLASSCORE_L0B_BYTES;
constexpr uint32_t TOTAL_L0C_SIZE = GLASSCORE_L0C_BYTES;
constexpr uint32_t RESERVED_WORKSPACE = glasscore::kSystemWorkspaceBytes;

inline int64_t GetBlockIdx(GLASSCORE_SITE)
{
    const glasscore::CoreIdentity& core = glasscore::rt::Identity(site);
    return int64_t{core.block} * core.subBlocks + core.subBlock;
}
inline int64_t GetBlockNum(GLASSCORE_SITE) { return get_block_num(site); }
inline int64_t GetSubBlockIdx(GLASSCORE_SITE) { return get_subblockid(site); }
inline int64_t GetSubBlockNum(GLASSCORE_SITE) { return get_subblockdim(site); }
inline int64_t GetTaskRatio(GLASSCORE_SITE) { return get_subblockdim(site); }
inline int64_t GetTaskRation(GLASSCORE_SITE) { return get_subblockdim(site); }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

template <typename T = void>
void GetArchVersion(uint32_t& /*coreVersion*/)
{
    GLASSCORE_UNSUPPORTED("GetArchVersion, whose values the vendor does not publish", T);
}

template <typename T = void>
__attribute__((noinline)) int64_t GetProgramCounter()
{
    GLASSCORE_ON_CHIP("GetProgramCounter", T);
    return reinterpret_cast<int64_t>(__builtin_return_address(0));
}

template <typename T = void>
void InitSocState(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("InitSocState", T);
    DisableDmaAtomic(site);
    glasscore::rt::SetMaskMode(false, site);
    glasscore::rt::SetMask(~uint64_t{0}, ~uint64_t{0}, site);
}

// The vendor's own helpers, of which the manual shows only this one.
struct AscendCUtils {
    // As SetCtrlSpr<48, 48>.
    template <typename T = void>
    static void SetOverflow(uint64_t value, GLASSCORE_SITE)
    {
        GLASSCORE_ON_CHIP("SetCtrlSpr", T);
        glasscore::rt::SetSaturation(glasscore::SaturationMode::FLOAT, value == 0, site);
    }
};

using ::GetSysWorkSpacePtr;
inline void SetSysWorkspaceForce(uint8_t* workspace, GLASSCORE_SITE)
{
    glasscore::rt::SetSystemWorkspace(workspace, site);
}

// Old kernels call this even where the framework has set the pointer, and has given them only the user's part.
inline void SetSysWorkspace(uint8_t* workspace, GLASSCORE_SITE)
{
    if (GetSysWorkSpacePtr(site) == nullptr) SetSysWorkspaceForce(workspace, site);
}
inline void SetSysWorkSpace(uint8_t* workspace, GLASSCORE_SITE) { SetSysWorkspace(workspace, site); }

// Counts from the system's pointer where one is set, since `workspace` may be the user's part already.
inline uint8_t* GetUserWorkspace(uint8_t* workspace, GLASSCORE_SITE)
{
    uint8_t* const system = GetSysWorkSpacePtr(site);
    return (system != nullptr ? system : workspace) + RESERVED_WORKSPACE;
}

constexpr uint32_t DivCeil(glasscore::LastResort<uint32_t> a, glasscore::LastResort<uint32_t> b)
{
    return b.value == 0 ? 0 : (a.value + b.value - 1) / b.value;
}
constexpr uint32_t Ceil(glasscore::LastResort<uint32_t> a, glasscore::LastResort<uint32_t> b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(glasscore::LastResort<uint32_t> a, glasscore::LastResort<uint32_t> b)
{
    return DivCeil(a, b) * b.value;
}
constexpr int32_t CeilDivision(glasscore::LastResort<int32_t> a, glasscore::LastResort<int32_t> b)
{
    return b.value == 0 ? 0 : (a.value + b.value - 1) / b.value;
}

}  // namespace AscendC
