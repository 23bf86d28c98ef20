// One loop of a gather: its rounds, and the elements that each moves on in UB, in GM and among the indices.
struct Rounds {
    int64_t count, inUb, inGm, inIndices;
};

// Copies runs of `length` elements from where indices in GM say. A run whose index is out of range becomes zeros.
template <typename Index>
class Lookup {
public:
    __aicore__ inline void Init(GM_ADDR address, int64_t indexLimit, int64_t indexStride, bool negativesWrap)
    {
        indices.SetGlobalBuffer((__gm__ Index*)address);
        limit = indexLimit;
        stride = indexStride;
        wraps = negativesWrap;
    }

    template <typename T>
    __aicore__ inline void Load(const LocalTensor<T>& dst, const GlobalTensor<T>& src, int64_t first, int64_t length,
                                Rounds down, Rounds along)
    {
        complete = true;
        for (int64_t row = 0; row < down.count; ++row) {
            for (int64_t at = 0; at < along.count; ++at) {
                const int64_t index = Read(first + row * down.inIndices + at * along.inIndices);
                if (index >= 0) {
                    LoadRows(dst[row * down.inUb + at * along.inUb],
                             src[index * stride + row * down.inGm + at * along.inGm], length);
                }
                complete = complete && index >= 0;
            }
        }
    }

    // Writes the runs that the last Load left out.
    template <typename T>
    __aicore__ inline void Blank(const LocalTensor<T>& dst, int64_t first, int64_t length, Rounds down, Rounds along)
    {
        for (int64_t row = 0; row < down.count && !complete; ++row) {
            for (int64_t at = 0; at < along.count; ++at) {
                if (Read(first + row * down.inIndices + at * along.inIndices) < 0) {
                    Duplicate(dst[row * down.inUb + at * along.inUb].template ReinterpretCast<uint16_t>(),
                              static_cast<uint16_t>(0), Ceiling(length * sizeof(T), 2));
                }
            }
        }
    }

private:
    // Negative if it is out of range.
    __aicore__ inline int64_t Read(int64_t at)
    {
        int64_t index = indices.GetValue(at);
        index += wraps && index < 0 ? limit : 0;
        return index < limit ? index : -1;
    }

    GlobalTensor<Index> indices;
    int64_t limit = 0, stride = 0;
    bool wraps = false, complete = true;
};
