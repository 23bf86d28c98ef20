// Mistakes that compile, of the kinds that tutorials teach.
#include "bench.h"

struct Plan {
    uint32_t share;  // Elements for each block
    uint32_t tile;
    uint32_t turns;
    uint32_t buffers;
    uint32_t offsetUnit;  // The bytes by which one step of a block's offset moves its pointers
    uint32_t destinationLast;
};

// z = x + y, in the usual three stages.
__global__ __aicore__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z, Plan plan)
{
    const uint64_t start = GetBlockIdx() * plan.share * plan.offsetUnit;
    GlobalTensor<float> xGm, yGm, zGm;
    xGm.SetGlobalBuffer((__gm__ float*)(x + start), plan.share);
    yGm.SetGlobalBuffer((__gm__ float*)(y + start), plan.share);
    zGm.SetGlobalBuffer((__gm__ float*)(z + start), plan.share);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> lefts, rights;
    TQue<TPosition::VECOUT, 1> sums;
    pipe.InitBuffer(lefts, plan.buffers, plan.tile * sizeof(float));
    pipe.InitBuffer(rights, plan.buffers, plan.tile * sizeof(float));
    pipe.InitBuffer(sums, plan.buffers, plan.tile * sizeof(float));  // <- sums
    for (uint32_t at = 0; at < plan.turns * plan.tile; at += plan.tile) {
        LocalTensor<float> left = lefts.AllocTensor<float>(), right = rights.AllocTensor<float>();
        DataCopy(left, xGm[at], plan.tile);  // <- load
        DataCopy(right, yGm[at], plan.tile);
        lefts.EnQue(left);
        rights.EnQue(right);
        left = lefts.DeQue<float>();
        right = rights.DeQue<float>();
        LocalTensor<float> sum = sums.AllocTensor<float>();
        plan.destinationLast ? Add(left, right, sum, plan.tile) : Add(sum, left, right, plan.tile);  // <- add
        sums.EnQue(sum);
        lefts.FreeTensor(left);
        rights.FreeTensor(right);
        sum = sums.DeQue<float>();
        DataCopy(zGm[at], sum, plan.tile);  // <- store
        sums.FreeTensor(sum);
    }
}

__global__ __aicore__ void tensor_without_storage(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    LocalTensor<float> tile;
    if (fixed) tile = t.a;
    DataCopy(tile, t.x, TILE);  // <- tensor_without_storage
}

__global__ __aicore__ void a_pipe_for_each_tensor(GM_ADDR, GM_ADDR, bool fixed)
{
    TPipe inputs;  // <- a_pipe_for_each_tensor
    TBuf<> input, output;
    inputs.InitBuffer(input, 256);
    if (fixed) return;
    TPipe outputs;
    outputs.InitBuffer(output, 256);  // <- a_pipe_for_each_tensor
}

__global__ __aicore__ void prefetch_without_flags(GM_ADDR x, GM_ADDR y, bool)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, TILE);
    for (uint32_t at = 0; at < 4 * TILE; at += TILE) {
        Abs(t.b, t.a, TILE);
        DataCopy(t.a, t.x[at + TILE], TILE);
        DataCopy(t.y[at], t.b, TILE);
    }
}
