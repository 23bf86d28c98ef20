// The vendor's CPU debugging interface: memory that host and kernel share, and launches that need no device.
#pragma once

#include "glasscore/abi/cpu_debug.h"
#include "kernel_operator.h"
#include "securec.h"

enum class KernelMode { MIX_MODE = 0, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

using ::KernelMode;

inline void* GmAlloc(size_t size, GLASSCORE_SITE) { return glasscore::rt::GmAlloc(size, site); }
inline void GmFree(void* ptr, GLASSCORE_SITE) { glasscore::rt::GmFree(ptr, site); }

inline void SetKernelMode(KernelMode mode)
{
    using glasscore::TaskType;
    constexpr TaskType kTasks[] = {TaskType::MixAic1To2, TaskType::AicOnly, TaskType::AivOnly, TaskType::MixAic1To1};
    glasscore::rt::SetDebugTask(kTasks[static_cast<size_t>(mode)]);
}

}  // namespace AscendC

#define ICPU_SET_TILING_KEY(tilingKey) ::glasscore::rt::SetDebugTilingKey(tilingKey)

#define ICPU_RUN_KF(func, numBlocks, ...)                                            \
    do {                                                                             \
        ::glasscore::rt::ConfigureDebugLaunch(numBlocks, ::glasscore::Site::Here()); \
        (func)(__VA_ARGS__);                                                         \
    } while (false)
