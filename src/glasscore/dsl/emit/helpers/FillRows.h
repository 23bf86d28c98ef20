// Row r of dst becomes src[r], repeated. This chip has no Brcb.
template <typename T>
__aicore__ inline void FillRows(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t rows, int64_t pitch)
{
    Await<HardEvent::V_S>();
    for (int64_t row = 0; row < rows; ++row) {
        Duplicate(dst[row * pitch], src.GetValue(row), pitch);
    }
    Await<HardEvent::S_V>();
}
