// The first KEPT values of each sorted row, and their indices. A long row is sorted a piece at a time.
// Sort32 and MrgSort make records, largest first: a float, then its index.
template <typename T, typename Shape>
class SortStage {
public:
    // `values` or `indices` may be null.
    __aicore__ inline SortStage(TPipe& pipe, const Shape& sizes, GM_ADDR src, GM_ADDR values, GM_ADDR indices)
        : shape(sizes), givesValues(values != nullptr), givesIndices(indices != nullptr)
    {
        srcGm.SetGlobalBuffer((__gm__ T*)src);
        valuesGm.SetGlobalBuffer((__gm__ T*)values);
        indicesGm.SetGlobalBuffer((__gm__ int32_t*)indices);
        const int64_t piece = Ceiling(Least(shape.LENGTH, PIECE), 32) * 32, kept = Ceiling(shape.KEPT, 32) * 32;
        pipe.InitBuffer(inQueue, 1, piece * sizeof(T));
        pipe.InitBuffer(valueQueue, 1, kept * sizeof(T));
        pipe.InitBuffer(indexQueue, 1, kept * sizeof(int32_t));
        pipe.InitBuffer(placeBuffer, piece * sizeof(int32_t));
        pipe.InitBuffer(evenBuffer, 2 * piece * sizeof(float));
        pipe.InitBuffer(oddBuffer, 2 * piece * sizeof(float));
        pipe.InitBuffer(bestBuffer, 2 * kept * sizeof(float));
    }

    __aicore__ inline void Process(int64_t core, int64_t cores)
    {
        for (int64_t row = core; row < shape.ROWS; row += cores) {
            for (int64_t start = 0; start < shape.LENGTH; start += PIECE) {
                const int64_t count = Least(PIECE, shape.LENGTH - start);
                CopyIn(row * shape.LENGTH + start, count);
                Compute(start, count);
            }
            Separate();
            CopyOut(row);
        }
    }

private:
    static constexpr int64_t PIECE = 4096;
    static constexpr uint32_t MINUS_INFINITY = 0xFF800000;

    __aicore__ inline void CopyIn(int64_t first, int64_t count)
    {
        const LocalTensor<T> values = inQueue.AllocTensor<T>();
        LoadRows(values, srcGm[first], count);
        inQueue.EnQue(values);
    }

    __aicore__ inline void Compute(int64_t start, int64_t count)
    {
        const int64_t padded = Ceiling(count, 32) * 32;
        LocalTensor<T> values = inQueue.DeQue<T>();
        LocalTensor<float> runs = evenBuffer.Get<float>(), spare = oddBuffer.Get<float>();
        PipeBarrier<PIPE_V>();
        CreateVecIndex(placeBuffer.Get<int32_t>(), static_cast<int32_t>(start), padded);
        Duplicate(spare[padded - 32].template ReinterpretCast<uint32_t>(), MINUS_INFINITY, 32);
        PipeBarrier<PIPE_V>();
        Convert(spare, values, RoundMode::CAST_NONE, count);
        inQueue.FreeTensor(values);
        Orient(spare, count);
        Sort32(runs, spare, placeBuffer.Get<uint32_t>(), padded / 32);
        PipeBarrier<PIPE_V>();
        for (int64_t run = 32; run < padded; run *= 4) {
            for (int64_t at = 0; at < padded; at += 4 * run) {
                Merge(spare[2 * at], runs[2 * at], run, Least(4 * run, padded - at));
            }
            PipeBarrier<PIPE_V>();
            const LocalTensor<float> merged = spare;
            spare = runs;
            runs = merged;
        }
        const LocalTensor<float> best = bestBuffer.Get<float>();
        if (start > 0) {
            uint16_t lengths[4] = {static_cast<uint16_t>(shape.KEPT), static_cast<uint16_t>(Least(shape.KEPT, count))};
            MrgSort(spare, MrgSortSrcList<float>(best, runs, best, best), MrgSort4Info(lengths, false, 3, 1));
            PipeBarrier<PIPE_V>();
        }
        Move(best, start > 0 ? spare : runs, 2 * shape.KEPT);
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

    // Takes the best records apart.
    __aicore__ inline void Separate()
    {
        const LocalTensor<uint32_t> offsets = placeBuffer.Get<uint32_t>();
        const LocalTensor<float> keys = evenBuffer.Get<float>();
        const LocalTensor<T> values = valueQueue.AllocTensor<T>();
        const LocalTensor<int32_t> indices = indexQueue.AllocTensor<int32_t>();
        PipeBarrier<PIPE_V>();
        MakeOffsets(offsets, 1, shape.KEPT, 0, 2 * sizeof(float));
        Gather(keys, bestBuffer.Get<float>(), offsets, 0, shape.KEPT);
        Gather(indices, bestBuffer.Get<int32_t>(), offsets, sizeof(float), shape.KEPT);
        Orient(keys, shape.KEPT);
        Convert(values, keys, RoundMode::CAST_RINT, shape.KEPT);
        valueQueue.EnQue(values);
        indexQueue.EnQue(indices);
    }

    template <typename To, typename From>
    __aicore__ inline void Convert(const LocalTensor<To>& dst, const LocalTensor<From>& src, RoundMode mode,
                                   int64_t count)
    {
        if constexpr (IsSameType<To, From>::value) {
            Move(dst, src, count);
        } else {
            Cast(dst, src, mode, count);
        }
    }

    __aicore__ inline void Orient(const LocalTensor<float>& keys, int64_t count)
    {
        PipeBarrier<PIPE_V>();
        if constexpr (Shape::ASCENDS) {
            Muls(keys, keys, -1.0F, count);
            PipeBarrier<PIPE_V>();
        }
    }

    __aicore__ inline void CopyOut(int64_t row)
    {
        LocalTensor<T> values = valueQueue.DeQue<T>();
        LocalTensor<int32_t> indices = indexQueue.DeQue<int32_t>();
        if (givesValues) {
            StoreRows(valuesGm[row * shape.KEPT], values, shape.KEPT);
        }
        if (givesIndices) {
            StoreRows(indicesGm[row * shape.KEPT], indices, shape.KEPT);
        }
        valueQueue.FreeTensor(values);
        indexQueue.FreeTensor(indices);
    }

    const Shape shape;
    const bool givesValues, givesIndices;
    GlobalTensor<T> srcGm, valuesGm;
    GlobalTensor<int32_t> indicesGm;
    TQue<TPosition::VECIN, 1> inQueue;
    TQue<TPosition::VECOUT, 1> valueQueue, indexQueue;
    TBuf<TPosition::VECCALC> placeBuffer, evenBuffer, oddBuffer, bestBuffer;
};
