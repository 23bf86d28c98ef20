// One result for each row. It folds each row of src onto itself until one repeat holds it.
template <How how, typename T>
__aicore__ inline void ReduceRows(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t rows, int64_t columns,
                                  int64_t pitch)
{
    constexpr int64_t LANES = 256 / sizeof(T);
    const int64_t stride = pitch * sizeof(T) / 32;
    while (columns > LANES) {
        const int64_t kept = Ceiling(columns, 2 * LANES) * LANES, folded = columns - kept;
        if (stride <= 255 && rows <= 255 && rows > Ceiling(folded, LANES)) {  // Fewer calls with a repeat for each row
            const uint8_t step = stride;
            for (int64_t at = 0; at < folded; at += LANES) {
                const uint64_t mask = Least(LANES, folded - at);
                Combine<how>(src[at], src[at], src[kept + at], mask, static_cast<uint8_t>(rows),
                             BinaryRepeatParams(1, 1, 1, step, step, step));
            }
        } else {
            for (int64_t row = 0; row < rows; ++row) {
                const LocalTensor<T> own = src[row * pitch];
                Combine<how>(own, own, own[kept], static_cast<int32_t>(folded));
            }
        }
        PipeBarrier<PIPE_V>();
        columns = kept;
    }
    const int32_t mask = columns;
    for (int64_t row = 0; row < rows; row += 255) {
        const int32_t repeats = Least(255, rows - row);
        if constexpr (how == How::ADD) {
            WholeReduceSum(dst[row], src[row * pitch], mask, repeats, 1, 1, stride);
        } else if constexpr (how == How::MAX) {
            WholeReduceMax(dst[row], src[row * pitch], mask, repeats, 1, 1, stride, ReduceOrder::ORDER_ONLY_VALUE);
        } else {
            WholeReduceMin(dst[row], src[row * pitch], mask, repeats, 1, 1, stride, ReduceOrder::ORDER_ONLY_VALUE);
        }
    }
}
