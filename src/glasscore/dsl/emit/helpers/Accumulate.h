template <How how, typename T>
__aicore__ inline void Accumulate(const LocalTensor<T>& total, const LocalTensor<T>& part, int32_t count, bool first)
{
    if (first) {
        Move(total, part, count);
    } else {
        Combine<how>(total, total, part, count);
    }
}
