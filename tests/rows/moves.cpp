// Broadcast, Pad, UnPad, Transpose and the sorting functions.
#include "stage.h"

// The arguments are the two shapes and the axis; an axis of 2 stands for one dimension.
template <typename T>
__aicore__ void Spread(Stage& s)
{
    const uint32_t from[] = {s[0], s[1]}, to[] = {s[2], s[3]};
    s.Run([&](auto... tmp) {
        if (s[4] == 0) Broadcast<T, 2, 0>(s.At<T>(0), s.At<T>(1), to, from, tmp...);
        if (s[4] == 1) BroadCast<T, 2, 1>(s.At<T>(0), s.At<T>(1), to, from, tmp...);
        if (s[4] == 2) Broadcast<T, 1, 0>(s.At<T>(0), s.At<T>(1), to + 1, from + 1, tmp...);
    });
}
HALF_AND_FLOAT(broadcast, Spread)
KERNEL(broadcast_int8, Spread<int8_t>)
KERNEL(broadcast_uint8, Spread<uint8_t>)

template <typename T>
__aicore__ void PadRows(Stage& s)
{
    s.Run([&](auto... tmp) { Pad(s.At<T>(0), s.At<T>(1), {s[0], s[1], -321}, tmp..., s.Plan<PadTiling>()); });
}
HALF_AND_FLOAT(pad, PadRows)
KERNEL(pad_int32, PadRows<int32_t>)

template <typename T>
__aicore__ void UnPadRows(Stage& s)
{
    s.Run([&](auto... tmp) { UnPad(s.At<T>(0), s.At<T>(1), {0, s[0]}, tmp..., s.Plan<UnPadTiling>()); });
}
HALF_AND_FLOAT(unpad, UnPadRows)

template <typename T>
__aicore__ void ChangeLayout(Stage& s)
{
    s.Run([&](auto... tmp) {
        ConfusionTranspose(s.At<T>(0), s.At<T>(1), tmp..., static_cast<TransposeType>(s[0]),
                           s.Plan<ConfusionTransposeTiling>());
    });
}
HALF_AND_FLOAT(transpose, ChangeLayout)

constexpr uint32_t kSortGroup = __CCE_AICORE__ == 220 ? 32 : 16;

// Buffers: scores, indices, sorted records, and Concat's space. Argument 1 chooses the whole, each group, or two halves
// that are then merged.
template <typename T>
__aicore__ void SortScores(Stage& s)
{
    const uint32_t count = s[0], repeats = count / kSortGroup, half = count / 2;
    const LocalTensor<uint32_t> indices = s.At<uint32_t>(1);
    LocalTensor<T> concat, sorted = s.At<T>(2), spare = s.Scratch().template ReinterpretCast<T>();
    Concat(concat, s.At<T>(0), s.At<T>(3), count / 16);
    if (s[1] == 0) Sort<T, true>(sorted, concat, indices, spare, repeats);
    if (s[1] == 1) Sort<T, false>(sorted, concat, indices, spare, repeats);
    if (s[1] == 2) {
        const uint32_t second = GetSortOffset<T>(half);
        Sort<T, true>(spare, concat, indices, sorted, repeats / 2);
        Sort<T, true>(spare[second], concat[kSortGroup == 32 ? half : second], indices[half], sorted, repeats / 2);
        const uint16_t lengths[] = {static_cast<uint16_t>(half), static_cast<uint16_t>(half), 0, 0};
        uint32_t taken[4];
        MrgSort<T>(sorted, {spare, spare[second], spare, spare}, lengths, taken, 0b11, 1);
        PipeBarrier<PIPE_V>();
    }
    Extract(s.At<T>(0), indices, sorted, repeats);
}
HALF_AND_FLOAT(sort, SortScores)

// The arguments are TopKInfo, k, isLargest, whether indices and finished rows are given, and the small mode.
template <typename T>
__aicore__ void Top(Stage& s)
{
    const LocalTensor<T> values = s.At<T>(0), src = s.At<T>(2);
    const LocalTensor<int32_t> indices = s.At<int32_t>(1), given = s.At<int32_t>(3), none;
    const TopKInfo info = {static_cast<int32_t>(s[0]), static_cast<int32_t>(s[1]), static_cast<int32_t>(s[2])};
    const auto tiling = s.Plan<TopkTiling>();
    constexpr TopKMode kSmall = TopKMode::TOPK_NSMALL;
    s.Run([&](auto... tmp) {
        const uint32_t form = s[5] + 2 * s[6];
        if (form == 0) TopK<T>(values, indices, src, none, {}, tmp..., s[3], tiling, info, s[4] != 0);
        if (form == 1)
            TopK<T, true, true>(values, indices, src, given, s.At<bool>(4), tmp..., s[3], tiling, info, s[4] != 0);
        if (form == 2)
            TopK<T, false, false, false, kSmall>(values, indices, src, none, {}, tmp..., s[3], tiling, info, s[4] != 0);
        if (form == 3)
            TopK<T, true, false, false, kSmall>(values, indices, src, given, {}, tmp..., s[3], tiling, info, s[4] != 0);
    });
}
HALF_AND_FLOAT(top_k, Top)
