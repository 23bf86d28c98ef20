// Every row of dst becomes src.
template <typename T>
__aicore__ inline void RepeatRow(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t rows, int64_t pitch)
{
    CopyToRows(dst, src, rows, pitch, 0, 1);
}
