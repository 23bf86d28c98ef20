// The left side of a convolution. L1 holds the lines under one band of the output, and LoadData unfolds them.
template <typename T, typename Shape>
struct Image {
    using Element = T;
    static constexpr int64_t C0 = 32 / sizeof(T), PLANE_DEPTH = Shape::FILTER_H * Shape::FILTER_W * C0;

    __aicore__ inline Image(const Block& block)
        : plane(block.k / PLANE_DEPTH),
          planes(block.depth / PLANE_DEPTH),
          row(block.row % Shape::BAND),
          rows(block.rows)
    {
        const int64_t first = (block.row - row) / Shape::OUT_W;
        const int64_t last = Least(first + Shape::BAND / Shape::OUT_W, Shape::OUT_H) - 1;
        const int64_t begin = first * Shape::STRIDE_H - Shape::BEFORE_H;
        const int64_t end = last * Shape::STRIDE_H - Shape::BEFORE_H + (Shape::FILTER_H - 1) * Shape::DILATION_H + 1;
        above = begin < 0 ? -begin : 0;
        below = end - Least(end, Shape::IN_H);
        line = begin + above;
        lines = end - below - line;
    }

    __aicore__ inline void Load(const LocalTensor<T>& dst, const GlobalTensor<T>& src, int64_t batch) const
    {
        const int64_t pixels = lines * Shape::IN_W, firstPlane = batch * (Shape::K / PLANE_DEPTH) + plane;
        for (int64_t at = 0; at < planes; ++at) {
            const GlobalTensor<T> from = src[((firstPlane + at) * Shape::IN_H + line) * Shape::IN_W * C0];
            if constexpr (Shape::COPIES_TO_L1) {
                DataCopy(dst[at * pixels * C0], from, pixels * C0);
            } else {
                for (int64_t done = 0; done < pixels; done += 255 * 16) {
                    LoadData(dst[(at * pixels + done) * C0], from[done * C0],
                             LoadData2DParams(0, Least(255, Ceiling(pixels - done, 16)), 1, 0, 0, false, 0));
                }
                PipeBarrier<PIPE_MTE2>();  // The next plane overwrites the end of the last fractal
            }
        }
    }

    __aicore__ inline void Feed(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t k, int64_t depth) const
    {
        LoadData3DParamsV2<T> params;
        params.padList[0] = Shape::BEFORE_W;
        params.padList[1] = Shape::AFTER_W;
        params.padList[2] = above;
        params.padList[3] = below;
        params.l1H = lines;
        params.l1W = Shape::IN_W;
        params.channelSize = planes * C0;
        params.mStartPt = row;
        params.mExtension = rows;
        params.kStartPt = k;
        params.kExtension = depth;
        params.strideH = Shape::STRIDE_H;
        params.strideW = Shape::STRIDE_W;
        params.filterH = Shape::FILTER_H;
        params.filterW = Shape::FILTER_W;
        params.dilationFilterH = Shape::DILATION_H;
        params.dilationFilterW = Shape::DILATION_W;
        LoadData(dst, src, params);
    }

    int64_t plane, planes;
    int64_t row, rows;  // Of the unfolded band
    int64_t line, lines;
    int64_t above, below;  // Lines of padding
};
