#include "machine/scratch.h"

#include <algorithm>

#include "machine/sizes.h"

namespace glasscore {

uint8_t* Scratch::Take(size_t bytes)
{
    constexpr size_t kGrain = 64, kSlabBytes = 1 << 20;
    bytes = RoundUp(bytes, kGrain);
    for (; slab_ < slabs_.size() && used_ + bytes > slabs_[slab_].size; used_ = 0) slab_++;
    if (slab_ == slabs_.size()) {
        const size_t size = std::max(bytes, kSlabBytes);
        slabs_.push_back({std::unique_ptr<uint8_t[]>(new uint8_t[size]), size});
    }
    used_ += bytes;
    return slabs_[slab_].bytes.get() + used_ - bytes;
}

}  // namespace glasscore
