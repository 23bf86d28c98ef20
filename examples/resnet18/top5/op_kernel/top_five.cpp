// The five highest scores of each row, best first, and their classes. The blocks take the rows in turn.
#include "kernel_operator.h"
#include "top_five_tiling.h"

using namespace AscendC;

constexpr uint32_t BLOCK_BYTES = 32;
constexpr float LOWEST = -3.4e38f;

template <HardEvent EVENT>
__aicore__ inline void Await(TPipe& pipe)
{
    const TEventID event = pipe.FetchEventID(EVENT);
    SetFlag<EVENT>(event);
    WaitFlag<EVENT>(event);
}

extern "C" __global__ __aicore__ void top_five(GM_ADDR scores, GM_ADDR best, GM_ADDR classes, GM_ADDR workspace,
                                               GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(TopFiveTiling);
    GET_TILING_DATA(shape, tiling);
    GlobalTensor<float> scoresGm, bestGm;
    GlobalTensor<int32_t> classesGm;
    scoresGm.SetGlobalBuffer((__gm__ float*)scores);
    bestGm.SetGlobalBuffer((__gm__ float*)best);
    classesGm.SetGlobalBuffer((__gm__ int32_t*)classes);

    const uint32_t rowBytes = shape.classes * sizeof(float);
    TPipe pipe;
    TBuf<TPosition::VECCALC> rowBuffer, workBuffer, peakBuffer, bestBuffer, classesBuffer;
    pipe.InitBuffer(rowBuffer, rowBytes);
    pipe.InitBuffer(workBuffer, rowBytes + BLOCK_BYTES);
    pipe.InitBuffer(peakBuffer, BLOCK_BYTES);
    pipe.InitBuffer(bestBuffer, BLOCK_BYTES);
    pipe.InitBuffer(classesBuffer, BLOCK_BYTES);
    const LocalTensor<float> row = rowBuffer.Get<float>(), peak = peakBuffer.Get<float>();
    const LocalTensor<float> rowBest = bestBuffer.Get<float>();
    const LocalTensor<int32_t> rowClasses = classesBuffer.Get<int32_t>();

    for (uint32_t at = GetBlockIdx(); at < shape.rows; at += GetBlockNum()) {
        DataCopyPad(row, scoresGm[at * shape.classes], DataCopyExtParams{1, rowBytes, 0, 0, 0}, {});
        Await<HardEvent::MTE2_V>(pipe);
        for (uint32_t place = 0; place < WINNERS; ++place) {
            ReduceMax(peak, row, workBuffer.Get<float>(), shape.classes, true);  // The value, then its index
            Await<HardEvent::V_S>(pipe);
            const int32_t winner = peak.ReinterpretCast<int32_t>().GetValue(1);
            rowBest.SetValue(place, peak.GetValue(0));
            rowClasses.SetValue(place, winner);
            row.SetValue(winner, LOWEST);
            Await<HardEvent::S_V>(pipe);
        }
        Await<HardEvent::S_MTE3>(pipe);
        const DataCopyExtParams five{1, WINNERS * sizeof(float), 0, 0, 0};
        DataCopyPad(bestGm[at * WINNERS], rowBest, five);
        DataCopyPad(classesGm[at * WINNERS], rowClasses, five);
        PipeBarrier<PIPE_ALL>();
        Await<HardEvent::MTE3_S>(pipe);
    }
}
