#include "machine/scratch.h"

#include <algorithm>

#include "machine/sizes.h"

namespace glasscore {

uint8_t* Scratch::Take(size_t bytes)
{
    constexpr size_t kSlabBytes = 1 << 20;
    bytes = RoundUp(bytes, sizeof(Line));
    for (; slab_ < slabs_.size() && used_ + bytes > slabs_[slab_].size; used_ = 0) slab_++;
    if (slab_ == slabs_.size()) {
        const size_t size = std::max(bytes, kSlabBytes);
        slabs_.push_back({std::unique_ptr<Line[]>(new Line[size / sizeof(Line)]), size});
    }
    used_ += bytes;
    return reinterpret_cast<uint8_t*>(slabs_[slab_].lines.get()) + used_ - bytes;
}

}  // namespace glasscore
