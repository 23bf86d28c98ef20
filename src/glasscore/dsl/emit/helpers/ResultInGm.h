// Writes each block of sums to GM: in rows, or in strips of 16 columns.
template <typename T, typename Params, typename Shape>
struct ResultInGm {
    __aicore__ inline ResultInGm(TPipe&, GM_ADDR result, const Shape& sizes) : shape(sizes)
    {
        resultGm.SetGlobalBuffer((__gm__ T*)result);
    }

    template <typename Sum>
    __aicore__ inline void Process(const LocalTensor<Sum>& sums, const Block& block)
    {
        Params params(block.columns, block.rows, Ceiling(block.rows, 16) * 16, shape.N, Shape::RELU);
        params.quantPre = NarrowingTo<T>();
        const GlobalTensor<T> result = resultGm[block.batch * shape.M * shape.N];
        if constexpr (Shape::RESULT_IN_ROWS) {
            Fixpipe<T, Sum, CFG_ROW_MAJOR>(result[block.row * shape.N + block.column], sums, params);
        } else {
            params.dstStride = shape.M * 16 * sizeof(T) / 32;
            Fixpipe<T, Sum, CFG_NZ>(result[block.column * shape.M + block.row * 16], sums, params);
        }
    }

    const Shape shape;
    GlobalTensor<T> resultGm;
};
