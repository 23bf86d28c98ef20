// The stretches of local memory that a kernel has set aside.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "machine/finding.h"
#include "machine/settings.h"

namespace glasscore {

enum class BufferKind : uint8_t {
    QueueSlot,
    Plain,   // A TBuf, or stack space
    Static,  // A LocalTensor built from an address and a size
    Whole    // All of a memory, for raw pointers
};

struct Buffer {
    Space space;
    BufferKind kind;
    uint32_t begin;
    uint32_t end;
    Site site;           // Where it was set aside
    uint16_t lease = 0;  // Tensors with another lease have been freed
    Site freedAt = Site::None();

    // Its name in the text of `finding`.
    std::string NameIn(Finding& finding) const;
};

class Buffers {
public:
    static constexpr size_t kLimit = 65535;

    void Reset(const Chip& chip);

    // The id for Local::buffer, or 0 past the limit. Equal buffers from one line share an id, so loops add none.
    uint16_t Add(const Buffer& buffer);

    Buffer& operator[](uint16_t id) { return buffers_[id]; }
    const Buffer& operator[](uint16_t id) const { return buffers_[id]; }
    bool Knows(uint16_t id) const { return id - 1U < last_; }

    // The tensor, whose buffer must be known, has not been freed.
    bool Leases(const Local& tensor) const { return buffers_[tensor.buffer].lease == tensor.lease; }

    // The newest buffer that holds the byte, or 0.
    uint16_t At(Space space, uint32_t address) const;

    // The id of the BufferKind::Whole buffer of a memory.
    static uint16_t Whole(Space space) { return static_cast<uint16_t>(space); }

private:
    std::vector<Buffer> buffers_;
    uint32_t last_ = 0;  // The highest id
    std::unordered_multimap<uint64_t, uint16_t> byExtent_;
};

Space SpaceOf(Position position, const Chip& chip);

}  // namespace glasscore
