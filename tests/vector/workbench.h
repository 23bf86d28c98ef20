// Runs one vector call on an image of UB. workbench.py fills in the settings.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t Hash(const char* text)
{
    uint32_t hash = 0;
    for (; *text != 0; text++) hash = hash * 31 + static_cast<uint8_t>(*text);
    return hash;
}

class Workbench {
public:
    static constexpr uint32_t kImageBytes = 48 * 1024;
    enum Form { Count, Leading, Bits, LeadingOutside, BitsOutside, CounterOutside, CounterInside };

    // Loads the image, except for the bytes that are to stay unwritten.
    __aicore__ Workbench(GM_ADDR image, GM_ADDR settings)
    {
        GlobalTensor<int64_t> given;
        given.SetGlobalBuffer((__gm__ int64_t*)settings);
        for (uint32_t i = 0; i < kSettings; i++) values_[i] = given.GetValue(i);
        imageGm_.SetGlobalBuffer((__gm__ uint8_t*)image, kImageBytes);
        pipe_.InitBuffer(buffer_, kImageBytes);
        ub_ = buffer_.Get<uint8_t>();
        DataCopy(ub_, imageGm_, values_[kJunkBegin]);
        DataCopy(ub_[values_[kJunkEnd]], imageGm_[values_[kJunkEnd]], kImageBytes - values_[kJunkEnd]);
        PipeBarrier<PIPE_ALL>();
    }

    // Stores the image, or reads one byte of it as a scalar.
    __aicore__ void Finish()
    {
        PipeBarrier<PIPE_ALL>();
        if (values_[kProbe] < 0) {
            DataCopy(imageGm_, ub_, kImageBytes);
        } else {
            ub_.GetValue(values_[kProbe]);
        }
    }

    __aicore__ uint32_t Wanted() const { return values_[kWanted]; }
    __aicore__ int64_t Mask() const { return values_[kMaskLow]; }
    __aicore__ int64_t Repeats() const { return values_[kRepeats]; }
    __aicore__ int64_t Block(uint32_t operand) const { return values_[kOperands + 3 * operand + 1]; }
    __aicore__ int64_t Stride(uint32_t operand) const { return values_[kOperands + 3 * operand + 2]; }
    __aicore__ UnaryRepeatParams Unary() const { return {Block(0), Block(1), Stride(0), Stride(1)}; }
    __aicore__ BinaryRepeatParams Binary() const
    {
        return {Block(0), Block(1), Block(2), Stride(0), Stride(1), Stride(2)};
    }

    template <typename T>
    __aicore__ LocalTensor<T> Tensor(uint32_t operand) const
    {
        return ub_[values_[kOperands + 3 * operand]].template ReinterpretCast<T>();
    }

    // The first bytes of one of the call's other arguments.
    template <typename T>
    __aicore__ T Extra(uint32_t index) const
    {
        T value;
        __builtin_memcpy(static_cast<void*>(&value), &values_[kExtras + index], sizeof(T));
        return value;
    }

    // Calls counted(count) or repeated(isSetMask, mask), where isSetMask is a std::bool_constant.
    template <typename Counted, typename Repeated>
    __aicore__ void InForm(Counted counted, Repeated repeated)
    {
        const auto form = static_cast<Form>(values_[kForm]);
        if (form == Count) return counted(static_cast<int32_t>(Mask()));
        uint64_t bits[2] = {static_cast<uint64_t>(Mask()), static_cast<uint64_t>(values_[kMaskHigh])};
        SetUpMask(form);
        if (form == Leading || form == CounterInside) {
            repeated(std::true_type(), bits[0]);
        } else if (form == Bits) {
            repeated(std::true_type(), bits);
        } else {
            repeated(std::false_type(), MASK_PLACEHOLDER);
        }
        RestoreMask();
    }

private:
    enum Setting {
        kWanted,
        kForm,
        kMaskLow,
        kMaskHigh,
        kRepeats,
        kJunkBegin,
        kJunkEnd,
        kProbe,
        kOperands,
        kExtras = kOperands + 3 * 4,
        kSettings = kExtras + 4
    };

    __aicore__ __attribute__((noinline)) void SetUpMask(Form form)
    {
        if (form == CounterOutside || form == CounterInside) SetMaskCount();
        if (form == CounterOutside) SetVectorMask<half, MaskMode::COUNTER>(Mask());
        if (form == LeadingOutside) SetVectorMask<half>(Mask());
        if (form == BitsOutside) SetVectorMask<half>(values_[kMaskHigh], Mask());
    }
    __aicore__ __attribute__((noinline)) void RestoreMask()
    {
        SetMaskNorm();
        ResetMask();
    }

    int64_t values_[kSettings];
    TPipe pipe_;
    TBuf<TPosition::VECCALC> buffer_;
    GlobalTensor<uint8_t> imageGm_;
    LocalTensor<uint8_t> ub_;
};
