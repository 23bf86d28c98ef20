// What the toolchain's rewriting of a source calls. It is included before every source, and names nothing globally.
#pragma once

#include "glasscore/abi/core.h"
#include "glasscore/abi/kernel.h"
#include "glasscore/qualifiers.h"
#include "glasscore/support.h"

namespace glasscore {

// kernel<<<blocks, ...>>>(arguments) becomes (Configure(site, blocks, ...), kernel(arguments)).
template <typename Unused = int>
inline void Configure(Site site, int64_t blocks, Unused /*l2ctrl*/ = {}, void* stream = nullptr)
{
    rt::ConfigureLaunch(blocks, stream, site);
}

template <typename T>
inline constexpr Parameter kParameter{kTypeOf<T> == DType::Other ? ParameterKind::Struct : ParameterKind::Scalar,
                                      kTypeOf<T>, sizeof(T)};
template <typename T>
inline constexpr Parameter kParameter<T*>{ParameterKind::Pointer, kTypeOf<T>, sizeof(T*)};

template <typename T, bool = __is_enum(T)>
struct Stored {
    using Type = T;
};
template <typename T>
struct Stored<T, true> {
    using Type = __underlying_type(T);
};

template <size_t... indices>
struct Indices {};
template <size_t count, size_t... indices>
struct CountUp : CountUp<count - 1, count - 1, indices...> {};
template <size_t... indices>
struct CountUp<0, indices...> : Indices<indices...> {};

// Arguments lie in the host's heap, perhaps just past a borrowed array: the pointer hooks must not see them read.
template <typename T>
__attribute__((no_sanitize("thread"))) T LoadArgument(void* const* arguments, size_t index)
{
    return *static_cast<T*>(arguments[index]);
}

// `Kernel` is the struct that the rewriter wraps around a kernel's body.
template <typename Kernel, typename Signature>
struct Entry;

template <typename Kernel, typename... Parameters>
struct Entry<Kernel, void (*)(Parameters...)> {
    static_assert((__is_trivially_copyable(Parameters) && ...),
                  "a kernel's parameters must be scalars, plain structs or pointers to global memory");

    template <size_t... indices>
    static void Unpack([[maybe_unused]] void* const* arguments, Indices<indices...> /*unused*/)
    {
        Kernel::GlasscoreBody()(LoadArgument<Parameters>(arguments, indices)...);
    }
    static void Invoke(void* const* arguments) { Unpack(arguments, CountUp<sizeof...(Parameters)>()); }

    static KernelInfo Info()
    {
        static constexpr Parameter parameters[] = {kParameter<typename Stored<Parameters>::Type>..., {}};
        KernelInfo info = Kernel::GlasscoreInfo();
        info.parameters = parameters;
        info.parameterCount = sizeof...(Parameters);
        info.invoke = Invoke;
        return info;
    }

    // The priority runs it before the user's own initialisers, and keeps it when those are dropped from a device pass.
    struct Registrar {
        Registrar() { rt::RegisterKernel(Info()); }
    };
    static Registrar registrar;

    static void Enter(Parameters... values)
    {
        static_cast<void>(&registrar);
        void* const arguments[] = {&values..., nullptr};
        rt::EnterKernel(Info(), arguments);
    }
};

template <typename Kernel, typename... Parameters>
typename Entry<Kernel, void (*)(Parameters...)>::Registrar Entry<Kernel, void (*)(Parameters...)>::registrar
    __attribute__((init_priority(101)));

// For the overloads that stand in for explicit specialisations inside a class.
template <bool enabled>
struct EnableIf {};
template <>
struct EnableIf<true> {
    using Type = int;
};

// Hides what `this` points to until its class template is instantiated.
template <typename T>
__attribute__((always_inline)) constexpr T* Dependent(T* self)
{
    return self;
}

// A cast to an on-chip pointer goes through one of these.
template <Position position>
struct OnChip {
    void* pointer;

    template <typename From>
    explicit OnChip(From address) : pointer(rt::LocalPointer(position, (uint64_t)address))
    {
    }
    explicit OnChip(decltype(nullptr)) : pointer(nullptr) {}
    template <typename T>
    explicit operator T*() const
    {
        return static_cast<T*>(pointer);
    }
};

// The values of g_coreType.
constexpr int32_t kCoupledCore = 0;
constexpr int32_t kCubeCore = 1;
constexpr int32_t kVectorCore = 2;

inline int64_t ReadBlockIndex(Site site) { return rt::Identity(site).block; }
inline int64_t ReadBlockCount(Site site) { return rt::Identity(site).blocks; }
inline int32_t ReadCoreType(Site site)
{
    const CoreKind kind = rt::Identity(site).kind;
    if (kind == CoreKind::Coupled) return kCoupledCore;
    return kind == CoreKind::Cube ? kCubeCore : kVectorCore;
}

// The scalar functions of device code. The empty pack ranks each below any overload of the user's or the library's,
// and the parentheses keep a user's macro off the name.
namespace builtin {

template <typename Left, typename Right, typename... Nothing>
constexpr auto(min)(Left left, Right right, Nothing... /*unused*/)
{
    using Common = decltype(true ? Left(left) : Right(right));
    return Common(right) < Common(left) ? Common(right) : Common(left);
}

template <typename Left, typename Right, typename... Nothing>
constexpr auto(max)(Left left, Right right, Nothing... /*unused*/)
{
    using Common = decltype(true ? Left(left) : Right(right));
    return Common(left) < Common(right) ? Common(right) : Common(left);
}

template <typename T, typename... Nothing>
constexpr T(abs)(T value, Nothing... /*unused*/)
{
    return T(0) < value ? value : T(T(0) - value);
}

template <typename T, typename... Nothing>
constexpr T(sqrt)(T value, Nothing... /*unused*/)
{
    return T(__builtin_sqrt(static_cast<double>(value)));
}

}  // namespace builtin
}  // namespace glasscore
