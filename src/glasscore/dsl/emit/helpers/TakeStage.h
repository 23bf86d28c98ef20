// dst[outer][at][:] = src[outer][indices[at]][:]. T is a type that a copy can move, not always the tensor's own.
template <typename T, typename Index, typename Shape>
class TakeStage {
public:
    __aicore__ inline TakeStage(TPipe& pipe, GM_ADDR src, GM_ADDR indices, GM_ADDR dst)
    {
        srcGm.SetGlobalBuffer((__gm__ T*)src);
        indicesGm.SetGlobalBuffer((__gm__ Index*)indices);
        dstGm.SetGlobalBuffer((__gm__ T*)dst);
        pipe.InitBuffer(inQueue, 2, Shape::TILE_ROWS * Shape::PITCH * sizeof(T));
        pipe.InitBuffer(outQueue, 2, Shape::TILE_ROWS * Shape::PITCH * sizeof(T));
    }

    __aicore__ inline void Process(int64_t core, int64_t cores)
    {
        const int64_t columnTiles = Ceiling(Shape::INNER, Shape::PITCH), allRows = Shape::OUTER * Shape::COUNT;
        for (int64_t task = core; task < Ceiling(allRows, Shape::TILE_ROWS) * columnTiles; task += cores) {
            row = task / columnTiles * Shape::TILE_ROWS;
            column = task % columnTiles * Shape::PITCH;
            rows = Least(Shape::TILE_ROWS, allRows - row);
            columns = Least(Shape::PITCH, Shape::INNER - column);
            CopyIn();
            Compute();
            CopyOut();
        }
    }

private:
    // The row of src for a row of dst, or -1 if its index is out of range.
    __aicore__ inline int64_t SourceOf(int64_t at)
    {
        const int64_t outer = at / Shape::COUNT;
        int64_t index = indicesGm.GetValue(outer / Shape::OUTER_PER_BATCH * Shape::COUNT + at % Shape::COUNT);
        index += Shape::WRAPS && index < 0 ? Shape::LENGTH : 0;
        return index >= 0 && index < Shape::LENGTH ? outer * Shape::LENGTH + index : -1;
    }

    __aicore__ inline void CopyIn()
    {
        const LocalTensor<T> taken = inQueue.AllocTensor<T>();
        complete = true;
        for (int64_t at = 0; at < rows; ++at) {
            const int64_t source = SourceOf(row + at);
            if (source >= 0) {
                LoadRows(taken[at * Shape::PITCH], srcGm[source * Shape::INNER + column], columns);
            }
            complete = complete && source >= 0;
        }
        inQueue.EnQue(taken);
    }

    __aicore__ inline void Compute()
    {
        LocalTensor<T> taken = inQueue.DeQue<T>();
        const LocalTensor<T> result = outQueue.AllocTensor<T>();
        Move(result, taken, rows * Shape::PITCH);
        PipeBarrier<PIPE_V>();
        for (int64_t at = 0; at < rows && !complete; ++at) {
            if (SourceOf(row + at) < 0) {
                const LocalTensor<uint16_t> lanes = result[at * Shape::PITCH].template ReinterpretCast<uint16_t>();
                Duplicate(lanes, static_cast<uint16_t>(0), Shape::PITCH * sizeof(T) / 2);
            }
        }
        outQueue.EnQue(result);
        inQueue.FreeTensor(taken);
    }

    __aicore__ inline void CopyOut()
    {
        LocalTensor<T> result = outQueue.DeQue<T>();
        StoreRows(dstGm[row * Shape::INNER + column], result, columns, rows, Shape::INNER, Shape::PITCH);
        outQueue.FreeTensor(result);
    }

    GlobalTensor<T> srcGm, dstGm;
    GlobalTensor<Index> indicesGm;
    TQue<TPosition::VECIN, 1> inQueue;
    TQue<TPosition::VECOUT, 1> outQueue;
    int64_t row = 0, rows = 0, column = 0, columns = 0;
    bool complete = true;  // Every index of the tile is in range
};
