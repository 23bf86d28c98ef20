// Faults that repeat, and faults with comments.
#include "bench.h"

// In each turn: a race on this core, a race with the other cores, a short copy, a junk scalar and a shared cache line.
__global__ __aicore__ void many_faults(GM_ADDR x, GM_ADDR y, uint32_t turns, bool storesScalars)
{
    Bench t(x, y);
    for (uint32_t turn = 0; turn < turns; turn++) {
        DataCopy(t.a, t.x, TILE + 1);
        DataCopy(t.y, t.a, TILE);
        Drain();
        const float junk = t.b.GetValue(0);
        if (storesScalars) t.y.SetValue(40 * TILE + GetBlockIdx(), junk);
    }
}

// Any small store may be a flag, so each turn's accesses are kept apart. Only the last turn is unordered.
__global__ __aicore__ void race_after_many_flags(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    if (GetBlockIdx() == 0) {
        while (t.y.GetValue(0) != 1000.0f) Flush(t.y);
        DataCopy(t.b, t.y[TILE], TILE);  // <- race_after_many_flags
        return;
    }
    DataCopy(t.a, t.x, TILE);
    for (int32_t turn = 1; turn <= (fixed ? 1000 : 1001); turn++) {
        Drain();
        DataCopy(t.y[TILE], t.a, TILE);  // <- race_after_many_flags
        Drain();
        if (turn <= 1000) t.y.SetValue(0, static_cast<float>(turn));
        Flush(t.y);
    }
}

__global__ __aicore__ void commented(GM_ADDR x, GM_ADDR y, bool)
{
    Bench t(x, y);
    DataCopy(t.a, t.x, 9);  // glasscore: ignore[copy-truncated, pipe-race] on either line of a race
    DataCopy(t.y, t.a, 8);
    DataCopy(t.b, t.x, 9);  // glasscore: ignore[misaligned] another code  // <- commented
}

__global__ __aicore__ void commented_hang(GM_ADDR, GM_ADDR, bool)
{
    WaitFlag<HardEvent::V_S>(EVENT_ID0);  // glasscore: ignore[deadlock]  // <- commented_hang
}

__global__ __aicore__ void writes_nothing(GM_ADDR first, GM_ADDR second) {}

__global__ __aicore__ void all_blocks_store(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x[GetBlockIdx() * TILE], TILE);
    Drain();
    DataCopy(t.y[fixed ? GetBlockIdx() * TILE : 0], t.a, TILE);  // <- all_blocks_store
}
