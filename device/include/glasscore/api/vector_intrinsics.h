// The compiler's own element-wise instructions, on __ubuf__ pointers. They take their mask from the mask register.
#pragma once

#include "glasscore/abi/core.h"
#include "glasscore/api/vector_select.h"

namespace glasscore::raw {

using Byte = Narrow<uint8_t>;
using Word = Narrow<uint16_t>;

template <typename T>
using NotDeduced = typename std::enable_if<true, T>::type;

inline VectorCall Call(const char* api, Site site, Byte repeat) { return Repeated(api, site, 0, repeat, false); }

template <typename T>
VectorOperand At(const T* pointer, Field blockStride, Field repeatStride, Site site)
{
    return {rt::LocalAt(pointer, kTypeOf<T>, site), blockStride, repeatStride};
}

// One vconv instruction. There are so many that they are objects, which cost less to compile than functions.
template <typename From, typename To>
struct Conversion {
    using Pointee = std::conditional_t<kTypeOf<To> == DType::Int4, void, To>;
    using Source = std::conditional_t<kTypeOf<From> == DType::Int4, void, From>;

    void operator()(Pointee* dst, const Source* src, Byte repeat, Word dstBlock, Word srcBlock, Word dstRepeat,
                    Word srcRepeat, GLASSCORE_SITE) const
    {
        rt::Cast(Call(name, site, repeat), At(static_cast<To*>(dst), dstBlock, dstRepeat, site),
                 At(static_cast<const From*>(src), srcBlock, srcRepeat, site), mode);
    }

    const char* name;
    RoundMode mode;
};

}  // namespace glasscore::raw

inline void set_vector_mask(uint64_t high, uint64_t low, GLASSCORE_SITE) { glasscore::rt::SetMask(high, low, site); }
inline void set_mask_norm(GLASSCORE_SITE) { glasscore::rt::SetMaskMode(false, site); }
inline void set_mask_count(GLASSCORE_SITE) { glasscore::rt::SetMaskMode(true, site); }

template <typename T>
void set_deqscale(T scale, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetDeqScale", T);
    glasscore::rt::SetDeqScale(glasscore::BitsOfValue(scale), site);
}

template <typename T>
void set_cmpmask(const T* src, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("SetCmpMask", T);
    glasscore::rt::SetCmpMask(glasscore::rt::LocalAt(src, glasscore::DType::UInt8, site), site);
}

template <typename T>
void get_cmpmask(T* dst, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("GetCmpMask", T);
    glasscore::rt::GetCmpMask(glasscore::rt::LocalAt(dst, glasscore::DType::UInt8, site), site);
}

// The parameters that end every instruction with one source tensor, and with two.
#define GLASSCORE_ONE_SOURCE                                                                   \
    glasscore::raw::Byte repeat, glasscore::raw::Word dstBlock, glasscore::raw::Word srcBlock, \
        glasscore::raw::Word dstRepeat, glasscore::raw::Word srcRepeat
#define GLASSCORE_TWO_SOURCES                                                                                    \
    glasscore::raw::Byte repeat, [[maybe_unused]] glasscore::raw::Byte dstBlock, glasscore::raw::Byte src0Block, \
        glasscore::raw::Byte src1Block, [[maybe_unused]] glasscore::raw::Byte dstRepeat,                         \
        glasscore::raw::Byte src0Repeat, glasscore::raw::Byte src1Repeat
#define GLASSCORE_AT(name) glasscore::raw::At(name, name##Block, name##Repeat, site)

// `api` is the function of the API that the instruction stands behind, and so its support key.
#define GLASSCORE_UNARY(name, api)                                                                     \
    template <typename T>                                                                              \
    void name(T* dst, const T* src, GLASSCORE_ONE_SOURCE, GLASSCORE_SITE)                              \
    {                                                                                                  \
        GLASSCORE_ON_CHIP(#api, T);                                                                    \
        glasscore::rt::Arithmetic(glasscore::VectorOp::api, glasscore::raw::Call(#name, site, repeat), \
                                  GLASSCORE_AT(dst), GLASSCORE_AT(src), glasscore::TensorOrScalar());  \
    }

GLASSCORE_UNARY(vabs, Abs)
GLASSCORE_UNARY(vexp, Exp)
GLASSCORE_UNARY(vln, Ln)
GLASSCORE_UNARY(vrec, Reciprocal)
GLASSCORE_UNARY(vrsqrt, Rsqrt)
GLASSCORE_UNARY(vsqrt, Sqrt)
GLASSCORE_UNARY(vrelu, Relu)
GLASSCORE_UNARY(vnot, Not)
#undef GLASSCORE_UNARY

#define GLASSCORE_BINARY(name, api)                                                                    \
    template <typename T, typename U>                                                                  \
    void name(T* dst, const U* src0, const U* src1, GLASSCORE_TWO_SOURCES, GLASSCORE_SITE)             \
    {                                                                                                  \
        GLASSCORE_ON_CHIP(#api, U);                                                                    \
        glasscore::rt::Arithmetic(glasscore::VectorOp::api, glasscore::raw::Call(#name, site, repeat), \
                                  GLASSCORE_AT(dst), GLASSCORE_AT(src0), GLASSCORE_AT(src1));          \
    }

GLASSCORE_BINARY(vadd, Add)
GLASSCORE_BINARY(vsub, Sub)
GLASSCORE_BINARY(vmul, Mul)
GLASSCORE_BINARY(vdiv, Div)
GLASSCORE_BINARY(vmax, Max)
GLASSCORE_BINARY(vmin, Min)
GLASSCORE_BINARY(vand, And)
GLASSCORE_BINARY(vor, Or)
GLASSCORE_BINARY(vaddrelu, AddRelu)
GLASSCORE_BINARY(vsubrelu, SubRelu)
GLASSCORE_BINARY(vmla, MulAddDst)
GLASSCORE_BINARY(vmadd, FusedMulAdd)
GLASSCORE_BINARY(vmaddrelu, MulAddRelu)
#undef GLASSCORE_BINARY

#define GLASSCORE_WITH_SCALAR(name, api, op)                                                                    \
    template <typename T, typename U>                                                                           \
    void name(T* dst, const U* src, glasscore::raw::NotDeduced<U> scalar, GLASSCORE_ONE_SOURCE, GLASSCORE_SITE) \
    {                                                                                                           \
        GLASSCORE_ON_CHIP(#api, U);                                                                             \
        glasscore::rt::Arithmetic(glasscore::VectorOp::op, glasscore::raw::Call(#name, site, repeat),           \
                                  GLASSCORE_AT(dst), GLASSCORE_AT(src), glasscore::Scalar(scalar));             \
    }

GLASSCORE_WITH_SCALAR(vadds, Adds, Add)
GLASSCORE_WITH_SCALAR(vmuls, Muls, Mul)
GLASSCORE_WITH_SCALAR(vmaxs, Maxs, Max)
GLASSCORE_WITH_SCALAR(vmins, Mins, Min)
GLASSCORE_WITH_SCALAR(vlrelu, LeakyRelu, LeakyRelu)
GLASSCORE_WITH_SCALAR(vaxpy, Axpy, MulAddDst)
GLASSCORE_WITH_SCALAR(vshl, ShiftLeft, ShiftLeft)
#undef GLASSCORE_WITH_SCALAR

template <typename T>
void vshr(T* dst, const T* src, glasscore::raw::NotDeduced<T> distance, GLASSCORE_ONE_SOURCE, bool round,
          GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ShiftRight", T);
    glasscore::rt::Arithmetic(round ? glasscore::VectorOp::ShiftRightRounding : glasscore::VectorOp::ShiftRight,
                              glasscore::raw::Call("vshr", site, repeat), GLASSCORE_AT(dst), GLASSCORE_AT(src),
                              glasscore::Scalar(distance));
}

template <typename T>
void vector_dup(T* dst, glasscore::raw::NotDeduced<T> scalar, glasscore::raw::Byte repeat,
                glasscore::raw::Word dstBlock, uint16_t /*srcBlock*/, glasscore::raw::Word dstRepeat,
                uint16_t /*srcRepeat*/, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Duplicate", T);
    glasscore::rt::Duplicate(glasscore::raw::Call("vector_dup", site, repeat), GLASSCORE_AT(dst),
                             glasscore::BitsOfValue(scalar));
}

template <typename T>
void vcopy(T* dst, const T* src, GLASSCORE_ONE_SOURCE, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Copy", T);
    glasscore::rt::CopyLanes(glasscore::raw::Call("vcopy", site, repeat), GLASSCORE_AT(dst), GLASSCORE_AT(src));
}

// In mode 1 `src1` points at the selection bits.
template <typename T>
void vsel(T* dst, const T* src0, const void* source1, GLASSCORE_TWO_SOURCES, uint8_t selectMode, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("Select", T);
    const glasscore::VectorCall call = glasscore::raw::Call("vsel", site, repeat);
    const auto mode = static_cast<glasscore::SelectMode>(selectMode);
    const auto* src1 = static_cast<const T*>(source1);
    if (mode == glasscore::SelectMode::VSEL_TENSOR_SCALAR_MODE) {
        glasscore::rt::SelectRegisterScalar(call, GLASSCORE_AT(dst), GLASSCORE_AT(src1).tensor, GLASSCORE_AT(src0));
    } else {
        glasscore::rt::Select(call, GLASSCORE_AT(dst), nullptr, GLASSCORE_AT(src0), GLASSCORE_AT(src1), mode);
    }
}

// Into the CMPMASK register, into UB, and into UB against a scalar. The bits ignore the destination's strides.
#define GLASSCORE_COMPARISONS(suffix, mode)                                                                      \
    template <typename T>                                                                                        \
    void vcmp_##suffix(const T* src0, const T* src1, GLASSCORE_TWO_SOURCES, GLASSCORE_SITE)                      \
    {                                                                                                            \
        GLASSCORE_ON_CHIP("Compare.register", T);                                                                \
        glasscore::rt::Compare(glasscore::raw::Call("vcmp_" #suffix, site, repeat), nullptr, GLASSCORE_AT(src0), \
                               GLASSCORE_AT(src1), glasscore::CompareMode::mode);                                \
    }                                                                                                            \
    template <typename T>                                                                                        \
    void vcmpv_##suffix(uint8_t* dst, const T* src0, const T* src1, GLASSCORE_TWO_SOURCES, GLASSCORE_SITE)       \
    {                                                                                                            \
        GLASSCORE_ON_CHIP("Compare", T);                                                                         \
        const glasscore::Local bits = GLASSCORE_AT(dst).tensor;                                                  \
        glasscore::rt::Compare(glasscore::raw::Call("vcmpv_" #suffix, site, repeat), &bits, GLASSCORE_AT(src0),  \
                               GLASSCORE_AT(src1), glasscore::CompareMode::mode);                                \
    }                                                                                                            \
    template <typename T>                                                                                        \
    void vcmpvs_##suffix(uint8_t* dst, const T* src, glasscore::raw::NotDeduced<T> scalar, GLASSCORE_ONE_SOURCE, \
                         GLASSCORE_SITE)                                                                         \
    {                                                                                                            \
        GLASSCORE_ON_CHIP("Compares", T);                                                                        \
        const glasscore::Local bits = GLASSCORE_AT(dst).tensor;                                                  \
        glasscore::rt::Compare(glasscore::raw::Call("vcmpvs_" #suffix, site, repeat), &bits, GLASSCORE_AT(src),  \
                               glasscore::Scalar(scalar), glasscore::CompareMode::mode);                         \
    }

GLASSCORE_COMPARISONS(lt, LT)
GLASSCORE_COMPARISONS(gt, GT)
GLASSCORE_COMPARISONS(eq, EQ)
GLASSCORE_COMPARISONS(le, LE)
GLASSCORE_COMPARISONS(ge, GE)
GLASSCORE_COMPARISONS(ne, NE)
#undef GLASSCORE_COMPARISONS
#undef GLASSCORE_AT
#undef GLASSCORE_ONE_SOURCE
#undef GLASSCORE_TWO_SOURCES

#define GLASSCORE_VCONV(name, From, To, mode) \
    inline constexpr glasscore::raw::Conversion<From, To> name { #name, glasscore::RoundMode::mode }
#define GLASSCORE_VCONV_ROUNDED(name, From, To)     \
    GLASSCORE_VCONV(name##r, From, To, CAST_RINT);  \
    GLASSCORE_VCONV(name##a, From, To, CAST_ROUND); \
    GLASSCORE_VCONV(name##f, From, To, CAST_FLOOR); \
    GLASSCORE_VCONV(name##c, From, To, CAST_CEIL);  \
    GLASSCORE_VCONV(name##z, From, To, CAST_TRUNC)

GLASSCORE_VCONV(vconv_s42f16, int4b_t, half, CAST_NONE);
GLASSCORE_VCONV(vconv_s82f16, int8_t, half, CAST_NONE);
GLASSCORE_VCONV(vconv_u82f16, uint8_t, half, CAST_NONE);
GLASSCORE_VCONV(vconv_s162f16, int16_t, half, CAST_NONE);
GLASSCORE_VCONV_ROUNDED(vconv_s162f16, int16_t, half);
GLASSCORE_VCONV(vconv_s162f32, int16_t, float, CAST_NONE);
GLASSCORE_VCONV(vconv_f162s4, half, int4b_t, CAST_NONE);
GLASSCORE_VCONV_ROUNDED(vconv_f162s4, half, int4b_t);
GLASSCORE_VCONV(vconv_f162s8, half, int8_t, CAST_NONE);
GLASSCORE_VCONV_ROUNDED(vconv_f162s8, half, int8_t);
GLASSCORE_VCONV(vconv_f162u8, half, uint8_t, CAST_NONE);
GLASSCORE_VCONV_ROUNDED(vconv_f162u8, half, uint8_t);
GLASSCORE_VCONV_ROUNDED(vconv_f162s16, half, int16_t);
GLASSCORE_VCONV_ROUNDED(vconv_f162s32, half, int32_t);
GLASSCORE_VCONV(vconv_f162f32, half, float, CAST_NONE);
GLASSCORE_VCONV_ROUNDED(vconv_bf162s32, bfloat16_t, int32_t);
GLASSCORE_VCONV(vconv_bf162f32, bfloat16_t, float, CAST_NONE);
GLASSCORE_VCONV(vconv_s322s16, int32_t, int16_t, CAST_NONE);
GLASSCORE_VCONV(vconv_deq, int32_t, half, CAST_NONE);
GLASSCORE_VCONV(vconv_s322f32, int32_t, float, CAST_NONE);
GLASSCORE_VCONV_ROUNDED(vconv_s322f32, int32_t, float);
GLASSCORE_VCONV(vconv_s322s64, int32_t, int64_t, CAST_NONE);
GLASSCORE_VCONV_ROUNDED(vconv_f322s16, float, int16_t);
GLASSCORE_VCONV(vconv_f322f16, float, half, CAST_NONE);
GLASSCORE_VCONV_ROUNDED(vconv_f322f16, float, half);
GLASSCORE_VCONV(vconv_f322f16o, float, half, CAST_ODD);
GLASSCORE_VCONV_ROUNDED(vconv_f322bf16, float, bfloat16_t);
GLASSCORE_VCONV_ROUNDED(vconv_f322s32, float, int32_t);
GLASSCORE_VCONV_ROUNDED(vconv_f322f32, float, float);
GLASSCORE_VCONV_ROUNDED(vconv_f322s64, float, int64_t);
GLASSCORE_VCONV(vconv_s642s32, int64_t, int32_t, CAST_NONE);
GLASSCORE_VCONV_ROUNDED(vconv_s642f32, int64_t, float);
#undef GLASSCORE_VCONV_ROUNDED
#undef GLASSCORE_VCONV
