#include "arena.h"

// Calls call(T()) for the unsigned type of the size that the test names.
template <bool withBytes = false, typename Call>
__aicore__ void WithType(Arena& arena, Call call)
{
    const int64_t size = arena.Next();
    if constexpr (withBytes) {
        if (size == 1) return call(uint8_t());
    }
    size == 2 ? call(uint16_t()) : call(uint32_t());
}

extern "C" __global__ __aicore__ void gather(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    WithType<__NPU_ARCH__ == 3002>(arena, [&](auto type) {
        using T = decltype(type);
        const auto dst = arena.NextTensor<T>(), src = arena.NextTensor<T>();
        const auto offsets = arena.NextTensor<uint32_t>();
        const uint32_t base = arena.Next(), step = arena.Next();
        arena.InForm([&](int32_t count) { Gather(dst, src, offsets, base, count); },
                     [&](auto set, auto mask) {
                         if constexpr (set) {
                             Gather(dst, src, offsets, base, mask, arena.Repeats(), step);
                         } else if constexpr (__NPU_ARCH__ == 2201) {
                             vgather(Raw(dst), Raw(offsets), reinterpret_cast<uint64_t>(Raw(src)) + base, step,
                                     arena.Repeats());
                         }
                     });
    });
}

extern "C" __global__ __aicore__ void gather_mask(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    WithType(arena, [&](auto type) {
        using T = decltype(type);
        const auto dst = arena.NextTensor<T>(), src = arena.NextTensor<T>(), bits = arena.NextTensor<T>();
        const int64_t pattern = arena.Next(), count = arena.Next(), block = arena.Next(), step = arena.Next();
        const int64_t patternStep = arena.Next();
        const GatherMaskParams params{block, arena.Repeats(), step, patternStep};
        uint64_t kept = 0;
        if (arena.Next() != 0) {
#if __NPU_ARCH__ == 2201
            if (count != 0) SetMaskCount();
            SetVectorMask<T, MaskMode::COUNTER>(0, count);
            vreducev2(Raw(dst), Raw(src), Raw(bits), arena.Repeats(), block, pattern, step, patternStep);
            kept = get_rsvd_cnt();
            SetMaskNorm();
#endif
        } else if (pattern == 0) {
            GatherMask(dst, src, bits, count != 0, count, params, kept);
        } else {
            GatherMask(dst, src, pattern, count != 0, count, params, kept);
        }
        arena.Return(kept);
    });
}

extern "C" __global__ __aicore__ void transpose(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    const auto dst = arena.NextTensor<half>(), src = arena.NextTensor<half>();
    Transpose(dst, src);
}

extern "C" __global__ __aicore__ void transpose_lists(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    WithType<true>(arena, [&](auto type) {
        using T = decltype(type);
        const int64_t spelling = arena.Next(), dstHigh = arena.Next(), srcHigh = arena.Next();
        const int64_t dstStep = arena.Next(), srcStep = arena.Next();
        const TransDataTo5HDParams params(dstHigh, srcHigh, arena.Repeats(), dstStep, srcStep);
        const auto table = arena.NextTensor<uint64_t>();
        LocalTensor<T> tensors[2][NCHW_CONV_ADDR_LIST_SIZE];
        uint64_t addresses[2][NCHW_CONV_ADDR_LIST_SIZE];
        for (int i = 0; i < 32; i++) {
            tensors[i / 16][i % 16] = arena.NextTensor<T>();
            addresses[i / 16][i % 16] = (uint64_t)tensors[i / 16][i % 16].GetPhyAddr();
            table.SetValue(i, addresses[i / 16][i % 16]);
        }
        if (spelling == 0) TransDataTo5HD(tensors[0], tensors[1], params);
        if (spelling == 1) TransDataTo5HD<T>(addresses[0], addresses[1], params);
        if (spelling == 2) TransDataTo5HD<T>(table, table[16], params);
    });
}

#if __NPU_ARCH__ != 3002
extern "C" __global__ __aicore__ void transpose_shaped(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    WithType<true>(arena, [&](auto type) {
        const auto dst = arena.NextTensor<decltype(type)>(), src = arena.NextTensor<decltype(type)>();
        const auto work = arena.NextTensor<uint8_t>();
        const TransposeParamsExt params{arena.Next(), arena.Next(), arena.Next(), arena.Next(),
                                        TransposeType(arena.Next())};
        Transpose(dst, src, work, params);
    });
}

extern "C" __global__ __aicore__ void brcb(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    WithType(arena, [&](auto type) {
        const auto dst = arena.NextTensor<decltype(type)>(), src = arena.NextTensor<decltype(type)>();
        const int64_t block = arena.Next(), step = arena.Next();
        [[maybe_unused]] const bool raw = arena.Next();
        if constexpr (__NPU_ARCH__ == 2201) {
            if (raw) return vbrcb(Raw(dst), Raw(src), block, step, arena.Repeats());
        }
        Brcb(dst, src, arena.Repeats(), {block, step});
    });
}

extern "C" __global__ __aicore__ void bilinear(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    const auto dst = arena.NextTensor<half>(), src = arena.NextTensor<half>(), weights = arena.NextTensor<half>();
    const auto offsets = arena.NextTensor<uint32_t>();
    const auto work = arena.NextTensor<uint8_t>();
    const int64_t terms = arena.Next(), perBlock = arena.Next(), block = arena.Next(), row = arena.Next();
    arena.Masked([&](auto, auto mask) {
        BilinearInterpolation(dst, src, offsets, weights, mask, terms, perBlock, block, row, arena.Repeats(), work);
    });
}
#endif

#if __NPU_ARCH__ != 2002
extern "C" __global__ __aicore__ void gather_blocks(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    WithType(arena, [&](auto type) {
        const auto dst = arena.NextTensor<decltype(type)>(), src = arena.NextTensor<decltype(type)>();
        const auto offsets = arena.NextTensor<uint32_t>();
        const int64_t block = arena.Next(), step = arena.Next();
        [[maybe_unused]] const bool raw = arena.Next();
        if (raw) return vgatherb(Raw(dst), Raw(offsets), src.GetPhyAddr(), step, block, arena.Repeats());
        Gatherb(dst, src, offsets, arena.Repeats(), {block, step});
    });
}
#endif

#if __NPU_ARCH__ != 2201
extern "C" __global__ __aicore__ void scatter(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    WithType<__NPU_ARCH__ == 3002>(arena, [&](auto type) {
        const auto dst = arena.NextTensor<decltype(type)>(), src = arena.NextTensor<decltype(type)>();
        const auto offsets = arena.NextTensor<uint32_t>();
        const uint32_t base = arena.Next(), step = arena.Next();
        arena.InForm([&](int32_t count) { Scatter(dst, src, offsets, base, count); },
                     [&](auto, auto mask) { Scatter(dst, src, offsets, base, mask, arena.Repeats(), step); });
    });
}
#endif

#if __NPU_ARCH__ == 2002
extern "C" __global__ __aicore__ void padding(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    WithType(arena, [&](auto type) {
        using T = decltype(type);
        const auto dst = arena.NextTensor<T>(), src = arena.NextTensor<T>();
        const int64_t mode = arena.Next(), right = arena.Next();
        const UnaryRepeatParams params{arena.Next(), arena.Next(), arena.Next(), arena.Next()};
        arena.InForm(
            [&](int32_t count) { VectorPadding(dst, src, mode, right, count); },
            [&](auto set, auto mask) { VectorPadding<T, set>(dst, src, mode, right, mask, arena.Repeats(), params); });
    });
}
#endif
