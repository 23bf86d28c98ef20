// Lends the host's arrays to one launch.
#pragma once

#include <vector>

#include "machine/global_memory.h"

namespace glasscore {

// Each array gets a made-up address, far from the others, that faults when touched. A kernel with raw pointers does
// touch its addresses, so it gets a copy there: on the host's heap an overrun could land in the next array unseen.
class Lender {
public:
    // A larger array is lent at its host address, to spare the host's memory.
    static constexpr uint64_t kMaxCopiedBytes = 32 << 20;

    explicit Lender(bool rawPointers) : rawPointers_(rawPointers), unused_(LendingRange()) {}
    Lender(const Lender&) = delete;
    Lender& operator=(const Lender&) = delete;
    ~Lender();

    // Arrays that overlap must be joined by the caller.
    AllocationPtr Lend(uint8_t* data, uint64_t bytes, bool defined, Site site);

    // Before and after the launch.
    void FillCopies() const;
    void ReturnCopies() const;

private:
    bool OpenForCopy(uint64_t bytes) const;

    bool rawPointers_;
    ByteRange unused_;
    std::vector<AllocationPtr> copies_;
};

}  // namespace glasscore
