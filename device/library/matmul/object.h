// What the runtime keeps for one Matmul object of a kernel.
#pragma once

#include <deque>

#include "library/matmul/service.h"

namespace glasscore::matmul {

// Results that the cube core leaves in the kernel's workspace, each with a reply, to be fetched in order.
struct Stream {
    uint64_t firstReply = 0;
    int64_t count = 0, fetched = 0;
    int64_t offset = 0;  // Of the next, in bytes
};

class Object {
public:
    static Object& Of(MatmulHandle& handle, Site site);
    Object(Core& owner, const MatmulTraits& traits, uint32_t id);

    bool Served() const { return job.traits->served; }
    void Init(const TCubeTiling* tiling, Site site);
    // Whatever changes the product starts its tiles again.
    void Restart();

    // Checks that there is a product to compute. False on a core that has no part in it.
    bool Ready(const char* api, Site site);
    // Stops the core unless a cube core serves it.
    Client& RequireClient(const char* api, Site site) const;

    // Runs the work on this core, or sends it to the cube core. The result is for Await.
    uint64_t Run(Work work, uint64_t replies, Turn turn, Site site) const;
    void Await(uint64_t reply, Site site) const;

    Core& core;
    Job job;
    int64_t next = 0;            // The tile that Iterate computes next
    std::optional<Tile> tile;    // What GetTensorC fetches
    bool iteratesAhead = false;  // Iterate<false> has been called: GetTensorC itself moves on
    std::optional<Global> workspace;
    Stream stream;
    std::function<ByteRange(int64_t)> roundAt;  // Where each round of IterateNBatch lies in the workspace
    std::deque<uint64_t> awaited;               // The replies for WaitIterateAll or WaitIterateBatch
    uint32_t batchA = 0, batchB = 0;

private:
    void RequireCubeCore(const char* api, Site site) const;

    bool initialised_ = false;
    bool tilingChecked_ = false;
};

// C as a whole, or a part of it, on its way to where the kernel wants it.
class Output {
public:
    // `bytes` is how far the results reach from the destination's start.
    Output(Object& object, const MatmulOutput& wanted, int64_t bytes, const char* api, Site site);

    // For the cube core. `offset` counts bytes.
    Target At(int64_t offset, int64_t pitch) const { return {Advanced(start_, offset), pitch, atomic_}; }
    bool IsStaged() const { return staged_; }

    // Once the cube core has written these bytes.
    void Deliver(Object& object, ByteRange bytes, Site site) const;

private:
    MatmulOutput wanted_;
    Endpoint start_;
    Atomic atomic_ = Atomic::None;
    bool staged_ = false;
};

// Copies results into UB. With `sync`, later calls may use them at once.
void FetchResults(Core& core, Local dst, const Global& src, const DataCopyExtParams& rows, bool sync, Site site);

}  // namespace glasscore::matmul
