#include "machine/lender.h"

#include <sys/mman.h>

#include <cstring>

namespace glasscore {
namespace {

bool Remap(uint64_t address, uint64_t bytes, int access)
{
    return mmap(reinterpret_cast<void*>(address), bytes + UsualPadding(bytes), access,
                MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) != MAP_FAILED;
}

}  // namespace

Lender::~Lender()
{
    for (const AllocationPtr& copy : copies_) Remap(copy->address, copy->bytes, PROT_NONE);
}

bool Lender::OpenForCopy(uint64_t bytes) const
{
    return bytes <= kMaxCopiedBytes && unused_.begin + SpacedOut(bytes) <= unused_.end &&
           Remap(unused_.begin, bytes, PROT_READ | PROT_WRITE);
}

AllocationPtr Lender::Lend(uint8_t* data, uint64_t bytes, bool defined, Site site)
{
    const bool copied = rawPointers_ && OpenForCopy(bytes);
    const uint64_t address = rawPointers_ && !copied ? reinterpret_cast<uint64_t>(data) : unused_.begin;
    if (address == unused_.begin) unused_.begin += SpacedOut(bytes);
    const Allocation::Layout layout{Allocation::Kind::Borrowed, address, bytes, UsualPadding(bytes),
                                    copied ? reinterpret_cast<uint8_t*>(address) : data};
    auto allocation = std::make_shared<Allocation>(layout, defined, site);
    allocation->lentFrom = data;
    if (copied) copies_.push_back(allocation);
    return allocation;
}

void Lender::FillCopies() const
{
    for (const AllocationPtr& copy : copies_) std::memcpy(copy->host, copy->lentFrom, copy->bytes);
}

void Lender::ReturnCopies() const
{
    for (const AllocationPtr& copy : copies_) {
        // An input's pages stay untouched, as they would without the copy.
        if (!copy->readOnly && std::memcmp(copy->lentFrom, copy->host, copy->bytes) != 0)
            std::memcpy(copy->lentFrom, copy->host, copy->bytes);
    }
}

}  // namespace glasscore
