// The sticky mode that makes copies to GM add to, or compare with, what is there.
#pragma once

#include "glasscore/abi/transfer.h"
#include "glasscore/api/half.h"

namespace glasscore {

inline void EnableAtomic(Atomic operation, DType type, Site site)
{
    rt::SetAtomicOperation(operation, site);
    rt::SetAtomicType(type, site);
}

template <typename T>
void SetRawAtomicType(Site site)
{
    GLASSCORE_ON_CHIP("SetAtomicAdd", T);
    rt::SetAtomicType(kTypeOf<T>, site);
}

}  // namespace glasscore

namespace AscendC {

template <typename T>
void SetAtomicAdd(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetAtomicAdd", T);
    glasscore::EnableAtomic(glasscore::Atomic::Add, glasscore::kTypeOf<T>, site);
}

template <typename T>
void SetAtomicMax(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetAtomicMax", T);
    glasscore::EnableAtomic(glasscore::Atomic::Max, glasscore::kTypeOf<T>, site);
}

template <typename T>
void SetAtomicMin(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetAtomicMin", T);
    glasscore::EnableAtomic(glasscore::Atomic::Min, glasscore::kTypeOf<T>, site);
}

template <typename T>
void SetAtomicType(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetAtomicType", T);
    glasscore::rt::SetAtomicType(glasscore::kTypeOf<T>, site);
}

inline void DisableDmaAtomic(GLASSCORE_SITE) { glasscore::rt::SetAtomicType(glasscore::DType::Other, site); }
inline void SetAtomicNone(GLASSCORE_SITE) { DisableDmaAtomic(site); }

enum class AtomicDtype { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum class AtomicOp { ATOMIC_SUM };

template <AtomicDtype type, AtomicOp op, typename T = void>
void SetStoreAtomicConfig(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetStoreAtomicConfig", T);
    glasscore::rt::SetStoreAtomicType(static_cast<uint16_t>(type), site);
}

template <typename T = void>
void GetStoreAtomicConfig(uint16_t& atomicType, uint16_t& atomicOp, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetStoreAtomicConfig", T);
    atomicType = glasscore::rt::StoreAtomicType(site);
    atomicOp = static_cast<uint16_t>(AtomicOp::ATOMIC_SUM);
}

}  // namespace AscendC

// The compiler's intrinsics set the operation and the type apart.
inline void set_atomic_none(GLASSCORE_SITE) { AscendC::DisableDmaAtomic(site); }
inline void set_atomic_add(GLASSCORE_SITE) { glasscore::rt::SetAtomicOperation(glasscore::Atomic::Add, site); }

template <typename T = float>
void set_atomic_max(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetAtomicMax", T);
    glasscore::rt::SetAtomicOperation(glasscore::Atomic::Max, site);
}

template <typename T = float>
void set_atomic_min(GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetAtomicMin", T);
    glasscore::rt::SetAtomicOperation(glasscore::Atomic::Min, site);
}

template <typename T = int8_t>
void set_atomic_s8(GLASSCORE_SITE)
{
    glasscore::SetRawAtomicType<T>(site);
}

template <typename T = int16_t>
void set_atomic_s16(GLASSCORE_SITE)
{
    glasscore::SetRawAtomicType<T>(site);
}

template <typename T = int32_t>
void set_atomic_s32(GLASSCORE_SITE)
{
    glasscore::SetRawAtomicType<T>(site);
}

template <typename T = half>
void set_atomic_f16(GLASSCORE_SITE)
{
    glasscore::SetRawAtomicType<T>(site);
}

template <typename T = bfloat16_t>
void set_atomic_bf16(GLASSCORE_SITE)
{
    glasscore::SetRawAtomicType<T>(site);
}

template <typename T = float>
void set_atomic_f32(GLASSCORE_SITE)
{
    glasscore::SetRawAtomicType<T>(site);
}
