#include "arena.h"

// Calls call(T()) for the unsigned type of the size that the test names.
template <typename Call>
__aicore__ void WithType(Arena& arena, Call call)
{
    arena.Next() == 2 ? call(uint16_t()) : call(uint32_t());
}

template <bool withBytes, typename Call>
__aicore__ void WithAnyType(Arena& arena, Call call)
{
    const int64_t size = arena.Next();
    if constexpr (withBytes) {
        if (size == 1) return call(uint8_t());
    }
    size == 2 ? call(uint16_t()) : call(uint32_t());
}

extern "C" __global__ __aicore__ void gather(GM_ADDR image, GM_ADDR wanted, GM_ADDR words)
{
    Arena arena(image, wanted, words);
    WithAnyType<__NPU_ARCH__ == 3002>(arena, [&](auto type) {
        using T = decltype(type);
        const auto dst = arena.Tensor<T>(), src = arena.Tensor<T>();
        const auto offsets = arena.Tensor<uint32_t>();
        const uint32_t base = arena.Next(), step = arena.Next();
        if (arena.form == kCount) return Gather(dst, src, offsets, base, arena.mask[0]);
        arena.Masked([&](auto mask, auto set) {
            if constexpr (set) {
                Gather(dst, src, offsets, base, mask, arena.repeats, step);
            } else if constexpr (__NPU_ARCH__ == 2201) {
                vgather(Raw(dst), Raw(offsets), reinterpret_cast<uint64_t>(Raw(src)) + base, step, arena.repeats);
            }
        });
    });
}

extern "C" __global__ __aicore__ void gather_mask(GM_ADDR image, GM_ADDR wanted, GM_ADDR words)
{
    Arena arena(image, wanted, words);
    WithType(arena, [&](auto type) {
        using T = decltype(type);
        const auto dst = arena.Tensor<T>(), src = arena.Tensor<T>(), bits = arena.Tensor<T>();
        const int64_t pattern = arena.Next(), count = arena.Next(), block = arena.Next(), step = arena.Next();
        const int64_t patternStep = arena.Next();
        const GatherMaskParams params{block, arena.repeats, step, patternStep};
        uint64_t kept = 0;
        if (arena.form == kRegister) {
#if __NPU_ARCH__ == 2201
            if (count != 0) SetMaskCount();
            SetVectorMask<T, MaskMode::COUNTER>(0, count);
            vreducev2(Raw(dst), Raw(src), Raw(bits), arena.repeats, block, pattern, step, patternStep);
            kept = get_rsvd_cnt();
#endif
        } else if (pattern == 0) {
            GatherMask(dst, src, bits, count != 0, count, params, kept);
        } else {
            GatherMask(dst, src, pattern, count != 0, count, params, kept);
        }
        arena.Return(kept);
    });
}

extern "C" __global__ __aicore__ void transpose(GM_ADDR image, GM_ADDR wanted, GM_ADDR words)
{
    Arena arena(image, wanted, words);
    const auto dst = arena.Tensor<half>(), src = arena.Tensor<half>();
    Transpose(dst, src);
}

extern "C" __global__ __aicore__ void transpose_lists(GM_ADDR image, GM_ADDR wanted, GM_ADDR words)
{
    Arena arena(image, wanted, words);
    WithAnyType<true>(arena, [&](auto type) {
        using T = decltype(type);
        const int64_t spelling = arena.Next(), dstHigh = arena.Next(), srcHigh = arena.Next();
        const int64_t dstStep = arena.Next(), srcStep = arena.Next();
        const TransDataTo5HDParams params(dstHigh, srcHigh, arena.repeats, dstStep, srcStep);
        const auto table = arena.Tensor<uint64_t>();
        LocalTensor<T> tensors[2][NCHW_CONV_ADDR_LIST_SIZE];
        uint64_t addresses[2][NCHW_CONV_ADDR_LIST_SIZE];
        for (int i = 0; i < 32; i++) {
            tensors[i / 16][i % 16] = arena.Tensor<T>();
            addresses[i / 16][i % 16] = (uint64_t)tensors[i / 16][i % 16].GetPhyAddr();
            table.SetValue(i, addresses[i / 16][i % 16]);
        }
        if (spelling == 0) TransDataTo5HD(tensors[0], tensors[1], params);
        if (spelling == 1) TransDataTo5HD<T>(addresses[0], addresses[1], params);
        if (spelling == 2) TransDataTo5HD<T>(table, table[16], params);
    });
}

#if __NPU_ARCH__ != 3002
extern "C" __global__ __aicore__ void transpose_shaped(GM_ADDR image, GM_ADDR wanted, GM_ADDR words)
{
    Arena arena(image, wanted, words);
    WithAnyType<true>(arena, [&](auto type) {
        const auto dst = arena.Tensor<decltype(type)>(), src = arena.Tensor<decltype(type)>();
        const auto work = arena.Tensor<uint8_t>();
        const TransposeParamsExt params{arena.Next(), arena.Next(), arena.Next(), arena.Next(),
                                        TransposeType(arena.Next())};
        Transpose(dst, src, work, params);
    });
}

extern "C" __global__ __aicore__ void brcb(GM_ADDR image, GM_ADDR wanted, GM_ADDR words)
{
    Arena arena(image, wanted, words);
    WithType(arena, [&](auto type) {
        const auto dst = arena.Tensor<decltype(type)>(), src = arena.Tensor<decltype(type)>();
        const int64_t block = arena.Next(), step = arena.Next();
        if constexpr (__NPU_ARCH__ == 2201) {
            if (arena.form == kRegister) return vbrcb(Raw(dst), Raw(src), block, step, arena.repeats);
        }
        Brcb(dst, src, arena.repeats, {block, step});
    });
}

extern "C" __global__ __aicore__ void bilinear(GM_ADDR image, GM_ADDR wanted, GM_ADDR words)
{
    Arena arena(image, wanted, words);
    const auto dst = arena.Tensor<half>(), src = arena.Tensor<half>(), weights = arena.Tensor<half>();
    const auto offsets = arena.Tensor<uint32_t>();
    const auto work = arena.Tensor<uint8_t>();
    const int64_t terms = arena.Next(), perBlock = arena.Next(), block = arena.Next(), row = arena.Next();
    arena.Masked([&](auto mask, auto) {
        BilinearInterpolation(dst, src, offsets, weights, mask, terms, perBlock, block, row, arena.repeats, work);
    });
}
#endif

#if __NPU_ARCH__ != 2002
extern "C" __global__ __aicore__ void gather_blocks(GM_ADDR image, GM_ADDR wanted, GM_ADDR words)
{
    Arena arena(image, wanted, words);
    WithType(arena, [&](auto type) {
        const auto dst = arena.Tensor<decltype(type)>(), src = arena.Tensor<decltype(type)>();
        const auto offsets = arena.Tensor<uint32_t>();
        const int64_t block = arena.Next(), step = arena.Next();
        if (arena.form == kRegister)
            return vgatherb(Raw(dst), Raw(offsets), src.GetPhyAddr(), step, block, arena.repeats);
        Gatherb(dst, src, offsets, arena.repeats, {block, step});
    });
}
#endif

#if __NPU_ARCH__ != 2201
extern "C" __global__ __aicore__ void scatter(GM_ADDR image, GM_ADDR wanted, GM_ADDR words)
{
    Arena arena(image, wanted, words);
    WithAnyType<__NPU_ARCH__ == 3002>(arena, [&](auto type) {
        const auto dst = arena.Tensor<decltype(type)>(), src = arena.Tensor<decltype(type)>();
        const auto offsets = arena.Tensor<uint32_t>();
        const uint32_t base = arena.Next(), step = arena.Next();
        if (arena.form == kCount) return Scatter(dst, src, offsets, base, arena.mask[0]);
        arena.Masked([&](auto mask, auto) { Scatter(dst, src, offsets, base, mask, arena.repeats, step); });
    });
}
#endif

#if __NPU_ARCH__ == 2002
extern "C" __global__ __aicore__ void padding(GM_ADDR image, GM_ADDR wanted, GM_ADDR words)
{
    Arena arena(image, wanted, words);
    WithType(arena, [&](auto type) {
        using T = decltype(type);
        const auto dst = arena.Tensor<T>(), src = arena.Tensor<T>();
        const int64_t mode = arena.Next(), right = arena.Next();
        const UnaryRepeatParams params{arena.Next(), arena.Next(), arena.Next(), arena.Next()};
        if (arena.form == kCount) return VectorPadding(dst, src, mode, right, arena.mask[0]);
        arena.Masked(
            [&](auto mask, auto set) { VectorPadding<T, set>(dst, src, mode, right, mask, arena.repeats, params); });
    });
}
#endif
