// The arguments of a launch from Python, with its arrays lent to the device.
#pragma once

#include <cstddef>

#include "glasscore/abi/embed.h"
#include "host/kernels.h"
#include "machine/lender.h"

namespace glasscore {

class BorrowedArguments {
public:
    // Throws std::invalid_argument if they do not fit the kernel.
    BorrowedArguments(const Kernel& kernel, const GlasscoreArgument* given);

    void* const* Values() const { return pointers_.data(); }
    const std::vector<AllocationPtr>& Allocations() const { return allocations_; }

    // After the launch: makes sure that the arrays hold what it stored.
    void Return() const { lender_.ReturnCopies(); }

    // After the launch the caller may read any array.
    void CheckResults(Findings& findings) const;

private:
    struct Array {
        size_t parameter;
        const GlasscoreArgument* given;
        void* slot;  // Receives its device address
        ByteRange host;
        Allocation* allocation = nullptr;
        ByteRange offsets = {};
    };

    void AddArray(size_t parameter, const GlasscoreArgument& given, void* slot);

    // Arrays that overlap share one allocation, so that the checks see them as the same bytes.
    void LendTogether(Array* first, Array* end, ByteRange host);

    const Kernel& kernel_;
    Lender lender_;
    std::vector<Array> arrays_;
    std::vector<AllocationPtr> allocations_;
    std::vector<std::vector<std::max_align_t>> values_;
    std::vector<void*> pointers_;
};

}  // namespace glasscore
