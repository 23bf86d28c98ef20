// One call on tensors cut from a single buffer, whose bytes come from the test and go back to it. See arena.py.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

enum Form { kCount, kLeading, kBits, kRegister, kCounter };

class Arena {
public:
    static constexpr uint32_t kBytes = 16384;

    __aicore__ Arena(GM_ADDR image, GM_ADDR wanted, GM_ADDR words)
    {
        image_.SetGlobalBuffer(reinterpret_cast<__gm__ uint16_t*>(image));
        wanted_.SetGlobalBuffer(wanted);
        words_.SetGlobalBuffer(reinterpret_cast<__gm__ int64_t*>(words));
        pipe_.InitBuffer(bytes_, kBytes);
        pipe_.InitBuffer(junk_, 32);
        DataCopy(bytes_.Get<uint16_t>(), image_, kBytes / 2);
        PipeBarrier<PIPE_ALL>();
        if (const int64_t junk = Next(); junk >= 0) {
            uint64_t lane[2] = {uint64_t{1} << junk % 32 / 2, 0};
            Adds(bytes_.Get<half>()[junk / 32 * 16], junk_.Get<half>(), half(0), lane, 1, {1, 1, 8, 8});
            ResetMask();
        }
        form = static_cast<Form>(Next());
        mask[0] = Next();
        mask[1] = Next();
        repeats = Next();
    }

    // Each pair of bytes that the test asks for passes through a scalar, so junk in one is an error.
    __aicore__ ~Arena()
    {
        SetMaskNorm();
        PipeBarrier<PIPE_ALL>();
        for (uint32_t i = 0; i < kBytes / 2; i++) {
            if (wanted_.GetValue(i) != 0) image_.SetValue(i, bytes_.Get<uint16_t>().GetValue(i));  // <- read-back
        }
    }

    __aicore__ int64_t Next() { return words_.GetValue(next_++); }
    __aicore__ void Return(int64_t value) { words_.SetValue(returned_++, value); }

    template <typename T>
    __aicore__ LocalTensor<T> Tensor()
    {
        return bytes_.Get<uint8_t>()[Next()].ReinterpretCast<T>();
    }

    // Calls call(mask, isSetMask) in this form, which is not kCount.
    template <typename Call>
    __aicore__ void Masked(Call call)
    {
        if (form == kCounter) SetMaskCount();
        if (form == kBits) return call(mask, std::true_type());
        if (form != kRegister) return call(mask[0], std::true_type());
        SetVectorMask<half>(mask[1], mask[0]);
        call(MASK_PLACEHOLDER, std::false_type());
    }

    Form form;
    uint64_t mask[2];
    int32_t repeats;

private:
    TPipe pipe_;
    TBuf<TPosition::VECCALC> bytes_, junk_;
    GlobalTensor<uint16_t> image_;
    GlobalTensor<uint8_t> wanted_;
    GlobalTensor<int64_t> words_;
    uint32_t next_ = 0;
    uint32_t returned_ = 0;
};

template <typename T>
__aicore__ __ubuf__ T* Raw(const LocalTensor<T>& tensor)
{
    return reinterpret_cast<__ubuf__ T*>(tensor.GetPhyAddr());
}
