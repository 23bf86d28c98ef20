template <typename T, typename Shape, bool LEFT, bool TRANSPOSED>
struct RowMatrix : Matrix<T, Shape, LEFT, TRANSPOSED> {
    using Base = Matrix<T, Shape, LEFT, TRANSPOSED>;
    using Base::Base;

    __aicore__ inline void Load(const LocalTensor<T>& dst, const GlobalTensor<T>& src) const
    {
        const int64_t stride = this->allColumns;
        const int64_t first = (this->batch * this->allRows + this->row) * stride + this->column;
        const bool atOnce = stride <= 65535;  // A copy's stride has 16 bits
        for (int64_t at = 0; at < (atOnce ? 1 : this->rows); ++at) {
            DataCopy(dst[at * Base::C0], src[first + at * stride],
                     Nd2NzParams(1, atOnce ? this->rows : 1, this->columns, 0, atOnce ? stride : this->columns,
                                 16 * this->height, 1, 0));
        }
    }
};
