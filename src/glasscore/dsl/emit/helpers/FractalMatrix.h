template <typename T, typename Shape, bool LEFT, bool TRANSPOSED, bool BATCHED>
struct FractalMatrix : Matrix<T, Shape, LEFT, TRANSPOSED> {
    using Base = Matrix<T, Shape, LEFT, TRANSPOSED>;
    using Base::Base;

    __aicore__ inline void Load(const LocalTensor<T>& dst, const GlobalTensor<T>& src, int64_t batch) const
    {
        constexpr int64_t C0 = Base::C0, STRIP = (Base::ROWS + 15) / 16 * 16 * C0;
        const int64_t firstStrip = (BATCHED ? batch : 0) * Ceiling(Base::COLUMNS, C0) + this->column / C0;
        const int64_t strips = Ceiling(this->columns, C0);
        const GlobalTensor<T> from = src[firstStrip * STRIP + this->row * C0];
        if (this->height < strips && strips <= 255 && Base::ROWS <= 16 * 65535) {
            for (int64_t at = 0; at < this->height; ++at) {
                LoadData(dst[at * 16 * C0], from[at * 16 * C0],
                         LoadData2DParams(0, strips, STRIP / (16 * C0), 0, this->height - 1, false, 0));
            }
            return;
        }
        for (int64_t at = 0; at < strips; ++at) {
            LoadData(dst[at * this->height * 16 * C0], from[at * STRIP],
                     LoadData2DParams(0, this->height, 1, 0, 0, false, 0));
        }
    }
};
