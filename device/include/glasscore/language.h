// The built-in macros, constants and variables of Ascend C.
#pragma once

#include "glasscore/abi/core.h"
#include "glasscore/abi/inlining.h"
#include "glasscore/launch.h"
#include "glasscore/qualifiers.h"
#include "glasscore/support.h"

#ifndef GM_ADDR
#define GM_ADDR __gm__ uint8_t*
#endif
#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

namespace AscendC {
constexpr int32_t MIX = ::glasscore::kCoupledCore;
constexpr int32_t AIC = ::glasscore::kCubeCore;
constexpr int32_t AIV = ::glasscore::kVectorCore;
}  // namespace AscendC

// The rewriter makes g_coreType a constant where the source needs one.
#define ASCEND_IS_AIV (g_coreType == ::AscendC::AIV)
#define ASCEND_IS_AIC (g_coreType == ::AscendC::AIC)
#define ASCEND_IS_NOT_AIV (g_coreType != ::AscendC::AIV)
#define ASCEND_IS_NOT_AIC (g_coreType != ::AscendC::AIC)

enum KernelMetaType : uint8_t {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2,
    KERNEL_TYPE_AICORE,
    KERNEL_TYPE_VECTORCORE,
    KERNEL_TYPE_MIX_AICORE,
    KERNEL_TYPE_MIX_VECTOR_CORE,
    KERNEL_TYPE_MAX
};

// The type is needed before the launch, so these only leave a mark for the rewriter.
#define KERNEL_TASK_TYPE_DEFAULT(type) ::glasscore::DefaultTaskMark(type)
#define KERNEL_TASK_TYPE(key, type) ::glasscore::KeyedTaskMark(key, type)

namespace glasscore {

constexpr void DefaultTaskMark(KernelMetaType /*type*/) {}
constexpr void KeyedTaskMark(uint64_t /*key*/, KernelMetaType /*type*/) {}

// An object, not a macro, so that users may have variables of the same name.
template <typename T, T (*read)(Site)>
struct BuiltinVariable {
    operator T() const { return read(Site::None()); }
};

}  // namespace glasscore

inline constexpr ::glasscore::BuiltinVariable<int64_t, ::glasscore::ReadBlockIndex> block_idx{};
inline constexpr ::glasscore::BuiltinVariable<int64_t, ::glasscore::ReadBlockCount> block_num{};
inline constexpr ::glasscore::BuiltinVariable<int32_t, ::glasscore::ReadCoreType> g_coreType{};

#ifdef GLASSCORE_UB_BYTES
constexpr uint64_t ASC_UB_SIZE = GLASSCORE_UB_BYTES;
constexpr uint64_t ASC_L1_SIZE = GLASSCORE_L1_BYTES;
constexpr uint64_t ASC_L0A_SIZE = GLASSCORE_L0A_BYTES;
constexpr uint64_t ASC_L0B_SIZE = GLASSCORE_L0B_BYTES;
constexpr uint64_t ASC_L0C_SIZE = GLASSCORE_L0C_BYTES;
constexpr uint64_t ASC_BT_SIZE = GLASSCORE_BT_BYTES;

namespace glasscore {
constexpr uint32_t kSystemWorkspaceBytes = (GLASSCORE_ARCH == 2201 || GLASSCORE_ARCH == 3002 ? 16 : 2) * 1024 * 1024;
}
#endif

// The rewriter shows these only to device code, where they cannot clash with the host's.
#ifndef GLASSCORE_REWRITE
using namespace ::glasscore::builtin;
#endif
