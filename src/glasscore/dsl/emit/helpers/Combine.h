enum class How { ADD, SUB, MUL, DIV, MAX, MIN };

// `extent` is a count, or a mask with its repeats and strides.
template <How how, typename T, typename... Extent>
__aicore__ inline void Combine(const LocalTensor<T>& dst, const LocalTensor<T>& first, const LocalTensor<T>& second,
                               Extent... extent)
{
    if constexpr (how == How::ADD) {
        Add(dst, first, second, extent...);
    } else if constexpr (how == How::SUB) {
        Sub(dst, first, second, extent...);
    } else if constexpr (how == How::MUL) {
        Mul(dst, first, second, extent...);
    } else if constexpr (how == How::DIV) {
        Div(dst, first, second, extent...);
    } else if constexpr (how == How::MAX) {
        Max(dst, first, second, extent...);
    } else {
        Min(dst, first, second, extent...);
    }
}
