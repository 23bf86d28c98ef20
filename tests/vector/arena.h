// The workbench, for calls with many arguments, results of their own, or scratch space. See arena.py.
#pragma once

#include "workbench.h"

#define ARENA_PARAMETERS GM_ADDR image, GM_ADDR settings, GM_ADDR wanted, GM_ADDR words
#define ARENA_ARGUMENTS image, settings, wanted, words

// Operand 0 of the workbench is the arena: the end of its image.
class Arena : public Workbench {
public:
    __aicore__ Arena(ARENA_PARAMETERS) : Workbench(image, settings), bytes_(Tensor<uint8_t>(0))
    {
        image_.SetGlobalBuffer((__gm__ uint16_t*)(image + kImageBytes - bytes_.GetSize()));
        wanted_.SetGlobalBuffer(wanted);
        words_.SetGlobalBuffer((__gm__ int64_t*)words);
        if (const int64_t junk = Next(); junk >= 0) {
            uint64_t lane[2] = {uint64_t{1} << junk % 32 / 2, 0};
            Adds(bytes_[junk / 32 * 32].ReinterpretCast<half>(), Tensor<half>(1), half(0), lane, 1, {1, 1, 8, 8});
            ResetMask();
        }
    }

    // Each pair of bytes that the test asks for passes through a scalar, so junk in one is an error.
    __aicore__ ~Arena()
    {
        PipeBarrier<PIPE_ALL>();
        const auto pairs = bytes_.ReinterpretCast<uint16_t>();
        for (uint32_t i = 0; i < pairs.GetSize(); i++) {
            if (wanted_.GetValue(i) != 0) image_.SetValue(i, pairs.GetValue(i));
        }
    }

    __aicore__ int64_t Next() { return words_.GetValue(next_++); }
    __aicore__ void Return(int64_t value) { words_.SetValue(returned_++, value); }

    template <typename T>
    __aicore__ LocalTensor<T> NextTensor()
    {
        return bytes_[Next()].ReinterpretCast<T>();
    }

    // For a call that has no counted form.
    template <typename Repeated>
    __aicore__ void Masked(Repeated repeated)
    {
        InForm([](int32_t) {}, repeated);
    }

private:
    LocalTensor<uint8_t> bytes_;
    GlobalTensor<uint16_t> image_;
    GlobalTensor<uint8_t> wanted_;
    GlobalTensor<int64_t> words_;
    uint32_t next_ = 0;
    uint32_t returned_ = 0;
};

template <typename T>
__aicore__ __ubuf__ T* Raw(const LocalTensor<T>& tensor)
{
    return (__ubuf__ T*)tensor.GetPhyAddr();
}
