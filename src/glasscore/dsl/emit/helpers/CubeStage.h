// result = left x right, a block of BASE_M x BASE_N at a time. K goes through L1 in steps, and through L0 in bases.
template <typename Left, typename Right, typename Bias, typename Result, typename Shape>
class CubeStage {
    using T = typename Left::Element;
    static constexpr bool INTEGERS = sizeof(T) == 1;
    using Sum = typename Conditional<INTEGERS, int32_t, float>::type;

public:
    __aicore__ inline CubeStage(TPipe& pipe, GM_ADDR left, GM_ADDR right, GM_ADDR result, GM_ADDR bias = nullptr)
        : start(pipe, bias)
    {
        leftGm.SetGlobalBuffer((__gm__ T*)left);
        rightGm.SetGlobalBuffer((__gm__ T*)right);
        resultGm.SetGlobalBuffer((__gm__ Result*)result);
        pipe.InitBuffer(leftL1, Shape::BUFFERS, Shape::LEFT_BYTES);
        pipe.InitBuffer(rightL1, Shape::BUFFERS, Shape::STEP_K * Shape::BASE_N * sizeof(T));
        pipe.InitBuffer(leftL0, Shape::BUFFERS, Shape::BASE_M * Shape::BASE_K * sizeof(T));
        pipe.InitBuffer(rightL0, Shape::BUFFERS, Shape::BASE_K * Shape::BASE_N * sizeof(T));
        pipe.InitBuffer(sumQueue, Shape::SUM_BUFFERS, Shape::BASE_M * Shape::BASE_N * sizeof(Sum));
    }

    __aicore__ inline void Process(int64_t core, int64_t cores)
    {
        for (int64_t task = core; task < Shape::TASKS; task += cores) {
            Seek(task);
            if (block.rows <= 0) {  // The last band is short
                continue;
            }
            const LocalTensor<Sum> sums = sumQueue.template AllocTensor<Sum>();
            for (block.k = 0; block.k < Shape::K; block.k += Shape::STEP_K) {
                block.depth = Least(Shape::STEP_K, Shape::K - block.k);
                CopyIn();
                Compute(sums);
            }
            sumQueue.EnQue(sums);
            CopyOut();
        }
    }

private:
    __aicore__ inline void Seek(int64_t task)
    {
        const int64_t across = Ceiling(Shape::N, Shape::BASE_N), down = Ceiling(Shape::BAND, Shape::BASE_M);
        const int64_t bands = Ceiling(Shape::M, Shape::BAND), band = task / (across * down) % bands;
        block.batch = task / (across * down * bands);
        block.row = band * Shape::BAND + task / across % down * Shape::BASE_M;
        block.rows = Least(Shape::BASE_M, Least((band + 1) * Shape::BAND, Shape::M) - block.row);
        block.column = task % across * Shape::BASE_N;
        block.columns = Least(Shape::BASE_N, Shape::N - block.column);
    }

    __aicore__ inline void CopyIn()
    {
        const LocalTensor<T> left = leftL1.template AllocTensor<T>();
        Left(block).Load(left, leftGm, block.batch);
        leftL1.EnQue(left);
        const LocalTensor<T> right = rightL1.template AllocTensor<T>();
        Right(block).Load(right, rightGm, block.batch);
        rightL1.EnQue(right);
    }

    __aicore__ inline void Compute(const LocalTensor<Sum>& sums)
    {
        LocalTensor<T> left = leftL1.template DeQue<T>();
        LocalTensor<T> right = rightL1.template DeQue<T>();
        for (int64_t k = 0; k < block.depth; k += Shape::BASE_K) {
            const int64_t depth = Least(Shape::BASE_K, block.depth - k);
            const LocalTensor<T> a = leftL0.template AllocTensor<T>();
            Left(block).Feed(a, left, k, depth);
            leftL0.EnQue(a);
            const LocalTensor<T> b = rightL0.template AllocTensor<T>();
            Right(block).Feed(b, right, k, depth);
            rightL0.EnQue(b);
            Multiply(sums, depth, block.k + k == 0);
        }
        leftL1.FreeTensor(left);
        rightL1.FreeTensor(right);
    }

    __aicore__ inline void Multiply(const LocalTensor<Sum>& sums, int64_t depth, bool first)
    {
        LocalTensor<T> a = leftL0.template DeQue<T>();
        LocalTensor<T> b = rightL0.template DeQue<T>();
        const int64_t rows = block.rows == 1 ? 2 : block.rows;  // For one row, Mmad expects another layout
        const MmadParams params(rows, block.columns, depth, 0, false, first);
        if (first) {
            start.Start(sums, a, b, params, block);
        } else {
            Mmad(sums, a, b, params);
        }
        if (Ceiling(rows, 16) * Ceiling(block.columns, 16) < 10) {  // The next one could overtake so few sums
            PipeBarrier<PIPE_M>();
        }
        leftL0.FreeTensor(a);
        rightL0.FreeTensor(b);
    }

    __aicore__ inline void CopyOut()
    {
        LocalTensor<Sum> sums = sumQueue.template DeQue<Sum>();
        FixpipeParamsV220 params(block.columns, block.rows, Ceiling(block.rows, 16) * 16, Shape::N, Shape::RELU);
        if constexpr (sizeof(Result) == 2) {
            params.quantPre = IsSameType<Result, half>::value ? QuantMode_t::F322F16 : QuantMode_t::F322BF16;
        }
        const GlobalTensor<Result> result = resultGm[block.batch * Shape::M * Shape::N];
        if constexpr (Shape::RESULT_IN_ROWS) {
            Fixpipe<Result, Sum, CFG_ROW_MAJOR>(result[block.row * Shape::N + block.column], sums, params);
        } else {
            params.dstStride = Shape::M * 16 * sizeof(Result) / 32;
            Fixpipe<Result, Sum, CFG_NZ>(result[block.column * Shape::M + block.row * 16], sums, params);
        }
        sumQueue.FreeTensor(sums);
    }

    Bias start;
    GlobalTensor<T> leftGm, rightGm;
    GlobalTensor<Result> resultGm;
    TQue<TPosition::A1, 1> leftL1;
    TQue<TPosition::B1, 1> rightL1;
    TQue<TPosition::A2, 1> leftL0;
    TQue<TPosition::B2, 1> rightL0;
    TQue<TPosition::CO1, 1> sumQueue;
    Block block;
};
