#include "units/vector/lane_kernels.h"

#include <algorithm>
#include <type_traits>

#include "units/vector/elementary.h"

namespace glasscore {
namespace {

float Larger(float a, float b) { return (a > b) | (a != a) ? a : b; }
float Smaller(float a, float b) { return (a < b) | (a != a) ? a : b; }
float Rectified(float value) { return value <= 0 ? 0 : value; }

// The nearest half. Adding a float whose spacing is that of the halves near `value` does the rounding.
float AsHalf(float value)
{
    const float size = std::min(__builtin_fabsf(value), 65536.0F);
    const float rounder = std::max(Reinterpret<float>(Reinterpret<uint32_t>(size) & 0x7F800000), 0x1p-14F) * 0x1p13F;
    const float rounded = size + rounder - rounder;
    return __builtin_copysignf(rounded == 65536.0F ? __builtin_inff() : rounded, value);
}

// One lane of each op: `old` is what the destination held. A compound op rounds its product like any result.
template <VectorOp op, bool isHalf>
float FloatLane(float a, float b, float old)
{
    const auto product = [](float x, float y) { return isHalf ? AsHalf(x * y) : x * y; };
    switch (op) {
        case VectorOp::Add: return a + b;
        case VectorOp::Sub: return a - b;
        case VectorOp::Mul: return a * b;
        case VectorOp::Div: return a / b;
        case VectorOp::Max: return Larger(a, b);
        case VectorOp::Min: return Smaller(a, b);
        case VectorOp::AddRelu: return Rectified(a + b);
        case VectorOp::SubRelu: return Rectified(a - b);
        case VectorOp::MulAddDst: return product(a, b) + old;
        case VectorOp::FusedMulAdd: return product(a, old) + b;
        case VectorOp::MulAddRelu: return Rectified(product(a, old) + b);
        case VectorOp::LeakyRelu: return a >= 0 ? a : a * b;
        case VectorOp::Abs: return __builtin_fabsf(a);
        case VectorOp::Exp: return Exponential(a);
        case VectorOp::Ln: return Logarithm(a);
        case VectorOp::Reciprocal: return 1 / a;
        case VectorOp::Rsqrt: return 1 / __builtin_sqrtf(a);
        case VectorOp::Sqrt: return __builtin_sqrtf(a);
        default: return Rectified(a);
    }
}

// Sums and products wrap.
template <VectorOp op, typename T>
T IntegerLane(T a, T b, T old)
{
    constexpr uint32_t kBits = 8 * sizeof(T);
    constexpr uint32_t kSign = std::is_signed_v<T> ? 1U << (kBits - 1) : 0;
    const auto x = static_cast<uint32_t>(a), y = static_cast<uint32_t>(b);
    const auto shiftedRight = [a](uint32_t by) { return by < kBits ? a >> by : kSign != 0 ? a >> (kBits - 1) : 0; };
    switch (op) {
        case VectorOp::Add: return static_cast<T>(x + y);
        case VectorOp::Sub: return static_cast<T>(x - y);
        case VectorOp::Mul: return static_cast<T>(x * y);
        case VectorOp::Max: return std::max(a, b);
        case VectorOp::Min: return std::min(a, b);
        case VectorOp::And: return static_cast<T>(x & y);
        case VectorOp::Or: return static_cast<T>(x | y);
        case VectorOp::Not: return static_cast<T>(~x);
        case VectorOp::AddRelu: return std::max<T>(static_cast<T>(x + y), 0);
        case VectorOp::SubRelu: return std::max<T>(static_cast<T>(x - y), 0);
        case VectorOp::MulAddDst: return static_cast<T>(x * y + static_cast<uint32_t>(old));
        case VectorOp::ShiftLeft: return static_cast<T>(((y < kBits ? x << y : 0) & ~kSign) | (x & kSign));
        case VectorOp::ShiftRight: return static_cast<T>(shiftedRight(y));
        case VectorOp::ShiftRightRounding:
            return static_cast<T>(shiftedRight(y) + (y != 0 ? shiftedRight(y - 1) & 1 : 0));
        case VectorOp::Abs: return std::max(a, static_cast<T>(0 - x));
        default: return std::max<T>(a, 0);
    }
}

template <VectorOp op, typename T, bool scalar, bool isHalf>
void Kernel(void* dst, const void* src0, const void* src1, size_t count)
{
    Vectorized([=] {
        auto* out = static_cast<T*>(dst);
        const auto *a = static_cast<const T*>(src0), *b = static_cast<const T*>(src1);
        const T value = scalar ? *b : 0;
        GLASSCORE_INDEPENDENT_LANES
        for (size_t i = 0; i < count; i++) {
            if constexpr (std::is_same_v<T, float>) {
                out[i] = Canonical(FloatLane<op, isHalf>(a[i], scalar ? value : b[i], out[i]));
            } else {
                out[i] = IntegerLane<op, T>(a[i], scalar ? value : b[i], out[i]);
            }
        }
    });
}

// Softmax spends most of its time here, and seldom needs the care that extreme arguments do.
void ExpKernel(void* dst, const void* src, const void* unused, size_t count)
{
    const bool done = Vectorized([=] {
        int32_t largest = 0;  // As bits, so that NaN counts as large
        for (size_t i = 0; i < count; i++)
            largest = std::max(largest, static_cast<const int32_t*>(src)[i] & 0x7FFFFFFF);
        if (largest > Reinterpret<int32_t>(kModerateLimit)) return false;
        GLASSCORE_INDEPENDENT_LANES
        for (size_t i = 0; i < count; i++)
            static_cast<float*>(dst)[i] = ModerateExponential(static_cast<const float*>(src)[i]);
        return true;
    });
    if (!done) Kernel<VectorOp::Exp, float, true, false>(dst, src, unused, count);
}

// The kernels that exist, by op, type and form. Only those that some chip has are compiled.
class Kernels {
public:
    constexpr Kernels();

    LaneKernel Find(VectorOp op, DType type, bool scalar) const { return table_[Index(op)][Index(type)][scalar]; }

private:
    template <typename Enum>
    static constexpr size_t Index(Enum value)
    {
        return static_cast<size_t>(value);
    }

    template <typename T, bool scalar, VectorOp... ops>
    constexpr void Offer(DType type)
    {
        ((table_[Index(ops)][Index(type)][scalar] = Kernel<ops, T, scalar, false>), ...);
    }

    template <bool scalar, VectorOp... ops>
    constexpr void OfferHalf()
    {
        ((table_[Index(ops)][Index(DType::Half)][scalar] = Kernel<ops, float, scalar, true>), ...);
    }

    LaneKernel table_[static_cast<size_t>(VectorOp::Not) + 1][static_cast<size_t>(DType::Double) + 1][2] = {};
};

// Outside the class, so that clang has seen the templates that it calls.
constexpr Kernels::Kernels()
{
    using O = VectorOp;
    Offer<float, false, O::Add, O::Sub, O::Mul, O::Div, O::Max, O::Min, O::AddRelu, O::SubRelu, O::MulAddDst,
          O::FusedMulAdd, O::MulAddRelu>(DType::Float);
    Offer<float, true, O::Add, O::Mul, O::Max, O::Min, O::MulAddDst, O::LeakyRelu, O::Abs, O::Ln, O::Reciprocal,
          O::Rsqrt, O::Sqrt, O::Relu>(DType::Float);
    table_[Index(O::Exp)][Index(DType::Float)][1] = ExpKernel;
    for (auto& byType : table_) {
        for (size_t form = 0; form < 2; form++) byType[Index(DType::Half)][form] = byType[Index(DType::Float)][form];
    }
    OfferHalf<false, O::MulAddDst, O::FusedMulAdd, O::MulAddRelu>();
    OfferHalf<true, O::MulAddDst>();

    Offer<int16_t, false, O::Add, O::Sub, O::Mul, O::Max, O::Min, O::AddRelu, O::SubRelu, O::MulAddDst>(DType::Int16);
    Offer<int16_t, true, O::Add, O::Mul, O::Max, O::Min, O::Abs, O::Not, O::ShiftLeft, O::ShiftRight,
          O::ShiftRightRounding>(DType::Int16);
    Offer<int32_t, false, O::Add, O::Sub, O::Mul, O::Max, O::Min, O::MulAddDst>(DType::Int32);
    Offer<int32_t, true, O::Add, O::Mul, O::Max, O::Min, O::Relu, O::ShiftLeft, O::ShiftRight, O::ShiftRightRounding>(
        DType::Int32);
    Offer<uint16_t, false, O::And, O::Or, O::MulAddDst>(DType::UInt16);
    Offer<uint16_t, true, O::Not, O::ShiftLeft, O::ShiftRight>(DType::UInt16);
    Offer<uint32_t, false, O::MulAddDst>(DType::UInt32);
    Offer<uint32_t, true, O::ShiftLeft, O::ShiftRight>(DType::UInt32);
}

constexpr Kernels kKernels;

}  // namespace

LaneKernel KernelFor(VectorOp op, DType type, bool scalar) { return kKernels.Find(op, type, scalar); }

}  // namespace glasscore
