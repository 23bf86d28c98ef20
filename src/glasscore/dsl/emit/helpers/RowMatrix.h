template <typename T, typename Shape, bool LEFT, bool TRANSPOSED, bool BATCHED>
struct RowMatrix : Matrix<T, Shape, LEFT, TRANSPOSED> {
    using Base = Matrix<T, Shape, LEFT, TRANSPOSED>;
    using Base::Base;

    __aicore__ inline void Load(const LocalTensor<T>& dst, const GlobalTensor<T>& src, int64_t batch) const
    {
        const int64_t first = ((BATCHED ? batch : 0) * Base::ROWS + this->row) * Base::COLUMNS + this->column;
        DataCopy(dst, src[first], Nd2NzParams(1, this->rows, this->columns, 0, Base::COLUMNS, 16 * this->height, 1, 0));
    }
};
