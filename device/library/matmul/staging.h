// A vector core and its cube core share no local memory, so data between them passes through the system workspace.
#pragma once

#include <map>

#include "library/matmul/job.h"

namespace glasscore::matmul {

// One vector core's share of the system workspace.
class Staging : public CoreState {
public:
    static Staging& Of(Core& core) { return core.State<Staging>(); }

    // Reports a workspace that is missing (if `required`) or too small, and goes on with one of its own.
    void Open(Core& core, uint8_t* workspace, bool required, Site site);

    // Room that is the owner's until it asks again.
    Global Take(Core& core, const void* owner, int64_t bytes, DType type, Site site);

    // Copies from UB into such room.
    Global Put(Core& core, const void* owner, Local tensor, int64_t bytes, Site site);

private:
    uint8_t* base_ = nullptr;
    ByteRange share_;
    std::map<const void*, ByteRange> taken_;
};

// Where the cube core keeps a vector core's tensor at TSCM. Each buffer of L1 has a copy for each vector core.
struct PlacedInL1 {
    Local tensor;
    int64_t bytesFromTop;
};
PlacedInL1 PlaceInL1(Core& core, Local tensor, Site site);

// Has the cube core run a vector core's copy into TSCM. Operand 0 is the destination and operand 1 the source.
void ForwardCopy(Core& core, const Op& op);

}  // namespace glasscore::matmul
