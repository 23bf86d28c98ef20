// Gives each of a test's arrays a buffer of its own in UB, and copies them all back afterwards. See stage.py.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

class Stage {
public:
    __aicore__ Stage(GM_ADDR memory, GM_ADDR plan)
    {
        memory_.SetGlobalBuffer((__gm__ uint16_t*)memory);
        plan_.SetGlobalBuffer((__gm__ uint32_t*)plan);
        for (uint32_t i = 0, at = 0; i < kBuffers && Words(i) != 0; at += Words(i++)) {
            pipe_.InitBuffer(buffers_[i], Words(i) * 2);
            if (Loads(i)) DataCopy(At<uint16_t>(i), memory_[at], Words(i));
        }
        pipe_.InitBuffer(scratch_, plan_.GetValue(kScratch));
        SetFlag<HardEvent::MTE2_V>(0);
        WaitFlag<HardEvent::MTE2_V>(0);
    }

    __aicore__ ~Stage()
    {
        SetFlag<HardEvent::V_MTE3>(0);
        WaitFlag<HardEvent::V_MTE3>(0);
        for (uint32_t i = 0, at = 0; i < kBuffers && Words(i) != 0; at += Words(i++)) {
            if (Stores(i)) DataCopy(memory_[at], At<uint16_t>(i), Words(i));
        }
    }

    template <typename T>
    __aicore__ LocalTensor<T> At(uint32_t index)
    {
        return buffers_[index].Get<T>();
    }
    __aicore__ uint32_t operator[](uint32_t index) { return plan_.GetValue(kArguments + index); }
    __aicore__ float Real(uint32_t index) { return __builtin_bit_cast(float, (*this)[index]); }
    __aicore__ LocalTensor<uint8_t> Scratch() { return scratch_.Get<uint8_t>(); }

    template <typename Tiling>
    __aicore__ Tiling Plan()
    {
        Tiling tiling;
        for (uint32_t i = 0; i < sizeof(Tiling) / 4; i++) ((uint32_t*)&tiling)[i] = plan_.GetValue(kTiling + i);
        return tiling;
    }

    // Calls the form of a function that takes the scratch tensor, or the form that does not.
    template <typename Call>
    __aicore__ void Run(Call call)
    {
        plan_.GetValue(kUsesStack) != 0 ? call() : call(Scratch());
    }

private:
    static constexpr uint32_t kBuffers = 8, kScratch = 8, kUsesStack = 9, kSkipped = 10, kArguments = 11, kTiling = 24;

    __aicore__ uint32_t Words(uint32_t index) { return plan_.GetValue(index) / 2; }
    __aicore__ bool Loads(uint32_t index) { return (plan_.GetValue(kSkipped) >> index & 1) == 0; }
    __aicore__ bool Stores(uint32_t index) { return Loads(index) && Loads(index + kBuffers); }

    TPipe pipe_;
    GlobalTensor<uint16_t> memory_;
    GlobalTensor<uint32_t> plan_;
    TBuf<TPosition::VECCALC> buffers_[kBuffers], scratch_;
};

#define KERNEL(name, ...)                                                    \
    extern "C" __global__ __aicore__ void name(GM_ADDR memory, GM_ADDR plan) \
    {                                                                        \
        Stage stage(memory, plan);                                           \
        __VA_ARGS__(stage);                                                  \
    }
#define HALF_AND_FLOAT(name, Function)     \
    KERNEL(name##_float16, Function<half>) \
    KERNEL(name##_float32, Function<float>)
