// The left side of a convolution. L1 holds the lines under one band of the output, and LoadData unfolds them.
template <typename T, typename Shape>
struct Image {
    using Element = T;
    static constexpr int64_t C0 = 32 / sizeof(T), PLANE_DEPTH = Shape::FILTER_H * Shape::FILTER_W * C0;

    __aicore__ inline Image(const Shape& sizes, const Block& block)
        : shape(sizes),
          batch(block.batch),
          plane(block.k / PLANE_DEPTH),
          planes(block.depth / PLANE_DEPTH),
          row(block.row % shape.BAND),
          rows(block.rows)
    {
        const int64_t first = (block.row - row) / shape.OUT_W;
        const int64_t last = Least(first + shape.BAND / shape.OUT_W, shape.OUT_H) - 1;
        const int64_t begin = first * shape.STRIDE_H - shape.BEFORE_H;
        const int64_t end = last * shape.STRIDE_H - shape.BEFORE_H + (Shape::FILTER_H - 1) * shape.DILATION_H + 1;
        above = begin < 0 ? -begin : 0;
        below = end - Least(end, shape.IN_H);
        line = begin + above;
        lines = end - below - line;
    }

    __aicore__ inline void Load(const LocalTensor<T>& dst, const GlobalTensor<T>& src) const
    {
        const int64_t pixels = lines * shape.IN_W, firstPlane = batch * (shape.K / PLANE_DEPTH) + plane;
        for (int64_t at = 0; at < planes; ++at) {
            const GlobalTensor<T> from = src[((firstPlane + at) * shape.IN_H + line) * shape.IN_W * C0];
            if constexpr (Shape::COPIES_TO_L1) {
                DataCopy(dst[at * pixels * C0], from, pixels * C0);
            } else {
                LoadByFractals(dst[at * pixels * C0], from, pixels);
            }
        }
    }

    __aicore__ inline void Feed(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t k, int64_t depth) const
    {
        LoadData3DParamsV2<T> params;
        params.padList[0] = shape.BEFORE_W;
        params.padList[1] = shape.AFTER_W;
        params.padList[2] = above;
        params.padList[3] = below;
        params.l1H = lines;
        params.l1W = shape.IN_W;
        params.channelSize = planes * C0;
        params.mStartPt = row;
        params.mExtension = rows;
        params.kStartPt = k;
        params.kExtension = depth;
        params.strideH = shape.STRIDE_H;
        params.strideW = shape.STRIDE_W;
        params.filterH = Shape::FILTER_H;
        params.filterW = Shape::FILTER_W;
        params.dilationFilterH = shape.DILATION_H;
        params.dilationFilterW = shape.DILATION_W;
        LoadData(dst, src, params);
    }

    // The last fractal overlaps the one before it. With too few pixels for that, it reaches past them.
    __aicore__ inline void LoadByFractals(const LocalTensor<T>& dst, const GlobalTensor<T>& src, int64_t pixels) const
    {
        for (int64_t done = 0; done < pixels / 16; done += 255) {
            LoadData(dst[done * 16 * C0], src[done * 16 * C0],
                     LoadData2DParams(0, Least(255, pixels / 16 - done), 1, 0, 0, false, 0));
        }
        if (pixels % 16 != 0) {
            const int64_t last = pixels > 16 ? pixels - 16 : 0;
            PipeBarrier<PIPE_MTE2>();
            LoadData(dst[last * C0], src[last * C0], LoadData2DParams(0, 1, 1, 0, 0, false, 0));
        }
    }

    const Shape& shape;
    int64_t batch, plane, planes;
    int64_t row, rows;  // Of the unfolded band
    int64_t line, lines;
    int64_t above, below;  // Lines of padding
};
