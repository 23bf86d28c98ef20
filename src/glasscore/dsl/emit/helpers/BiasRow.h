// Sums that start from a bias, which goes through L1 to the bias table.
template <typename Bias, typename Shape>
struct BiasRow {
    __aicore__ inline BiasRow(TPipe& pipe, GM_ADDR bias)
    {
        biasGm.SetGlobalBuffer((__gm__ Bias*)bias);
        pipe.InitBuffer(l1Queue, 1, BYTES);
        pipe.InitBuffer(tableQueue, 1, BYTES);
    }

    template <typename Sum, typename T>
    __aicore__ inline void Start(const LocalTensor<Sum>& sums, const LocalTensor<T>& a, const LocalTensor<T>& b,
                                 MmadParams params, const Shape& shape, const Block& block)
    {
        LocalTensor<Bias> row = l1Queue.template AllocTensor<Bias>();
        const int64_t first = block.batch % shape.BIAS_BATCHES * shape.N + block.column;
        DataCopy(row, biasGm[first], Nd2NzParams(1, 1, block.columns, 0, block.columns, 1, 1, 0));
        l1Queue.EnQue(row);

        row = l1Queue.template DeQue<Bias>();
        LocalTensor<Sum> table = tableQueue.template AllocTensor<Sum>();
        DataCopy(table, row, DataCopyParams(1, Ceiling(block.columns * sizeof(Bias), 64), 0, 0));
        tableQueue.EnQue(table);
        l1Queue.FreeTensor(row);

        table = tableQueue.template DeQue<Sum>();
        params.cmatrixInitVal = false;
        Mmad(sums, a, b, table, params);
        tableQueue.FreeTensor(table);
    }

    static constexpr int64_t BYTES = (Shape::BASE_N + 31) / 32 * 128;
    GlobalTensor<Bias> biasGm;
    TQue<TPosition::C1, 1> l1Queue;
    TQue<TPosition::C2, 1> tableQueue;
};
