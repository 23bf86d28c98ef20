#include "arena.h"

enum Group { kPair, kBlock, kRepeat };
enum Spelling { kCann9, kCann8, kRaw, kRepeatReduceSum };

template <typename T>
__aicore__ int64_t BitsOf(T value)
{
    std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t> bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
}

template <typename T>
__aicore__ void Groups(Arena& arena)
{
    const auto dst = arena.NextTensor<T>(), src = arena.NextTensor<T>();
    const int64_t spelling = arena.Next(), group = arena.Next();
    const auto type = static_cast<ReduceType>(arena.Next());
    const auto order = static_cast<ReduceOrder>(arena.Next());
    const int32_t to = arena.Next(), block = arena.Next(), step = arena.Next(), n = arena.Repeats();
    const bool sum = type == ReduceType::SUM, max = type == ReduceType::MAX;
    arena.Masked([&](auto set, auto mask) {
        constexpr auto kSum = ReduceType::SUM, kMax = ReduceType::MAX, kMin = ReduceType::MIN;
        if (spelling == kCann9) {
            if (group == kPair) return ReducePairElem<kSum, T, T, set>(dst, src, mask, n, to, block, step);
            if (group == kBlock && sum) return ReduceDataBlock<kSum, T, T, set>(dst, src, mask, n, to, block, step);
            if (group == kBlock && max) return ReduceDataBlock<kMax, T, T, set>(dst, src, mask, n, to, block, step);
            if (group == kBlock) return ReduceDataBlock<kMin, T, T, set>(dst, src, mask, n, to, block, step);
            if (sum) return ReduceRepeat<kSum, T, T, set>(dst, src, mask, n, to, block, step);
            if (max) return ReduceRepeat<kMax, T, T, set>(dst, src, mask, n, to, block, step, order);
            ReduceRepeat<kMin, T, T, set>(dst, src, mask, n, to, block, step, order);
        } else if (spelling == kCann8) {
            if (group == kPair) return PairReduceSum<T, set>(dst, src, n, mask, to, block, step);
            if (group == kBlock && sum) return BlockReduceSum<T, set>(dst, src, n, mask, to, block, step);
            if (group == kBlock && max) return BlockReduceMax<T, set>(dst, src, n, mask, to, block, step);
            if (group == kBlock) return BlockReduceMin<T, set>(dst, src, n, mask, to, block, step);
            if (sum) return WholeReduceSum<T, set>(dst, src, mask, n, to, block, step);
            if (max) return WholeReduceMax<T, set>(dst, src, mask, n, to, block, step, order);
            WholeReduceMin<T, set>(dst, src, mask, n, to, block, step, order);
        } else if constexpr (__NPU_ARCH__ == 2201) {
            if (spelling == kRepeatReduceSum)
                return RepeatReduceSum<T, set>(dst, src, n, arena.Mask(), 0, block, to, step);
            if (group == kPair) return vcpadd(Raw(dst), Raw(src), n, to, block, step);
            if (group == kBlock && sum) return vcgadd(Raw(dst), Raw(src), n, to, block, step);
            if (group == kBlock && max) return vcgmax(Raw(dst), Raw(src), n, to, block, step);
            if (group == kBlock) return vcgmin(Raw(dst), Raw(src), n, to, block, step);
            if (sum) return vcadd(Raw(dst), Raw(src), n, to, block, step, false);
            if (max) return vcmax(Raw(dst), Raw(src), n, to, block, step, static_cast<Order_t>(order));
            vcmin(Raw(dst), Raw(src), n, to, block, step, static_cast<Order_t>(order));
        }
    });
}

template <typename T>
__aicore__ void Whole(Arena& arena)
{
    const auto dst = arena.NextTensor<T>(), src = arena.NextTensor<T>(), work = arena.NextTensor<T>();
    const auto type = static_cast<ReduceType>(arena.Next());
    const bool index = arena.Next();
    const int32_t step = arena.Next();
    const auto counted = [&](int32_t count) {
        if (type == ReduceType::SUM) return ReduceSum(dst, src, work, count);
        if (type == ReduceType::MAX) return ReduceMax(dst, src, work, count, index);
        ReduceMin(dst, src, work, count, index);
    };
    arena.InForm(counted, [&](auto set, auto mask) {
        if (!set) return ReduceSum<T, false>(dst, src, work, 1);
        if (type == ReduceType::SUM) return ReduceSum(dst, src, work, mask, arena.Repeats(), step);
        if (type == ReduceType::MAX) return ReduceMax(dst, src, work, mask, arena.Repeats(), step, index);
        ReduceMin(dst, src, work, mask, arena.Repeats(), step, index);
    });
}

template <typename T>
__aicore__ void Registers(Arena& arena)
{
    const auto dst = arena.NextTensor<T>(), src = arena.NextTensor<T>();
    T value, index = 0;
    WholeReduceMin(dst, src, arena.Mask(), arena.Repeats(), 1, 1, 8);
#if __NPU_ARCH__ == 2201
    GetReduceMaxMinCount(value, index);
    ReduceSum(dst, src, dst, arena.Repeats() * 256 / sizeof(T));
    arena.Return(BitsOf(GetAccVal<T>()));
    vcadd(Raw(dst), Raw(src), 1, 1, 1, 8, true);
    arena.Return(get_acc_val());
#elif __NPU_ARCH__ == 2002
    GetReduceMaxMinCount(value);
#endif
    arena.Return(BitsOf(value));
    arena.Return(BitsOf(index));
}

extern "C" __global__ __aicore__ void groups(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    arena.Next() == 2 ? Groups<half>(arena) : Groups<float>(arena);
}

extern "C" __global__ __aicore__ void whole(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    arena.Next() == 2 ? Whole<half>(arena) : Whole<float>(arena);
}

extern "C" __global__ __aicore__ void registers(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    arena.Next() == 2 ? Registers<half>(arena) : Registers<float>(arena);
}

// Nothing here orders the vector pipe before MTE3, unless the reduction does so itself.
extern "C" __global__ __aicore__ void unsynchronised(GM_ADDR out, bool sum)
{
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 1024);
    const auto row = buffer.Get<float>(), result = row[128];
    Duplicate(row, 3.0F, 256);
    PipeBarrier<PIPE_V>();
    sum ? ReduceSum(result, row, row[192], 100) : ReduceMax(result, row, row[192], 100);
    GlobalTensor<float> global;
    global.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(out));
    DataCopy(global, result, 8);
}
