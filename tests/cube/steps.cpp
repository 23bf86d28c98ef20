// Runs a list of cube calls that a test has written as numbers: see steps.py, which has the same order of fields.
#include <initializer_list>

#include "kernel_operator.h"

using namespace AscendC;

#define HAS(api, T) (glasscore::kOnChip<glasscore::HashName(api), T>)

enum class Step {
    End,
    BarrierAll,
    BarrierM,
    Mmad,
    Fixpipe,
    CopyFromL0C,
    CopyLocal,
    Enhanced,
    CopyIn,
    CopyOut,
    Load,
    LoadFromGm,
    LoadTransposed,
    Img2Col,
    Img2ColPro,
    Img2ColV1,
    Fill,
    Broadcast,
    Scales,
    Repeat,
    Boundary,
    Hf32,
    Matrices,
    Scale,
    Atomic
};

template <typename T>
struct Tag {
    using Type = T;
};

class Machine {
public:
    __aicore__ Machine(GM_ADDR program, GM_ADDR input, GM_ADDR output) : input_(input), output_(output)
    {
        program_.SetGlobalBuffer((__gm__ int64_t*)program);
    }

    __aicore__ void Run()
    {
        for (Step step; (step = static_cast<Step>(Next())) != Step::End;) {
            if (step == Step::BarrierAll) {
                PipeBarrier<PIPE_ALL>();
            } else if (step == Step::BarrierM) {
                PipeBarrier<PIPE_M>();
            } else if (step <= Step::Enhanced) {
                WithType([&](auto to) { WithType([&](auto from) { Convert(step, to, from); }); });
            } else if (step <= Step::Scales) {
                WithType([&](auto type) { Move(step, type); });
            } else {
                SetRegister<float>(step);
            }
        }
    }

private:
    __aicore__ int64_t Next() { return program_.GetValue(at_++); }

    template <typename... Fields>
    __aicore__ void Read(Fields&... fields)
    {
        ((fields = static_cast<Fields>(Next())), ...);
    }

    template <typename Visit>
    __aicore__ void WithType(Visit visit)
    {
        switch (Next()) {
            case 0: return visit(Tag<int4b_t>());
            case 1: return visit(Tag<int8_t>());
            case 2: return visit(Tag<uint8_t>());
            case 3: return visit(Tag<half>());
#if __NPU_ARCH__ == 2201
            case 4: return visit(Tag<bfloat16_t>());
#endif
            case 5: return visit(Tag<int32_t>());
            case 6: return visit(Tag<float>());
            case 7: return visit(Tag<int16_t>());
            default: return visit(Tag<uint64_t>());
        }
    }

    template <typename T>
    [[gnu::noinline]] __aicore__ LocalTensor<T> Local()
    {
        TPosition position;
        uint32_t address, bytes;
        Read(position, address, bytes);
        return LocalTensor<uint8_t>(position, address, bytes).template ReinterpretCast<T>();
    }

    template <typename T>
    __aicore__ GlobalTensor<T> Global(GM_ADDR array)
    {
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer((__gm__ T*)(array + Next()));
        return tensor;
    }

    template <typename T>
    __aicore__ T Value()
    {
        const int64_t bits = Next();
        T value;
        __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof value);
        return value;
    }

    template <typename Params>
    __aicore__ void ReadWindow(Params& p)
    {
        Read(p.padList[0], p.padList[1], p.padList[2], p.padList[3], p.l1H, p.l1W);
        Read(p.strideH, p.strideW, p.filterH, p.filterW, p.dilationFilterH, p.dilationFilterW);
        p.padValue = Value<decltype(p.padValue)>();
    }

    template <typename T, typename U>
    __aicore__ void Convert(Step step, Tag<T>, Tag<U>)
    {
        constexpr bool kFromSums = IsSameType<U, float>::value || IsSameType<U, int32_t>::value;
        if constexpr (HAS("Mmad", U) && sizeof(T) >= sizeof(half)) {
            if (step == Step::Mmad) Multiply<T, U>();
        }
        if constexpr (HAS("Fixpipe", T) && kFromSums) {
            if (step == Step::Fixpipe || step == Step::CopyFromL0C) {
                Next() != 0 ? LeaveL0C<U>(step, Local<T>()) : LeaveL0C<U>(step, Global<T>(output_));
            }
        }
        if constexpr (HAS("DataCopy", U)) {
            if (step != Step::CopyLocal && step != Step::Enhanced) return;
            const LocalTensor<T> dst = Local<T>();
            const LocalTensor<U> src = Local<U>();
            DataCopyParams p;
            Read(p.blockCount, p.blockLen, p.srcStride, p.dstStride);
            if (step == Step::CopyLocal) return DataCopy(dst, src, p);
            DataCopyEnhancedParams e;
            Read(e.blockMode, e.deqScale, e.deqValue, e.sidStoreMode, e.isRelu, e.deqTensorAddr);
            DataCopy(dst, src, p, e);
        }
    }

    template <typename T, typename U>
    __aicore__ void Multiply()
    {
        const LocalTensor<T> sums = Local<T>();
        const LocalTensor<U> left = Local<U>(), right = Local<U>();
        MmadParams p;
        Read(p.m, p.n, p.k, p.cmatrixInitVal, p.cmatrixSource, p.unitFlag, p.kDirectionAlign);
        if (Next() == 0) return Mmad(sums, left, right, p);
        if constexpr (HAS("Mmad.bias", U)) Mmad(sums, left, right, Local<T>(), p);
    }

    template <typename U, template <typename> class Tensor, typename T>
    __aicore__ void LeaveL0C(Step step, const Tensor<T>& dst)
    {
        const LocalTensor<U> sums = Local<U>();
        FixpipeParamsV220 p;
        bool toNd;
        Read(p.mSize, p.nSize, p.srcStride, p.dstStride, p.quantPre, p.reluEn, p.unitFlag, p.isChannelSplit, toNd);
        if (step == Step::CopyFromL0C) {
            DataCopyCO12DstParams copy(p.nSize, p.mSize, p.dstStride, p.srcStride, p.quantPre, p.reluEn,
                                       p.isChannelSplit, toNd);
            copy.unitFlag = p.unitFlag;
            return DataCopy(dst, sums, copy);
        }
        Read(p.deqScalar, p.ndNum, p.srcNdStride, p.dstNdStride);
        if (Next() == 0) return toNd ? Fixpipe(dst, sums, p) : Fixpipe<T, U, CFG_NZ>(dst, sums, p);
        const LocalTensor<uint64_t> scales = Local<uint64_t>();
        toNd ? Fixpipe(dst, sums, scales, p) : Fixpipe<T, U, CFG_NZ>(dst, sums, scales, p);
    }

    template <typename T>
    __aicore__ void Move(Step step, Tag<T>)
    {
        const LocalTensor<T> tensor = Local<T>();
        if constexpr (HAS("DataCopy", T)) {
            if (step == Step::CopyIn || step == Step::CopyOut) {
                const GlobalTensor<T> gm = Global<T>(step == Step::CopyIn ? input_ : output_);
                step == Step::CopyIn ? DataCopy(tensor, gm, Next()) : DataCopy(gm, tensor, Next());
            }
        }
        if constexpr (HAS("LoadData", T)) {
            if (step == Step::Load) Load(tensor, Local<T>());
        }
        if constexpr (HAS("LoadData.gm", T)) {
            if (step == Step::LoadFromGm) Load(tensor, Global<T>(input_));
        }
        if constexpr (HAS("LoadDataWithTranspose", T)) {
            if (step == Step::LoadTransposed) {
                const LocalTensor<T> src = Local<T>();
                LoadDataWithTranspose(tensor, src, {Next(), Next(), Next(), Next(), Next(), Next()});
            }
        }
        if constexpr (HAS("LoadData.img2col_v2", T)) {
            if (step == Step::Img2Col || step == Step::Img2ColPro) Unfold(step, tensor, Local<T>());
        }
        if constexpr (HAS("LoadData.img2col_v1", T)) {
            if (step == Step::Img2ColV1) UnfoldV1(tensor, Local<T>());
        }
        if constexpr (HAS("Fill.matrix", T)) {
            if (step == Step::Fill) Fill(tensor, {Next(), Next(), Next(), Value<T>()});
        }
        if constexpr (HAS("BroadCastVecToMM", T)) {
            if (step == Step::Broadcast) {
                const LocalTensor<T> src = Local<T>();
                int64_t count, length, srcGap, dstGap;
                Read(count, length, srcGap, dstGap);
                BroadCastVecToMM(tensor, src, count, length, srcGap, dstGap);
            }
        }
        if constexpr (HAS("SetFixPipeConfig", T)) {
            if (step == Step::Scales) SetFixPipeConfig(tensor, Next() != 0);
        }
    }

    template <typename T, typename Source>
    __aicore__ void Load(const LocalTensor<T>& dst, const Source& src)
    {
        LoadData(dst, src, {Next(), Next(), Next(), 0, Next(), Next() != 0, Next()});
    }

    template <typename T>
    __aicore__ void Unfold(Step step, const LocalTensor<T>& dst, const LocalTensor<T>& src)
    {
        LoadData3DParamsV2<T> p;
        ReadWindow(p);
        Read(p.channelSize, p.mStartPt, p.mExtension, p.kStartPt, p.kExtension, p.enTranspose);
        if (step == Step::Img2Col) return LoadData(dst, src, p);
        if constexpr (HAS("SetLoadDataPaddingValue", T)) SetLoadDataPaddingValue(p.padValue);
        SetFmatrix<T>(p.l1H, p.l1W, p.padList, FmatrixMode::FMATRIX_LEFT);
        LoadData3DParamsV2Pro packed;
        packed.channelSize = p.channelSize;
        packed.enTranspose = p.enTranspose;
        packed.extConfig = packed.filterConfig = 0;
        for (const uint16_t field : {p.mStartPt, p.kStartPt, p.mExtension, p.kExtension})
            packed.extConfig = packed.extConfig << 16 | field;
        for (const uint8_t field : {p.dilationFilterH, p.dilationFilterW, p.filterH, p.filterW, p.strideH, p.strideW})
            packed.filterConfig = packed.filterConfig << 8 | field;
        LoadData(dst, src, packed);
    }

    template <typename T>
    __aicore__ void UnfoldV1(const LocalTensor<T>& dst, const LocalTensor<T>& src)
    {
        LoadData3DParamsV1<T> p;
        ReadWindow(p);
        Read(p.c1Index, p.fetchFilterH, p.fetchFilterW, p.leftTopH, p.leftTopW, p.jumpStride, p.repeatMode,
             p.repeatTime);
        LoadData(dst, src, p);
    }

    template <typename T>
    __aicore__ void SetRegister(Step step)
    {
        int64_t first, second, third;
        Read(first, second, third);
        if constexpr (HAS("SetLoadDataBoundary", T)) {
            if (step == Step::Boundary) SetLoadDataBoundary<T>(first);
        }
        if constexpr (HAS("SetFixPipeConfig", T)) {
            if (step == Step::Repeat) SetLoadDataRepeat<T>({first, second, third});
            if (step == Step::Hf32) SetHF32Mode<T>(static_cast<HF32Mode>(first));
            if (step == Step::Hf32) SetHF32TransMode<T>(static_cast<HF32TransMode>(second));
            if (step == Step::Matrices) SetFixpipeNz2ndFlag<T>(first, second, third);
            if (step == Step::Scale) SetFixpipePreQuantFlag<T>(first);
        }
        if (step == Step::Atomic) first != 0 ? SetAtomicAdd<T>() : SetAtomicNone();
    }

    GlobalTensor<int64_t> program_;
    uint32_t at_ = 0;
    GM_ADDR input_;
    GM_ADDR output_;
};

__global__ __cube__ void run_steps(GM_ADDR program, GM_ADDR input, GM_ADDR output)
{
    Machine(program, input, output).Run();
}
