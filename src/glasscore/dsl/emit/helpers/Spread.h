// Fills a tile from a tensor that is repeated along its rows or its columns.
template <typename T>
__aicore__ inline void Spread(const LocalTensor<T>& dst, const LocalTensor<T>& src, Walk walk, int64_t rows,
                              int64_t pitch)
{
    const Walk tile{pitch / Sweep<T>::BLOCK, 1};
    for (Sweep<T> at(rows, pitch); !at.Done(); at.Next()) {
        Copy(dst[at.Start(tile)], src[at.Start(walk)], at.Mask(), at.Repeats(),
             CopyRepeatParams(1, walk.blockStep, at.Stride(tile), at.Stride(walk)));
    }
}
