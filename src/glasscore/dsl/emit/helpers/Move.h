// Copies within UB, bit for bit.
template <typename T>
__aicore__ inline void Move(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count)
{
    const LocalTensor<uint16_t> lanes = src.template ReinterpretCast<uint16_t>();
    Or(dst.template ReinterpretCast<uint16_t>(), lanes, lanes, Ceiling(count * sizeof(T), 2));
}
