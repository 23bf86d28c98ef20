// One result for each column. It folds the later rows of src onto the earlier ones.
template <How how, typename T>
__aicore__ inline void FoldRows(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t rows, int64_t columns,
                                int64_t pitch)
{
    while (rows > 1) {
        const int64_t kept = Ceiling(rows, 2);
        Combine<how>(src, src, src[kept * pitch], static_cast<int32_t>((rows - kept - 1) * pitch + columns));
        PipeBarrier<PIPE_V>();
        rows = kept;
    }
    Move(dst, src, columns);
}
