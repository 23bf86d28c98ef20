// Fills dst with `outer` runs of `inner` fractals. The strides in src count fractals.
template <typename T>
__aicore__ inline void MoveFractals(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t outer, int64_t inner,
                                    int64_t outerStride, int64_t innerStride, bool transposes)
{
    constexpr int64_t FRACTAL = 512 / sizeof(T);
    if (innerStride == 1 && outerStride == inner && outer * inner <= 255) {
        LoadData(dst, src, LoadData2DParams(0, outer * inner, 1, 0, 0, transposes, 0));
    } else if (outer <= inner) {
        for (int64_t at = 0; at < outer; ++at) {
            LoadData(dst[at * inner * FRACTAL], src[at * outerStride * FRACTAL],
                     LoadData2DParams(0, inner, innerStride, 0, 0, transposes, 0));
        }
    } else {
        for (int64_t at = 0; at < inner; ++at) {
            LoadData(dst[at * FRACTAL], src[at * innerStride * FRACTAL],
                     LoadData2DParams(0, outer, outerStride, 0, inner - 1, transposes, 0));
        }
    }
}
