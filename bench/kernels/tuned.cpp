// Hand-tuned float32 kernels, against which the DSL's are measured. A tile is `rows` whole rows, and the cores take
// tiles in turn. For the row kernels, `columns` is a multiple of 512.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kLanes = 64;

struct Tiles {
    uint32_t count, rows, columns;
};

template <typename Compute>
__aicore__ void ForEachTile(TPipe& pipe, GM_ADDR x, GM_ADDR y, Tiles tiles, Compute compute)
{
    const uint32_t length = tiles.rows * tiles.columns;
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ float*)x);
    yGm.SetGlobalBuffer((__gm__ float*)y);
    TQue<TPosition::VECIN, 2> inQueue;
    TQue<TPosition::VECOUT, 2> outQueue;
    pipe.InitBuffer(inQueue, 2, length * sizeof(float));
    pipe.InitBuffer(outQueue, 2, length * sizeof(float));

    for (uint32_t tile = GetBlockIdx(); tile < tiles.count; tile += GetBlockNum()) {
        LocalTensor<float> in = inQueue.AllocTensor<float>();
        DataCopy(in, xGm[tile * length], length);
        inQueue.EnQue(in);

        in = inQueue.DeQue<float>();
        LocalTensor<float> out = outQueue.AllocTensor<float>();
        compute(out, in);
        inQueue.FreeTensor(in);
        outQueue.EnQue(out);

        out = outQueue.DeQue<float>();
        DataCopy(yGm[tile * length], out, length);
        outQueue.FreeTensor(out);
    }
}

// One figure for each row of a tile, kept as a block that the vector unit repeats along the row.
class RowFigures {
public:
    __aicore__ RowFigures(TPipe& pipe, Tiles tiles) : tiles_(tiles), repeats_(tiles.columns / kLanes)
    {
        pipe.InitBuffer(partBuffer_, tiles.rows * tiles.columns / 8 * sizeof(float));
        pipe.InitBuffer(figureBuffer_, kLanes * sizeof(float));
        pipe.InitBuffer(blockBuffer_, kLanes * 32);
        parts_ = partBuffer_.Get<float>();
        figures = figureBuffer_.Get<float>();
        blocks_ = blockBuffer_.Get<float>();
    }

    template <ReduceType how>
    __aicore__ void Reduce(const LocalTensor<float>& tile)
    {
        uint32_t length = tiles_.columns / 8;
        ReduceDataBlock<how>(parts_, tile, kLanes, tiles_.rows * repeats_, 1, 1, 8);
        for (; length > kLanes; length /= 8) {
            ReduceDataBlock<how>(parts_, parts_, kLanes, tiles_.rows * length / kLanes, 1, 1, 8);
        }
        ReduceRepeat<how>(figures, parts_, length, tiles_.rows, 1, 1, length / 8, ReduceOrder::ORDER_ONLY_VALUE);
    }

    template <bool multiplies>
    __aicore__ void Apply(const LocalTensor<float>& dst, const LocalTensor<float>& src)
    {
        Brcb(blocks_, figures, (tiles_.rows + 7) / 8, {1, 8});
        for (uint32_t row = 0, at = 0; row < tiles_.rows; row++, at += tiles_.columns) {
            if constexpr (multiplies) {
                Mul(dst[at], src[at], blocks_[8 * row], kLanes, repeats_, {1, 1, 0, 8, 8, 0});
            } else {
                Sub(dst[at], src[at], blocks_[8 * row], kLanes, repeats_, {1, 1, 0, 8, 8, 0});
            }
        }
    }

    LocalTensor<float> figures;

private:
    const Tiles tiles_;
    const uint32_t repeats_;
    TBuf<TPosition::VECCALC> partBuffer_, figureBuffer_, blockBuffer_;
    LocalTensor<float> parts_, blocks_;
};

extern "C" __global__ __aicore__ void gelu(GM_ADDR x, GM_ADDR y, Tiles tiles)
{
    TPipe pipe;
    const int32_t length = tiles.rows * tiles.columns;
    ForEachTile(pipe, x, y, tiles, [&](const auto& out, const auto& in) {
        Mul(out, in, in, length);
        Muls(out, out, -0.071354816F, length);
        Adds(out, out, -1.5957691F, length);
        Mul(out, out, in, length);
        Exp(out, out, length);
        Adds(out, out, 1.0F, length);
        Div(out, in, out, length);
    });
}

extern "C" __global__ __aicore__ void softmax(GM_ADDR x, GM_ADDR y, Tiles tiles)
{
    TPipe pipe;
    RowFigures rows(pipe, tiles);
    ForEachTile(pipe, x, y, tiles, [&](const auto& out, const auto& in) {
        rows.Reduce<ReduceType::MAX>(in);
        rows.Apply<false>(out, in);
        Exp(out, out, tiles.rows * tiles.columns);
        rows.Reduce<ReduceType::SUM>(out);
        Reciprocal(rows.figures, rows.figures, tiles.rows);
        rows.Apply<true>(out, out);
    });
}

// `weights` holds gamma, then beta.
extern "C" __global__ __aicore__ void layer_norm(GM_ADDR x, GM_ADDR y, Tiles tiles, GM_ADDR weights)
{
    TPipe pipe;
    RowFigures rows(pipe, tiles);
    GlobalTensor<float> weightsGm;
    weightsGm.SetGlobalBuffer((__gm__ float*)weights);
    TQue<TPosition::VECIN, 1> weightQueue;
    pipe.InitBuffer(weightQueue, 1, 2 * tiles.columns * sizeof(float));
    LocalTensor<float> gamma = weightQueue.AllocTensor<float>();
    DataCopy(gamma, weightsGm, 2 * tiles.columns);
    weightQueue.EnQue(gamma);
    gamma = weightQueue.DeQue<float>();

    const float share = 1.0F / static_cast<int32_t>(tiles.columns);
    ForEachTile(pipe, x, y, tiles, [&](const auto& out, const auto& in) {
        rows.Reduce<ReduceType::SUM>(in);
        Muls(rows.figures, rows.figures, share, tiles.rows);
        rows.Apply<false>(out, in);
        Mul(in, out, out, tiles.rows * tiles.columns);
        rows.Reduce<ReduceType::SUM>(in);
        Muls(rows.figures, rows.figures, share, tiles.rows);
        Adds(rows.figures, rows.figures, 1e-5F, tiles.rows);
        Rsqrt(rows.figures, rows.figures, tiles.rows);
        rows.Apply<true>(out, out);
        for (uint32_t at = 0; at < tiles.rows * tiles.columns; at += tiles.columns) {
            Mul(out[at], out[at], gamma, tiles.columns);
            Add(out[at], out[at], gamma[tiles.columns], tiles.columns);
        }
    });
    weightQueue.FreeTensor(gamma);
}
