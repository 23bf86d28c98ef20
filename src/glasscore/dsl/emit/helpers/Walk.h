// How a tensor is read as a tile: the blocks from one row to the next, and from one block of a row to the next.
// A step of 0 repeats what is there.
struct Walk {
    int64_t rowStep, blockStep;
};

// The repeats of one instruction, which go down the rows of a tile or along one.
template <typename T>
struct Sweep {
    static constexpr int64_t BLOCK = 32 / sizeof(T), LANES = 8 * BLOCK;

    __aicore__ inline Sweep(int64_t tileRows, int64_t tilePitch)
        : rows(tileRows), pitch(tilePitch), down(pitch / BLOCK <= 255 && Ceiling(pitch, LANES) < rows)
    {
    }

    __aicore__ inline bool Done() const { return row >= rows; }
    __aicore__ inline uint64_t Mask() const { return Least(LANES, pitch - column); }
    __aicore__ inline uint8_t Repeats() const
    {
        return Least(255, down ? rows - row : pitch - column < LANES ? 1 : (pitch - column) / LANES);
    }
    __aicore__ inline int64_t Start(Walk walk) const { return row * walk.rowStep * BLOCK + column * walk.blockStep; }
    __aicore__ inline uint8_t Stride(Walk walk) const { return down ? walk.rowStep : 8 * walk.blockStep; }

    __aicore__ inline void Next()
    {
        const int64_t repeats = Repeats();
        column += down ? LANES : repeats * LANES;
        if (column >= pitch) {
            row += down ? repeats : 1;
            column = 0;
        }
    }

    const int64_t rows, pitch;
    const bool down;
    int64_t row = 0, column = 0;
};
