// What a core with a cube unit does for all its Matmul objects, which share its L1 and L0.
#pragma once

#include "library/matmul/feed.h"

namespace glasscore::matmul {

class Engine : public CoreState {
public:
    static Engine& Of(Core& core) { return core.State<Engine>(); }
    Engine();

    // For a kernel that uses L1 beside its Matmul: takes the tiling's share from its TPipe.
    void Reserve(const Job& job, Site site);
    // For a cube core that only serves: L1 is all its own, except for the top `bytes`, which hold TSCM.
    void ReserveAllBut(int64_t bytes);
    // Callbacks must run in the form that was compiled for this core.
    void AddRegistered(const MatmulCallbacks& callbacks) { registered_.push_back(callbacks); }
    void ForgetRegistered() { registered_.clear(); }

    // Leaves the tile's sums in L0C: in `accumulator`, if that is not null.
    void Compute(const Job& job, const Tile& tile, bool accumulates, const Local* accumulator, Site site);
    // Moves the sums of the last Compute for this job out of L0C.
    void Store(const Job& job, const Tile& tile, const Target& target, Site site);

    // The pipe that writes results to GM.
    Pipe OutputPipe() const { return HasFixpipe(core_.chip()) ? Pipe::FIX : Pipe::MTE3; }

private:
    struct Plan {
        FeedPlan a, b;
        int64_t biasAddress = 0, scalesAddress = 0;
        int64_t accumulators = 1;
    };
    // Whose sums L0C holds.
    struct Sums {
        uint64_t object = 0;
        Site site = Site::None();
    };

    const MatmulCallbacks& CallbacksOf(const Job& job) const;
    Plan PlanFor(const Job& job) const;
    void Bind(const Job& job, Site site);
    void FollowEarlierResults(const Job& job, Site site);
    void ReportSwitch(Site site);
    Local Accumulator(const Job& job) const;
    Local LoadBias(const Job& job, const Tile& tile, Site site);

    // These are in results.cpp.
    void StoreByFixpipe(const Job& job, const Tile& tile, const Target& target, Site site);
    void StoreThroughUb(const Job& job, const Tile& tile, const Target& target, Site site);
    void BroadcastBias(const Job& job, const Tile& tile, Local sums, Site site);
    Local TakeLocalWorkspace(const Job& job, int64_t bytes, Site site);

    Core& core_;
    bool copiesToBiasTable_;  // If not, Mmad reads the bias from L1
    Feed a_, b_;
    Plan plan_;
    ByteRange l1_;
    std::vector<MatmulCallbacks> registered_;
    std::pair<uint64_t, uint64_t> walk_;  // The object, and which of its walks
    Sums sums_;
    int64_t accumulator_ = 0;
    std::array<LastUse, 2> accumulatorUses_;
    LastUse biasInL1_, biasInTable_, scalesInL1_;
    ByteRange written_;  // The results in GM that later loads are not yet known to follow
};

// The rows that Mmad is given for a tile: one row alone would make it a product with a vector.
inline int64_t RowsInL0C(const Tile& tile) { return RoundUp(tile.rows, kFractalRows); }

}  // namespace glasscore::matmul
