template <typename T, typename Shape, bool LEFT, bool TRANSPOSED>
struct FractalMatrix : Matrix<T, Shape, LEFT, TRANSPOSED> {
    using Base = Matrix<T, Shape, LEFT, TRANSPOSED>;
    using Base::Base;

    __aicore__ inline void Load(const LocalTensor<T>& dst, const GlobalTensor<T>& src) const
    {
        constexpr int64_t C0 = Base::C0;
        const int64_t allFractals = Ceiling(this->allRows, 16), strip = allFractals * 16 * C0;
        const int64_t firstStrip = this->batch * Ceiling(this->allColumns, C0) + this->column / C0;
        const int64_t strips = Ceiling(this->columns, C0);
        const GlobalTensor<T> from = src[firstStrip * strip + this->row * C0];
        if (this->height < strips && strips <= 255 && allFractals <= 65535) {
            for (int64_t at = 0; at < this->height; ++at) {
                LoadData(dst[at * 16 * C0], from[at * 16 * C0],
                         LoadData2DParams(0, strips, allFractals, 0, this->height - 1, false, 0));
            }
            return;
        }
        for (int64_t at = 0; at < strips; ++at) {
            LoadData(dst[at * this->height * 16 * C0], from[at * strip],
                     LoadData2DParams(0, this->height, 1, 0, 0, false, 0));
        }
    }
};
