// What the vendor's build puts before the kernel of an operator project. The source that glasscore generates for each
// variant defines TILING_KEY_VAR and GLASSCORE_WORKSPACE_PARAMETER, includes this, and then the user's file.
#pragma once

#include "glasscore/abi/core.h"
#include "glasscore/abi/resources.h"
#include "glasscore/language.h"
#include "kernel_tiling/kernel_tiling.h"

namespace glasscore {

// The kernel gets the user's part of the workspace, which follows the system's.
template <>
__attribute__((no_sanitize("thread"))) inline uint8_t* LoadArgument<uint8_t*>(void* const* arguments, size_t index)
{
    uint8_t* const address = *static_cast<uint8_t**>(arguments[index]);
    if (index != GLASSCORE_WORKSPACE_PARAMETER) return address;
    rt::SetSystemWorkspace(address, Site::None());
    return reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(address) + kSystemWorkspaceBytes);
}

// Through the scalar unit, a word at a time. The pointer hooks must not see the accesses again.
template <typename T>
__attribute__((no_sanitize("thread"), noinline)) void LoadTiling(T& data, const void* tiling, size_t offset,
                                                                 GLASSCORE_SITE)
{
    auto* const base = static_cast<uint8_t*>(const_cast<void*>(tiling));
    auto* const to = reinterpret_cast<volatile uint8_t*>(&data);
    constexpr uint32_t kWord = alignof(T) < 8 ? alignof(T) : 8;
    for (size_t at = 0; at < sizeof(T) && !__is_empty(T); at += kWord) {
        const auto* const word = static_cast<const uint8_t*>(rt::ReadGlobal(base, base + offset + at, kWord, site));
        for (uint32_t i = 0; i < kWord; i++) to[at + i] = word[i];
    }
}

template <typename... Parameters>
constexpr size_t ParameterCount(void (* /*kernel*/)(Parameters...))
{
    return sizeof...(Parameters);
}

// Each key that the kernel tests leaves a symbol, which is how glasscore knows its branches.
template <uint64_t key>
struct TilingKeyBranch {
    static const char mark;

    static constexpr bool IsTaken() { return static_cast<void>(&mark), key == TILING_KEY_VAR; }
};

template <uint64_t key>
__attribute__((used)) const char TilingKeyBranch<key>::mark = 0;

}  // namespace glasscore

#undef TILING_KEY_IS
#define TILING_KEY_IS(key) (::glasscore::TilingKeyBranch<(key)>::IsTaken())
#undef TILING_KEY_LIST
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

#define REGISTER_TILING_DEFAULT(...) using GlasscoreRegisteredTiling [[maybe_unused]] = __VA_ARGS__
#define REGISTER_TILING_FOR_TILINGKEY(expression, ...) static_assert(sizeof(__VA_ARGS__) != 0)
#define REGISTER_NONE_TILING static_assert(true)

#define GET_TILING_DATA_WITH_STRUCT(type, name, tiling) \
    type name;                                          \
    ::glasscore::LoadTiling(name, tiling, 0);
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(GLASSCORE_DEFAULT_TILING, name, tiling)
#define GET_TILING_DATA_MEMBER(type, member, name, tiling) \
    decltype(type::member) name;                           \
    ::glasscore::LoadTiling(name, tiling, __builtin_offsetof(type, member));

#define __tiling_data_ptr__ __gm__
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, tiling) \
    __tiling_data_ptr__ type* name = reinterpret_cast<__tiling_data_ptr__ type*>(tiling);
#define COPY_TILING_WITH_STRUCT(type, source, name)               \
    type glasscore_copy_##name;                                   \
    ::glasscore::LoadTiling(glasscore_copy_##name, &(source), 0); \
    const type* name = &glasscore_copy_##name;
#define COPY_TILING_WITH_ARRAY(type, count, source, name)      \
    type glasscore_copy_##name[count];                         \
    ::glasscore::LoadTiling(glasscore_copy_##name, source, 0); \
    const type(*name)[count] = &glasscore_copy_##name;

// A template key's kernel type comes before what the kernel says.
#ifdef GLASSCORE_KEY_SETS_KERNEL_TYPE
#undef KERNEL_TASK_TYPE_DEFAULT
#define KERNEL_TASK_TYPE_DEFAULT(type) static_cast<void>(type)
#endif
