// One result for each row, for rows of whole repeats. Each round leaves one value for each block, in `parts`.
template <How how>
__aicore__ inline void ReduceByBlocks(const LocalTensor<float>& dst, const LocalTensor<float>& src,
                                      const LocalTensor<float>& parts, int64_t rows, int64_t columns, int64_t pitch)
{
    LocalTensor<float> from = src;
    do {  // Only the first round can need a second call, since UB is small
        for (int64_t done = 0; done < rows * pitch / 64; done += 255) {
            const int32_t repeats = Least(255, rows * pitch / 64 - done);
            if constexpr (how == How::ADD) {
                BlockReduceSum(parts[done * 8], from[done * 64], repeats, 64, 1, 1, 8);
            } else if constexpr (how == How::MAX) {
                BlockReduceMax(parts[done * 8], from[done * 64], repeats, 64, 1, 1, 8);
            } else {
                BlockReduceMin(parts[done * 8], from[done * 64], repeats, 64, 1, 1, 8);
            }
        }
        PipeBarrier<PIPE_V>();
        from = parts;
        columns /= 8;
        pitch /= 8;
    } while (columns > 64 && columns % 64 == 0 && pitch % 64 == 0);
    ReduceRows<how>(dst, parts, rows, columns, pitch);
}
