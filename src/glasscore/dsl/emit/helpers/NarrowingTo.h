// How Fixpipe turns sums into T.
template <typename T>
__aicore__ inline QuantMode_t NarrowingTo()
{
    if constexpr (sizeof(T) == 2) {
        return IsSameType<T, half>::value ? QuantMode_t::F322F16 : QuantMode_t::F322BF16;
    }
    return QuantMode_t::NoQuant;
}
