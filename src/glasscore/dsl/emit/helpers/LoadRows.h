// Rows of any length from GM, where they are `stride` elements apart, to UB, where they are `pitch` apart.
template <typename T>
__aicore__ inline void LoadRows(const LocalTensor<T>& dst, const GlobalTensor<T>& src, int64_t length, int64_t rows = 1,
                                int64_t stride = 0, int64_t pitch = 0)
{
    constexpr int64_t SIZE = sizeof(T);
    const uint32_t bytes = length * SIZE;
    const DataCopyPadExtParams<T> noPadding{false, 0, 0, 0};
    if (rows > 1 && stride >= length) {
        const uint32_t gmGap = (stride - length) * SIZE, ubGap = (pitch - length) * SIZE / 32;
        DataCopyPad(dst, src, DataCopyExtParams{static_cast<uint16_t>(rows), bytes, gmGap, ubGap, 0}, noPadding);
        return;
    }
    for (int64_t row = 0; row < rows; ++row) {
        DataCopyPad(dst[row * pitch], src[row * stride], DataCopyExtParams{1, bytes, 0, 0, 0}, noPadding);
    }
}
