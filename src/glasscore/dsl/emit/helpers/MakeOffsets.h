// A table for Gather: offsets[row][column] = row * rowBytes + column * columnBytes.
__aicore__ inline void MakeOffsets(const LocalTensor<uint32_t>& table, int64_t rows, int64_t pitch, int32_t rowBytes,
                                   int32_t columnBytes)
{
    const LocalTensor<int32_t> offsets = table.ReinterpretCast<int32_t>();
    CreateVecIndex(offsets, 0, pitch);
    PipeBarrier<PIPE_V>();
    Muls(offsets, offsets, columnBytes, pitch);
    PipeBarrier<PIPE_V>();
    for (int32_t done = 1; done < rows; done *= 2) {
        Adds(offsets[done * pitch], offsets, done * rowBytes, Least(done, rows - done) * pitch);
        PipeBarrier<PIPE_V>();
    }
}
