#include <cmath>
#include <sstream>

#include "kernel_operator.h"

using namespace AscendC;

static_assert(sizeof(half) == 2 && std::is_trivial_v<half> && std::is_trivial_v<bfloat16_t>);
static_assert(half(1.5) * half(2) == 3 && -half(1) < half(0.5F) && bfloat16_t(half(4)) / 8 == 0.5F);
static_assert(std::is_same_v<decltype(half() + half()), half> && std::is_same_v<decltype(half() * 1.0F), float>);
static_assert(int4b_t(-8) == -8 && int4b_t(7) == 7 && SizeOfBits<int4b_t>::value == 4);
static_assert(AlignUp(33, 32) == 64 && DivCeil(64, 32) == 2 && CeilDivision(7, 2) == 4 && CeilDivision(7, 0) == 0);
static_assert(Std::get<1>(Std::make_tuple(1, 2.5, 'c')) == 2.5 && Std::min(2, 3) == 2 && Std::max(2, 3) == 3);
static_assert(MakeLayout(MakeShape(3, 4, 5), MakeStride(20, 5, 1))(MakeCoord(1, 2, 3)) == 33);
static_assert(Crd2Idx(MakeCoord(11, 12), MakeShape(MakeShape(2, 4), MakeShape(3, 5)),
                      MakeStride(MakeStride(3, 6), MakeStride(1, 24))) == 129);

// A user's function of the same name wins, whatever its parameter types.
constexpr int64_t Ceil(int64_t value, int64_t unit) { return (value + unit - 1) / unit * unit; }
static_assert(Ceil(5U, 4U) == 8);

// Host code uses the types as it would builtin ones.
float OnHost(volatile half& shared, std::ostream& out)
{
    half local = shared;
    shared = local + 1;
    out << local;
    return std::abs(local) + std::sqrt(bfloat16_t(local));
}

template <typename From, typename To>
__aicore__ void Convert(GM_ADDR x, GM_ADDR y, uint32_t count)
{
    GlobalTensor<From> from;
    GlobalTensor<To> to;
    from.SetGlobalBuffer((__gm__ From*)x);
    to.SetGlobalBuffer((__gm__ To*)y);
    for (uint32_t i = 0; i < count; i++) to.SetValue(i, static_cast<To>(from.GetValue(i)));
}

template <typename Small>
__aicore__ void ConvertWith(GM_ADDR x, GM_ADDR y, uint32_t count, int other)
{
    if (other == 0) Convert<Small, float>(x, y, count);
    if (other == 1) Convert<float, Small>(x, y, count);
    if (other == 2) Convert<int64_t, Small>(x, y, count);
}

__global__ __aicore__ void convert(GM_ADDR x, GM_ADDR y, uint32_t count, bool isHalf, int other)
{
    isHalf ? ConvertWith<half>(x, y, count, other) : ConvertWith<bfloat16_t>(x, y, count, other);
}

// Just above a tie: rounding through float would lose the excess, and then round down.
static_assert(half(1 + 0x1p-11 + 0x1p-40).Bits() == 0x3C01 && half(1 + 0x1p-11).Bits() == 0x3C00);
static_assert(half(1e300).Bits() == 0x7C00 && half(-1e-300).Bits() == 0x8000);
