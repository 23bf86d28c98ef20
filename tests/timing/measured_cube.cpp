// C = A x B on 8192^3 halves, with B stored N x K, as in the published matmul measurements: see measurements.py.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kSide = 8192, kPieceColumns = 1536;

__aicore__ inline GlobalTensor<half> View(GM_ADDR address)
{
    GlobalTensor<half> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(address));
    return tensor;
}

// Two chunks of one matrix in L1, each `kSteps` steps of K deep.
template <uint32_t kRows, uint32_t kSteps, int32_t kFirstEvent>
class Chunks {
public:
    static constexpr uint32_t kStep = 64, kDepth = kSteps * kStep, kSize = kRows * kDepth;

    __aicore__ inline Chunks(TPosition position, uint32_t address) : both_(position, address, 2 * kSize)
    {
        for (int32_t slot = 0; slot < 2; slot++) SetFlag<HardEvent::MTE1_MTE2>(kFirstEvent + slot);
    }

    __aicore__ inline ~Chunks()
    {
        for (int32_t slot = 0; slot < 2; slot++) WaitFlag<HardEvent::MTE1_MTE2>(kFirstEvent + slot);
    }

    __aicore__ inline void Load(const GlobalTensor<half>& rows, uint32_t chunk)
    {
        WaitFlag<HardEvent::MTE1_MTE2>(kFirstEvent + chunk % 2);
        DataCopy(both_[chunk % 2 * kSize], rows[chunk * kDepth], Nd2NzParams{1, kRows, kDepth, 0, kSide, kRows, 1, 0});
        SetFlag<HardEvent::MTE2_MTE1>(kFirstEvent + chunk % 2);
    }

    __aicore__ inline LocalTensor<half> Take(uint32_t step)
    {
        if (step % kSteps == 0) WaitFlag<HardEvent::MTE2_MTE1>(kFirstEvent + step / kSteps % 2);
        return both_[step / kSteps % 2 * kSize + step % kSteps * kRows * kStep];
    }

    __aicore__ inline void Leave(uint32_t step)
    {
        if (step % kSteps == kSteps - 1) SetFlag<HardEvent::MTE1_MTE2>(kFirstEvent + step / kSteps % 2);
    }

    __aicore__ inline void Refill(const GlobalTensor<half>& rows, uint32_t step)
    {
        if (step == 0) Load(rows, 1);
        if (step % kSteps == kSteps - 1 && step / kSteps + 2 < kSide / kDepth) Load(rows, step / kSteps + 2);
    }

private:
    LocalTensor<half> both_;
};

extern "C" __global__ __cube__ void matmul_basic(GM_ADDR aGm, GM_ADDR bGm, GM_ADDR cGm, uint32_t pieceRows)
{
    constexpr uint32_t kM = 128, kN = 256, kK = 64, kSteps = kSide / kK;
    Chunks<kM, 8, 0> as(TPosition::A1, 0);
    Chunks<kN, 4, 2> bs(TPosition::B1, 256 * 1024);
    const LocalTensor<half> a0(TPosition::A2, 0, 32 * 1024), b0(TPosition::B2, 0, 32 * 1024);
    const LocalTensor<float> sums(TPosition::CO1, 0, kM * kN);
    for (int32_t slot = 0; slot < 2; slot++) SetFlag<HardEvent::M_MTE1>(slot);

    const auto multiply = [&](uint32_t row, uint32_t column) {
        const GlobalTensor<half> a = View(aGm)[row * kSide], b = View(bGm)[column * kSide];
        as.Load(a, 0);
        bs.Load(b, 0);
        for (uint32_t step = 0; step < kSteps; step++) {
            const uint32_t slot = step % 2, at = slot * 16 * 1024;
            WaitFlag<HardEvent::M_MTE1>(slot);
            LoadData(a0[at], as.Take(step), LoadData2DParams(0, kM * kK / 256, 1, 0, 0, false, 0));
            const LocalTensor<half> source = bs.Take(step);
            for (uint32_t part = 0; part < kK * kN; part += 16 * kN)
                LoadData(b0[at + part], source[part], LoadData2DParams(0, 16, 1, 0, 0, false, 0));
            as.Leave(step);
            bs.Leave(step);
            SetFlag<HardEvent::MTE1_M>(slot);
            WaitFlag<HardEvent::MTE1_M>(slot);
            Mmad(sums, a0[at], b0[at], MmadParams(kM, kN, kK, step + 1 == kSteps ? 3 : 2, false, step == 0));
            SetFlag<HardEvent::M_MTE1>(slot);
            bs.Refill(b, step);
            as.Refill(a, step);
        }
        FixpipeParamsV220 params(kN, kM, kM, kSide, false);
        params.quantPre = QuantMode_t::F322F16;
        params.unitFlag = 3;
        Fixpipe(View(cGm)[row * kSide + column], sums, params);
    };

    const uint32_t left = GetBlockIdx() / 4 * kPieceColumns, right = min(left + kPieceColumns, kSide);
    for (uint32_t top = GetBlockIdx() % 4 * pieceRows; top < kSide; top += 4 * pieceRows) {
        for (uint32_t column = left; column < right; column += kN) {
            for (uint32_t row = top; row < top + pieceRows; row += kM) multiply(row, column);
        }
    }
    for (int32_t slot = 0; slot < 2; slot++) WaitFlag<HardEvent::M_MTE1>(slot);
}
