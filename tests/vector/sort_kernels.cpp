#include "arena.h"

template <typename T>
__aicore__ void SortGroups(Arena& arena)
{
    const auto dst = arena.NextTensor<T>(), src = arena.NextTensor<T>();
#if __NPU_ARCH__ == 2002
    RpSort16(dst, src, arena.Repeats());
#else
    Sort32(dst, src, arena.NextTensor<uint32_t>(), arena.Repeats());
#endif
}

template <typename T>
__aicore__ void Merge(Arena& arena)
{
    const auto dst = arena.NextTensor<T>();
    const MrgSortSrcList<T> lists{arena.NextTensor<T>(), arena.NextTensor<T>(), arena.NextTensor<T>(),
                                  arena.NextTensor<T>()};
    uint16_t lengths[MRG_SORT_ELEMENT_LEN];
    for (uint16_t& length : lengths) length = arena.Next();
    const bool stops = arena.Next();
    const MrgSort4Info params(lengths, stops, arena.Next(), arena.Repeats());
#if __NPU_ARCH__ == 2002
    MrgSort4(dst, lists, params);
#else
    MrgSort(dst, lists, params);
#endif
    if (!stops) return;
    GetMrgSortResult(lengths[0], lengths[1], lengths[2], lengths[3]);
    for (const uint16_t length : lengths) arena.Return(length);
}

extern "C" __global__ __aicore__ void sort_groups(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    arena.Next() == 2 ? SortGroups<half>(arena) : SortGroups<float>(arena);
}

extern "C" __global__ __aicore__ void merge(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    arena.Next() == 2 ? Merge<half>(arena) : Merge<float>(arena);
}

#if __NPU_ARCH__ == 2002
template <typename T>
__aicore__ void MoveField(Arena& arena)
{
    const auto proposals = arena.NextTensor<T>(), in = arena.NextTensor<T>(), out = arena.NextTensor<T>();
    ProposalConcat(proposals, in, arena.Repeats(), arena.Next());
    ProposalExtract(out, proposals, arena.Repeats(), arena.Next());
}

extern "C" __global__ __aicore__ void move_field(ARENA_PARAMETERS)
{
    Arena arena(ARENA_ARGUMENTS);
    arena.Next() == 2 ? MoveField<half>(arena) : MoveField<float>(arena);
}
#endif
