#include "machine/local_memory.h"

#include <algorithm>

#include "machine/origin.h"
#include "machine/sizes.h"

namespace glasscore {

void LocalMemory::Poison(Space space, uint64_t end)
{
    constexpr uint64_t kStep = 1024;
    uint32_t& ready = ready_[Index(space)];
    end = RoundUp(end, kStep);
    FillPoison(mapping_.begin() + Index(space) * kSpan + ready, end - ready, 0);
    ready = static_cast<uint32_t>(end);
}

}  // namespace glasscore
