// Runs a program of accesses and synchronisations, for comparison with oracle.py.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t UB_ELEMENTS = 2048;

enum Kind : int64_t {
    LOAD,
    STORE,
    ADD_TO_GM,
    FILL,
    COMPUTE,
    READ_UB,
    WRITE_UB,
    READ_GM,
    WRITE_GM,
    SET,
    WAIT,
    BARRIER,
    SIGNAL,
    AWAIT
};

// The fields of oracle.Step. Addresses, lengths and strides are in bytes.
struct Step {
    int64_t kind, core, line, ub, other, count, length, ubStride, otherStride, mask, pipe, toPipe;
};
constexpr int64_t FIELDS = sizeof(Step) / sizeof(int64_t);

class Interpreter {
public:
    __aicore__ explicit Interpreter(GM_ADDR data)
    {
        gm_.SetGlobalBuffer((__gm__ int16_t*)data);
        Duplicate<int16_t>(ub_, 1, UB_ELEMENTS);
        PipeBarrier<PIPE_ALL>();
    }

    __aicore__ void Run(const Step& step) const
    {
        // Findings then name steps, not the lines of this file.
        const glasscore::Site site("program", step.line);
        const auto pipe = static_cast<pipe_t>(step.pipe), toPipe = static_cast<pipe_t>(step.toPipe);
        switch (step.kind) {
            case LOAD:
            case STORE:
            case ADD_TO_GM: return Transfer(step, site);
            case FILL:
            case COMPUTE: return Vector(step, site);
            case SET: return set_flag(pipe, toPipe, 0);
            case WAIT: return wait_flag(pipe, toPipe, 0);
            case BARRIER: return pipe_barrier(pipe);
#if __CCE_AICORE__ == 220
            case SIGNAL: return ffts_cross_core_sync(pipe, 1);
            case AWAIT: return wait_flag_dev(0);
#endif
            default: return Scalar(step, site);
        }
    }

private:
    __aicore__ void Transfer(const Step& step, glasscore::Site site) const
    {
        const auto count = static_cast<uint16_t>(step.count);
        const auto length = static_cast<uint32_t>(step.length);
        const uint32_t ubGap = step.ubStride / 32 - (length + 31) / 32, gmGap = step.otherStride - length;
        const LocalTensor<int16_t> ub = ub_[step.ub / 2];
        const GlobalTensor<int16_t> gm = gm_[step.other / 2];
        if (step.kind == LOAD) {
            return DataCopyPad(ub, gm, DataCopyExtParams{count, length, gmGap, ubGap, 0},
                               DataCopyPadExtParams<int16_t>{}, site);
        }
        if (step.kind == ADD_TO_GM) SetAtomicAdd<int16_t>();
        DataCopyPad(gm, ub, DataCopyExtParams{count, length, ubGap, gmGap, 0}, site);
        SetAtomicNone();
    }

    // `length` is the distance between a repeat's blocks.
    __aicore__ void Vector(const Step& step, glasscore::Site site) const
    {
        uint64_t mask[2] = {static_cast<uint64_t>(step.mask), 0};
        const LocalTensor<int16_t> dst = ub_[step.ub / 2];
        const uint16_t blocks = step.length / 32;
        const uint8_t dstRepeat = step.ubStride / 32, srcRepeat = step.otherStride / 32;
        if (step.kind == FILL) return Duplicate<int16_t>(dst, step.line, mask, step.count, blocks, dstRepeat, site);
        Not(dst, ub_[step.other / 2], mask, step.count, UnaryRepeatParams{blocks, blocks, dstRepeat, srcRepeat}, site);
    }

    __aicore__ void Scalar(const Step& step, glasscore::Site site) const
    {
        for (int64_t i = 0; i < step.count; i++) {
            const int64_t inUb = (step.ub + i * step.ubStride) / 2, inGm = (step.other + i * step.otherStride) / 2;
            if (step.kind == READ_UB) ub_.GetValue(inUb, site);
            if (step.kind == WRITE_UB) ub_.SetValue(inUb, static_cast<int16_t>(step.line), site);
            if (step.kind == READ_GM) gm_.GetValue(inGm, site);
            if (step.kind == WRITE_GM) gm_.SetValue(inGm, static_cast<int16_t>(step.line), site);
        }
    }

    GlobalTensor<int16_t> gm_;
    LocalTensor<int16_t> ub_{TPosition::VECCALC, 0, UB_ELEMENTS};
};

__global__ __aicore__ void interpret(GM_ADDR data, GM_ADDR program, int64_t steps)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
    GlobalTensor<int64_t> words;
    words.SetGlobalBuffer((__gm__ int64_t*)program);
    const Interpreter interpreter(data);
    for (int64_t at = 0; at < steps * FIELDS; at += FIELDS) {
        Step step;
        for (int64_t i = 0; i < FIELDS; i++) reinterpret_cast<int64_t*>(&step)[i] = words.GetValue(at + i);
        if (step.core == GetBlockIdx()) interpreter.Run(step);
    }
}
