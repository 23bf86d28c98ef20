// left x right, a block of BASE_M x BASE_N at a time. K goes through L1 in steps, and through L0 in bases.
template <typename Left, typename Right, typename Bias, typename Output, typename Shape>
class CubeStage {
    using T = typename Left::Element;
    static constexpr bool INTEGERS = sizeof(T) == 1;
    using Sum = typename Conditional<INTEGERS, int32_t, float>::type;

public:
    template <typename... ForOutput>
    __aicore__ inline CubeStage(TPipe& pipe, const Shape& sizes, GM_ADDR left, GM_ADDR right, GM_ADDR bias,
                                ForOutput... forOutput)
        : shape(sizes), start(pipe, bias), output(pipe, forOutput...)
    {
        leftGm.SetGlobalBuffer((__gm__ T*)left);
        rightGm.SetGlobalBuffer((__gm__ T*)right);
        pipe.InitBuffer(leftL1, shape.BUFFERS, shape.LEFT_BYTES);
        pipe.InitBuffer(rightL1, shape.BUFFERS, shape.STEP_K * shape.BASE_N * sizeof(T));
        pipe.InitBuffer(leftL0, shape.BUFFERS, shape.BASE_M * shape.BASE_K * sizeof(T));
        pipe.InitBuffer(rightL0, shape.BUFFERS, shape.BASE_K * shape.BASE_N * sizeof(T));
        pipe.InitBuffer(sumQueue, shape.SUM_BUFFERS, shape.BASE_M * shape.BASE_N * sizeof(Sum));
    }

    __aicore__ inline void Process(int64_t core, int64_t cores)
    {
        for (int64_t task = core; task < shape.TASKS; task += cores) {
            Seek(task);
            if (block.rows <= 0) {  // The last band is short
                continue;
            }
            const LocalTensor<Sum> sums = sumQueue.template AllocTensor<Sum>();
            for (block.k = 0; block.k < shape.K; block.k += shape.STEP_K) {
                block.depth = Least(shape.STEP_K, shape.K - block.k);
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
        const int64_t across = Ceiling(shape.N, shape.BASE_N), down = Ceiling(shape.BAND, shape.BASE_M);
        const int64_t bands = Ceiling(shape.M, shape.BAND), band = task / (across * down) % bands;
        block.batch = task / (across * down * bands);
        block.row = band * shape.BAND + task / across % down * shape.BASE_M;
        block.rows = Least(shape.BASE_M, Least((band + 1) * shape.BAND, shape.M) - block.row);
        block.column = task % across * shape.BASE_N;
        block.columns = Least(shape.BASE_N, shape.N - block.column);
    }

    __aicore__ inline void CopyIn()
    {
        const LocalTensor<T> left = leftL1.template AllocTensor<T>();
        Left(shape, block).Load(left, leftGm);
        leftL1.EnQue(left);
        const LocalTensor<T> right = rightL1.template AllocTensor<T>();
        Right(shape, block).Load(right, rightGm);
        rightL1.EnQue(right);
    }

    __aicore__ inline void Compute(const LocalTensor<Sum>& sums)
    {
        LocalTensor<T> left = leftL1.template DeQue<T>();
        LocalTensor<T> right = rightL1.template DeQue<T>();
        for (int64_t k = 0; k < block.depth; k += shape.BASE_K) {
            const int64_t depth = Least(shape.BASE_K, block.depth - k);
            const LocalTensor<T> a = leftL0.template AllocTensor<T>();
            Left(shape, block).Feed(a, left, k, depth);
            leftL0.EnQue(a);
            const LocalTensor<T> b = rightL0.template AllocTensor<T>();
            Right(shape, block).Feed(b, right, k, depth);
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
            start.Start(sums, a, b, params, shape, block);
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
        output.Process(sums, block);
        sumQueue.FreeTensor(sums);
    }

    const Shape shape;
    Bias start;
    Output output;
    GlobalTensor<T> leftGm, rightGm;
    TQue<TPosition::A1, 1> leftL1;
    TQue<TPosition::B1, 1> rightL1;
    TQue<TPosition::A2, 1> leftL0;
    TQue<TPosition::B2, 1> rightL0;
    TQue<TPosition::CO1, 1> sumQueue;
    Block block;
};
