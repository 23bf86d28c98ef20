// dst = first (how) second, where an operand is repeated along the tile's rows or its columns.
template <How how, typename T>
__aicore__ inline void CombineSpread(const LocalTensor<T>& dst, const LocalTensor<T>& first, Walk firstWalk,
                                     const LocalTensor<T>& second, Walk secondWalk, int64_t rows, int64_t pitch)
{
    const Walk tile{pitch / Sweep<T>::BLOCK, 1};
    for (Sweep<T> at(rows, pitch); !at.Done(); at.Next()) {
        const BinaryRepeatParams strides(1, firstWalk.blockStep, secondWalk.blockStep, at.Stride(tile),
                                         at.Stride(firstWalk), at.Stride(secondWalk));
        Combine<how>(dst[at.Start(tile)], first[at.Start(firstWalk)], second[at.Start(secondWalk)], at.Mask(),
                     at.Repeats(), strides);
    }
}
