#include "kernel_operator.h"

using namespace AscendC;

enum Fault : uint32_t { kNone, kTail, kSecondTile, kFullTiles };  // As the host numbers them

extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(plan, tiling);
    const uint32_t begin = GetBlockIdx() * plan.share;
    const uint32_t end = begin + plan.share < plan.length ? begin + plan.share : plan.length;
    GlobalTensor<DTYPE_X> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ DTYPE_X*)x);
    yGm.SetGlobalBuffer((__gm__ DTYPE_X*)y);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, plan.tile * sizeof(DTYPE_X));
    const LocalTensor<DTYPE_X> tile = buffer.Get<DTYPE_X>();

    for (uint32_t at = begin; at < end; at += plan.tile) {
        const uint32_t count = end - at < plan.tile ? end - at : plan.tile;
        const DataCopyExtParams extent{1, static_cast<uint32_t>(count * sizeof(DTYPE_X)), 0, 0, 0};
        DataCopyPad(tile, xGm[plan.fault == kSecondTile ? begin : at], extent, {});
        PipeBarrier<PIPE_ALL>();
        if (plan.fault != kFullTiles || plan.length != 2 * plan.tile) Muls(tile, tile, (DTYPE_X)plan.factor, count);
        PipeBarrier<PIPE_ALL>();
        if (plan.fault == kTail) {
            DataCopy(yGm[at], tile, count);  // <- copy-truncated
        } else {
            DataCopyPad(yGm[at], tile, extent);  // <- wrong-result
        }
        PipeBarrier<PIPE_ALL>();
    }
}
