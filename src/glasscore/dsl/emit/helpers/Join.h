enum class How { ADD, MUL, MAX, MIN };

// One step of a reduction: total = total (how) part. `extent` is a count, or a mask with its repeats and strides.
template <How how, typename T, typename... Extent>
__aicore__ inline void Join(const LocalTensor<T>& total, const LocalTensor<T>& part, Extent... extent)
{
    if constexpr (how == How::ADD) {
        Add(total, total, part, extent...);
    } else if constexpr (how == How::MUL) {
        Mul(total, total, part, extent...);
    } else if constexpr (how == How::MAX) {
        Max(total, total, part, extent...);
    } else {
        Min(total, total, part, extent...);
    }
}
