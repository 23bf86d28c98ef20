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
    // The same by the rules of DataCopyPad, for a tensor that the kernel has ordered before MTE3 itself.
    Global PutRows(Core& core, const void* owner, Local tensor, const DataCopyExtParams& rows, Site site);

private:
    uint8_t* base_ = nullptr;
    ByteRange share_;
    std::map<const void*, ByteRange> taken_;
};

// What rows take in GM, from the start of the first to the end of the last.
int64_t BytesInGm(const DataCopyExtParams& rows);

}  // namespace glasscore::matmul
