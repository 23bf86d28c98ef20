// The KEPT largest values of each row, largest first, each followed by its index.
template <typename Shape>
class SortStage {
public:
    __aicore__ inline SortStage(TPipe& pipe, GM_ADDR src, GM_ADDR dst)
    {
        srcGm.SetGlobalBuffer((__gm__ float*)src);
        dstGm.SetGlobalBuffer((__gm__ float*)dst);
        pipe.InitBuffer(inQueue, 1, PADDED * sizeof(float));
        pipe.InitBuffer(outQueue, 1, 2 * PADDED * sizeof(float));
        pipe.InitBuffer(indexBuffer, PADDED * sizeof(int32_t));
        pipe.InitBuffer(evenBuffer, 2 * PADDED * sizeof(float));
        pipe.InitBuffer(oddBuffer, 2 * PADDED * sizeof(float));
        CreateVecIndex(indexBuffer.Get<int32_t>(), 0, PADDED);
    }

    __aicore__ inline void Process(int64_t core, int64_t cores)
    {
        for (int64_t row = core; row < Shape::ROWS; row += cores) {
            CopyIn(row);
            Compute();
            CopyOut(row);
        }
    }

private:
    static constexpr int64_t PADDED = (Shape::LENGTH + 31) / 32 * 32;
    static constexpr uint32_t MINUS_INFINITY = 0xFF800000;

    __aicore__ inline void CopyIn(int64_t row)
    {
        const LocalTensor<float> values = inQueue.AllocTensor<float>();
        LoadRows(values, srcGm[row * Shape::LENGTH], Shape::LENGTH);
        inQueue.EnQue(values);
    }

    __aicore__ inline void Compute()
    {
        LocalTensor<float> values = inQueue.DeQue<float>();
        LocalTensor<float> runs = evenBuffer.Get<float>(), spare = oddBuffer.Get<float>();
        PipeBarrier<PIPE_V>();
        Duplicate(spare[PADDED - 32].template ReinterpretCast<uint32_t>(), MINUS_INFINITY, 32);
        PipeBarrier<PIPE_V>();
        Move(spare, values, Shape::LENGTH);
        inQueue.FreeTensor(values);
        PipeBarrier<PIPE_V>();
        Sort32(runs, spare, indexBuffer.Get<uint32_t>(), PADDED / 32);
        PipeBarrier<PIPE_V>();
        for (int64_t run = 32; run < PADDED; run *= 4) {
            for (int64_t at = 0; at < PADDED; at += 4 * run) {
                Merge(spare[2 * at], runs[2 * at], run, Least(4 * run, PADDED - at));
            }
            PipeBarrier<PIPE_V>();
            const LocalTensor<float> merged = spare;
            spare = runs;
            runs = merged;
        }
        const LocalTensor<float> result = outQueue.AllocTensor<float>();
        Move(result, runs, 2 * Shape::KEPT);
        outQueue.EnQue(result);
    }

    // Up to four runs, `count` records in all.
    __aicore__ inline void Merge(const LocalTensor<float>& dst, const LocalTensor<float>& src, int64_t run,
                                 int64_t count)
    {
        const int64_t lists = Ceiling(count, run);
        if (lists == 1) {
            Move(dst, src, 2 * count);
            return;
        }
        uint16_t lengths[4] = {0, 0, 0, 0};
        for (int64_t list = 0; list < lists; ++list) {
            lengths[list] = Least(run, count - list * run);
        }
        const MrgSortSrcList<float> sources(src, src[2 * run], src[lists > 2 ? 4 * run : 0],
                                            src[lists > 3 ? 6 * run : 0]);
        MrgSort(dst, sources, MrgSort4Info(lengths, false, (1 << lists) - 1, 1));
    }

    __aicore__ inline void CopyOut(int64_t row)
    {
        LocalTensor<float> result = outQueue.DeQue<float>();
        StoreRows(dstGm[row * 2 * Shape::KEPT], result, 2 * Shape::KEPT);
        outQueue.FreeTensor(result);
    }

    GlobalTensor<float> srcGm, dstGm;
    TQue<TPosition::VECIN, 1> inQueue;
    TQue<TPosition::VECOUT, 1> outQueue;
    TBuf<TPosition::VECCALC> indexBuffer, evenBuffer, oddBuffer;
};
