// Row r of dst becomes src[r], repeated.
template <typename T>
__aicore__ inline void SpreadRows(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& blocks,
                                  int64_t rows, int64_t pitch)
{
    Brcb(blocks, src, static_cast<uint8_t>(Ceiling(rows, 8)), BrcbRepeatParams(1, 8));
    PipeBarrier<PIPE_V>();
    CopyToRows(dst, blocks, rows, pitch, 1, 0);
}
