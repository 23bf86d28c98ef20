// Sums that start from zero.
struct NoBias {
    __aicore__ inline NoBias(TPipe&, GM_ADDR) {}

    template <typename Sum, typename T, typename Shape>
    __aicore__ inline void Start(const LocalTensor<Sum>& sums, const LocalTensor<T>& a, const LocalTensor<T>& b,
                                 const MmadParams& params, const Shape&, const Block&)
    {
        Mmad(sums, a, b, params);
    }
};
