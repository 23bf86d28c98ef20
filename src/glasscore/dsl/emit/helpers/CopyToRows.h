// Fills each row of dst from src, which advances by `rowStep` blocks for each row and `blockStep` for each block.
template <typename T>
__aicore__ inline void CopyToRows(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t rows, int64_t pitch,
                                  uint16_t rowStep, uint16_t blockStep)
{
    constexpr int64_t BLOCK = 32 / sizeof(T), LANES = 8 * BLOCK;
    const int64_t repeats = pitch / LANES > rows ? pitch / LANES : 0;  // That go along a row
    for (int64_t row = 0; row < rows; ++row) {
        for (int64_t done = 0; done < repeats; done += 255) {
            Copy(dst[row * pitch + done * LANES], src[row * rowStep * BLOCK + done * LANES * blockStep],
                 static_cast<uint64_t>(LANES), static_cast<uint8_t>(Least(255, repeats - done)),
                 CopyRepeatParams(1, blockStep, 8, 8 * blockStep));
        }
    }
    const uint16_t stride = rows > 1 ? pitch / BLOCK : 0;
    for (int64_t at = repeats * LANES; at < pitch; at += LANES) {  // The rest go down the rows
        for (int64_t row = 0; row < rows; row += 255) {
            Copy(dst[row * pitch + at], src[row * rowStep * BLOCK + at * blockStep],
                 static_cast<uint64_t>(Least(LANES, pitch - at)), static_cast<uint8_t>(Least(255, rows - row)),
                 CopyRepeatParams(1, blockStep, stride, rowStep));
        }
    }
}
