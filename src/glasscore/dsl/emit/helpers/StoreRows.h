// Rows of any length from UB, where they are `pitch` elements apart, to GM, where they are `stride` apart.
template <typename T>
__aicore__ inline void StoreRows(const GlobalTensor<T>& dst, const LocalTensor<T>& src, int64_t length,
                                 int64_t rows = 1, int64_t stride = 0, int64_t pitch = 0)
{
    constexpr int64_t SIZE = sizeof(T);
    const uint32_t bytes = length * SIZE;
    const uint32_t ubGap = rows > 1 ? (pitch - length) * SIZE / 32 : 0, gmGap = rows > 1 ? (stride - length) * SIZE : 0;
    DataCopyPad(dst, src, DataCopyExtParams{static_cast<uint16_t>(rows), bytes, ubGap, gmGap, 0});
}
