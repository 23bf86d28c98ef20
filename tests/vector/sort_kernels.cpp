#include "arena.h"

template <typename T>
__aicore__ void SortGroups(Arena& arena)
{
    const auto dst = arena.Tensor<T>(), src = arena.Tensor<T>();
#if __NPU_ARCH__ == 2002
    RpSort16(dst, src, arena.repeats);
#else
    Sort32(dst, src, arena.Tensor<uint32_t>(), arena.repeats);
#endif
}

template <typename T>
__aicore__ void Merge(Arena& arena)
{
    const auto dst = arena.Tensor<T>();
    const MrgSortSrcList<T> lists{arena.Tensor<T>(), arena.Tensor<T>(), arena.Tensor<T>(), arena.Tensor<T>()};
    uint16_t lengths[MRG_SORT_ELEMENT_LEN];
    for (uint16_t& length : lengths) length = arena.Next();
    const bool stops = arena.Next();
    const MrgSort4Info params(lengths, stops, arena.Next(), arena.repeats);
#if __NPU_ARCH__ == 2002
    MrgSort4(dst, lists, params);
#else
    MrgSort(dst, lists, params);
#endif
    if (!stops) return;
    GetMrgSortResult(lengths[0], lengths[1], lengths[2], lengths[3]);
    for (const uint16_t length : lengths) arena.Return(length);
}

extern "C" __global__ __aicore__ void sort_groups(GM_ADDR image, GM_ADDR wanted, GM_ADDR words)
{
    Arena arena(image, wanted, words);
    arena.Next() == 2 ? SortGroups<half>(arena) : SortGroups<float>(arena);
}

extern "C" __global__ __aicore__ void merge(GM_ADDR image, GM_ADDR wanted, GM_ADDR words)
{
    Arena arena(image, wanted, words);
    arena.Next() == 2 ? Merge<half>(arena) : Merge<float>(arena);
}

#if __NPU_ARCH__ == 2002
template <typename T>
__aicore__ void MoveField(Arena& arena)
{
    const auto proposals = arena.Tensor<T>(), in = arena.Tensor<T>(), out = arena.Tensor<T>();
    ProposalConcat(proposals, in, arena.repeats, arena.Next());
    ProposalExtract(out, proposals, arena.repeats, arena.Next());
}

extern "C" __global__ __aicore__ void move_field(GM_ADDR image, GM_ADDR wanted, GM_ADDR words)
{
    Arena arena(image, wanted, words);
    arena.Next() == 2 ? MoveField<half>(arena) : MoveField<float>(arena);
}
#endif
