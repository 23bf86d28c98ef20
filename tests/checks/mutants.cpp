// Correct kernels in which an argument deletes one synchronisation or shifts one number.
//
// The words after `<-` tie lines together: a mutant must be reported at its own line or at one that shares a word with
// it. `may_shrink`: a smaller number here makes another legal program.
#include "kernel_operator.h"

using namespace AscendC;

constexpr int32_t BLOCKS = 4, TILE = 128, TILES = 4, SHARE = TILE * TILES;

struct Mutation {
    int32_t line;
    int32_t kind;
    int32_t shift;
};
enum MutationKind { COUNT_KIND, OFFSET_KIND, CAPACITY_KIND, WHOLE_KIND, FIRST_HALF_KIND, SECOND_HALF_KIND };

#define CHOSEN(wanted) (mutation.line == __LINE__ && mutation.kind == (wanted))
#define COUNT(elements) ((elements) + (CHOSEN(COUNT_KIND) ? mutation.shift : 0))
#define OFFSET(elements) ((elements) + (CHOSEN(OFFSET_KIND) ? mutation.shift : 0))
#define CAPACITY(elements) (4 * ((elements) + (CHOSEN(CAPACITY_KIND) ? mutation.shift : 0)))
#define NEEDED(call) \
    if (!CHOSEN(WHOLE_KIND)) call
#define PAIR(first, second)                                       \
    if (!CHOSEN(WHOLE_KIND) && !CHOSEN(FIRST_HALF_KIND)) (first); \
    if (!CHOSEN(WHOLE_KIND) && !CHOSEN(SECOND_HALF_KIND)) (second)
#define ORDER(event) PAIR(SetFlag<HardEvent::event>(EVENT_ID0), WaitFlag<HardEvent::event>(EVENT_ID0))

__aicore__ inline GlobalTensor<float> Floats(GM_ADDR address)
{
    GlobalTensor<float> tensor;
    tensor.SetGlobalBuffer((__gm__ float*)address);
    return tensor;
}

// clang-format off

// y = 2 x + x x
__global__ __aicore__ void with_queues(GM_ADDR x, GM_ADDR y, GM_ADDR, Mutation mutation)  // <- q_y
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> input;
    TQue<TPosition::VECOUT, 1> output;
    TBuf<> squares;
    pipe.InitBuffer(input, 2, CAPACITY(TILE));
    pipe.InitBuffer(output, 2, CAPACITY(TILE));
    pipe.InitBuffer(squares, CAPACITY(TILE));
    const LocalTensor<float> square = squares.Get<float>();
    for (int32_t at = GetBlockIdx() * SHARE; at < (GetBlockIdx() + 1) * SHARE; at += TILE) {
        LocalTensor<float> in = input.AllocTensor<float>();               // <- q_free_in
        DataCopy(in[OFFSET(0)], Floats(x)[at], TILE);                     // <- q_in
        PAIR(input.EnQue(in), in = input.DeQue<float>());                 // <- q_in
        Mul(square, in, in, COUNT(TILE));                                 // <- q_in q_square
        LocalTensor<float> out = output.AllocTensor<float>();             // <- q_free_out
        Muls(out[OFFSET(0)], in, 2.0f, COUNT(TILE));                      // <- q_in q_square
        NEEDED(input.FreeTensor(in));                                     // <- q_free_in
        NEEDED(PipeBarrier<PIPE_V>());                                    // <- q_square
        Add(out, out, square[OFFSET(0)], TILE);                           // <- q_square q_out
        PAIR(output.EnQue(out), out = output.DeQue<float>());             // <- q_out
        DataCopy(Floats(y)[OFFSET(at)], out, COUNT(TILE));                // <- q_out q_y
        NEEDED(output.FreeTensor(out));                                   // <- q_free_out
        NEEDED(PipeBarrier<PIPE_V>());                                    // <- q_square
    }
}

// Each row of y is that of x + 1, times its sum.
__global__ __aicore__ void with_flags(GM_ADDR x, GM_ADDR y, GM_ADDR, Mutation mutation)  // <- f_y
{
    constexpr int32_t ROW = 64;
    TPipe pipe;
    TBuf<> inputs, raised, sums, outputs;
    pipe.InitBuffer(inputs, CAPACITY(ROW));
    pipe.InitBuffer(raised, CAPACITY(ROW));
    pipe.InitBuffer(sums, 32);
    pipe.InitBuffer(outputs, CAPACITY(ROW));
    const auto in = inputs.Get<float>(), plus = raised.Get<float>(), sum = sums.Get<float>(), out = outputs.Get<float>();
    for (int32_t at = GetBlockIdx() * SHARE; at < (GetBlockIdx() + 1) * SHARE; at += ROW) {
        DataCopy(in, Floats(x)[OFFSET(at)], COUNT(ROW));                  // <- f_in
        ORDER(MTE2_V);                                                    // <- f_in
        Adds(plus, in[OFFSET(0)], 1.0f, COUNT(ROW));                      // <- f_in f_plus
        NEEDED(PipeBarrier<PIPE_V>());                                    // <- f_plus
        WholeReduceSum(sum[OFFSET(0)], plus, COUNT(ROW), 1, 1, 1, 8);     // <- f_plus f_sum may_shrink
        ORDER(V_S);                                                       // <- f_sum
        const float total = sum.GetValue(OFFSET(0));                      // <- f_sum
        ORDER(S_V);                                                       // <- f_sum
        Muls(out[OFFSET(0)], plus, total, COUNT(ROW));                    // <- f_out
        ORDER(V_MTE3);                                                    // <- f_out
        DataCopy(Floats(y)[at], out[OFFSET(0)], COUNT(ROW));              // <- f_out f_y
        ORDER(MTE3_V);                                                    // <- f_out
    }
}

// y = -x, through two sets of buffers that take turns.
__global__ __aicore__ void ping_pong(GM_ADDR x, GM_ADDR y, GM_ADDR, Mutation mutation)  // <- p_y
{
    TPipe pipe;
    TBuf<> tiles[2];
    for (int32_t side = 0; side < 2; side++) {
        pipe.InitBuffer(tiles[side], CAPACITY(TILE));
        NEEDED(SetFlag<HardEvent::MTE3_MTE2>(side));                      // <- p_free
    }
    for (int32_t i = 0; i < TILES; i++) {
        const int32_t side = i % 2, at = GetBlockIdx() * SHARE + i * TILE;
        const LocalTensor<float> tile = tiles[side].Get<float>();
        const DataCopyExtParams load{1, static_cast<uint32_t>(4 * COUNT(TILE)), 0, 0, 0};  // <- p_in may_shrink
        NEEDED(WaitFlag<HardEvent::MTE3_MTE2>(side));                     // <- p_free
        DataCopyPad(tile, Floats(x)[OFFSET(at)], load, {});               // <- p_in
        ORDER(MTE2_V);                                                    // <- p_in
        Muls(tile, tile[OFFSET(0)], -1.0f, COUNT(TILE));                  // <- p_in p_out may_shrink
        ORDER(V_MTE3);                                                    // <- p_out
        const DataCopyExtParams store{1, static_cast<uint32_t>(4 * COUNT(TILE)), 0, 0, 0};  // <- p_out p_y
        DataCopyPad(Floats(y)[OFFSET(at)], tile, store);                  // <- p_out p_y
        NEEDED(SetFlag<HardEvent::MTE3_MTE2>(side));                      // <- p_free
    }
    for (int32_t side = 0; side < 2; side++) {
        NEEDED(WaitFlag<HardEvent::MTE3_MTE2>(side));                     // <- p_free
    }
}

// Each block's share of y is the next block's share of x, times the first element of that.
__global__ __mix__(0, 1) void across_cores(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, Mutation mutation)  // <- c_y
{
    constexpr int32_t LINE = 16;
    const int32_t self = GetBlockIdx(), next = (self + 1) % BLOCKS;
    const GlobalTensor<float> scales = Floats(workspace), shares = scales[BLOCKS * LINE];
    TPipe pipe;
    TBuf<> tiles;
    pipe.InitBuffer(tiles, CAPACITY(SHARE));
    const LocalTensor<float> tile = tiles.Get<float>();
    DataCopy(tile, Floats(x)[OFFSET(self * SHARE)], COUNT(SHARE));        // <- c_in
    ORDER(MTE2_S);                                                        // <- c_in
    scales.SetValue(OFFSET(self * LINE), tile.GetValue(0));               // <- c_in c_scale
    NEEDED((DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(scales)));  // <- c_scale
    DataCopy(shares[OFFSET(self * SHARE)], tile, COUNT(SHARE));           // <- c_in c_share
    PAIR((CrossCoreSetFlag<0, PIPE_MTE3>(1)), CrossCoreWaitFlag(1));      // <- c_share
    DataCopy(tile, shares[OFFSET(next * SHARE)], COUNT(SHARE));           // <- c_share c_next may_shrink
    ORDER(MTE2_V);                                                        // <- c_next
    Muls(tile, tile, scales.GetValue(OFFSET(next * LINE)), SHARE);        // <- c_scale c_next c_out
    ORDER(V_MTE3);                                                        // <- c_out
    DataCopy(Floats(y)[OFFSET(self * SHARE)], tile, COUNT(SHARE));        // <- c_out c_y
}
