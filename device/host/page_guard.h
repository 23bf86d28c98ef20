// The host reaches pinned memory, and on some chips device memory, with plain loads and stores. While a stream may
// still be using such memory its pages are protected, so that the host's touch is a fault that can be reported.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "host/stream_order.h"

namespace glasscore {

// Only pages that are busy from end to end are protected, so that every fault is a race.
class PageGuard {
public:
    explicit PageGuard(const StreamOrder& order) : order_(order) {}

    // The block must have its pages to itself.
    void Watch(ByteRange block) { blocks_[block.begin] = block.end; }
    void Unwatch(ByteRange block);

    // Lifts the protection until the next Update, for the runtime's own use of the bytes.
    void Open(ByteRange bytes);
    void OpenAll();

    // Protects what is busy now.
    void Update();

private:
    ByteRange BlockAt(uint64_t address) const;
    void ProtectBusyPages(ByteRange block, ByteRange pages);

    const StreamOrder& order_;
    std::map<uint64_t, uint64_t> blocks_;  // The end of each, by its start
    std::set<uint64_t> guarded_;           // The blocks that may have protected pages
    std::vector<ByteRange> opened_;
    uint64_t hostWaits_ = 0;
};

}  // namespace glasscore
