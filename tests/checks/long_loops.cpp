// Faults in one turn of a loop that has more accesses than a pipe's history holds. `y` is long.
// Each kernel is its own corrected twin when `fixed` is true.
#include "bench.h"

constexpr uint32_t TURNS = 1500;

__aicore__ inline uint64_t OwnTile(uint32_t turn) { return (GetBlockIdx() * TURNS + turn) * TILE; }

__global__ __aicore__ void stray_store(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    DataCopy(t.a, t.x[GetBlockIdx() * TILE], TILE);
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        const bool strays = turn == 700 && GetBlockIdx() == 0 && !fixed;
        Drain();
        DataCopy(t.y[OwnTile(strays ? TURNS + turn : turn)], t.a, TILE);  // <- stray_store
    }
}

// The same store runs on both sides of a barrier, which orders only its earlier turns.
__global__ __aicore__ void stores_go_on_after_a_barrier(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 1.0f, TILE);
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        turn == 600 ? SyncAll() : Drain();
        DataCopy(t.y[OwnTile(turn)], t.a, TILE);  // <- stores_go_on_after_a_barrier
    }
    if (GetBlockIdx() != 1) return;
    DataCopy(t.b, t.y[(fixed ? 599 : 600) * TILE], TILE);  // <- stores_go_on_after_a_barrier
}

// Block 0 has read a tile before the barrier, so block 1's loop may overwrite it only from that turn on.
__global__ __aicore__ void store_comes_before_the_barrier(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    const uint32_t read = TURNS + (fixed ? 600 : 599);
    if (GetBlockIdx() == 0) DataCopy(t.b, t.y[read * TILE], TILE);  // <- store_comes_before_the_barrier
    Duplicate(t.a, 1.0f, TILE);
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        turn == 600 ? SyncAll() : Drain();
        DataCopy(t.y[OwnTile(turn)], t.a, TILE);  // <- store_comes_before_the_barrier
    }
}

__global__ __aicore__ void load_catches_up_with_the_stores(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    Duplicate(t.a, 1.0f, TILE);
    for (uint32_t turn = 1; turn < TURNS; turn++) {
        Drain();
        DataCopy(t.y[OwnTile(turn)], t.a, TILE);  // <- load_catches_up_with_the_stores
        const uint32_t lag = turn == TURNS - 1 && !fixed ? 0 : 1;
        DataCopy(t.b, t.y[OwnTile(turn - lag)], TILE);  // <- load_catches_up_with_the_stores
    }
}

__global__ __aicore__ void load_reaches_a_cached_store(GM_ADDR x, GM_ADDR y, bool fixed)
{
    Bench t(x, y);
    t.y.SetValue(OwnTile(TURNS - 1), 1.0f);  // <- load_reaches_a_cached_store
    if (fixed) Flush(t.y);
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        Drain();
        DataCopy(t.a, t.y[OwnTile(turn)], TILE);  // <- load_reaches_a_cached_store
    }
}
