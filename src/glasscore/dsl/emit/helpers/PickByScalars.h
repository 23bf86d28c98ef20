// dst[row][column] = src[row * rowStep + column * columnStep], for types that no vector instruction rearranges.
template <typename T>
__aicore__ inline void PickByScalars(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t rows,
                                     int64_t columns, int64_t pitch, int64_t rowStep, int64_t columnStep)
{
    Await<HardEvent::V_S>();
    for (int64_t row = 0; row < rows; ++row) {
        for (int64_t column = 0; column < columns; ++column) {
            dst.SetValue(row * pitch + column, src.GetValue(row * rowStep + column * columnStep));
        }
    }
    Await<HardEvent::S_V>();
}
