// A side of a product, as GM stores it. L1 holds its block as NZ: columns of fractals.
template <typename T, typename Shape, bool LEFT, bool TRANSPOSED>
struct Matrix {
    using Element = T;
    static constexpr bool K_ALONG_ROWS = LEFT != TRANSPOSED;
    static constexpr int64_t C0 = 32 / sizeof(T);

    __aicore__ inline Matrix(const Shape& shape, const Block& block)
    {
        const int64_t side = LEFT ? shape.M : shape.N;
        allRows = K_ALONG_ROWS ? side : shape.K;
        allColumns = K_ALONG_ROWS ? shape.K : side;
        batch = block.batch % (LEFT ? shape.LEFT_BATCHES : shape.RIGHT_BATCHES);
        const int64_t start = LEFT ? block.row : block.column, length = LEFT ? block.rows : block.columns;
        row = K_ALONG_ROWS ? start : block.k;
        column = K_ALONG_ROWS ? block.k : start;
        rows = K_ALONG_ROWS ? length : block.depth;
        columns = K_ALONG_ROWS ? block.depth : length;
        height = Ceiling(rows, 16);
    }

    // From L1 to L0A or L0B: `depth` of K, from `k` on.
    __aicore__ inline void Feed(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t k, int64_t depth) const
    {
        const int64_t sides = K_ALONG_ROWS ? height : Ceiling(columns, C0), depths = Ceiling(depth, C0);
        const int64_t sideStride = K_ALONG_ROWS ? 1 : height, depthStride = K_ALONG_ROWS ? height : 1;
        const LocalTensor<T> from = src[k * depthStride * 16];
        if constexpr (LEFT) {
            MoveFractals(dst, from, sides, depths, sideStride, depthStride, !K_ALONG_ROWS);
        } else {
            MoveFractals(dst, from, depths, sides, depthStride, sideStride, !K_ALONG_ROWS);
        }
    }

    int64_t allRows, allColumns;
    int64_t batch, row, rows, column, columns;
    int64_t height;  // In fractals
};
