#include "host/page_guard.h"

#include <sys/mman.h>
#include <unistd.h>

namespace glasscore {
namespace {

uint64_t PageBytes() { return static_cast<uint64_t>(getpagesize()); }
uint64_t PageDown(uint64_t address) { return address / PageBytes() * PageBytes(); }
uint64_t PageUp(uint64_t address) { return PageDown(address + PageBytes() - 1); }

void Protect(ByteRange pages, int access)
{
    if (!pages.Empty()) mprotect(reinterpret_cast<void*>(pages.begin), pages.end - pages.begin, access);
}

}  // namespace

ByteRange PageGuard::BlockAt(uint64_t address) const
{
    auto block = blocks_.upper_bound(address);
    if (block == blocks_.begin() || (--block)->second <= address) return {};
    return {block->first, block->second};
}

void PageGuard::Unwatch(ByteRange block)
{
    Open(block);
    blocks_.erase(block.begin);
    guarded_.erase(block.begin);
}

void PageGuard::Open(ByteRange bytes)
{
    const ByteRange block = BlockAt(bytes.begin);
    if (block.Empty()) return;
    const ByteRange pages{PageDown(bytes.begin), PageUp(std::min(bytes.end, block.end))};
    if (guarded_.count(block.begin) != 0) Protect(pages, PROT_READ | PROT_WRITE);
    opened_.push_back({std::max(pages.begin, block.begin), pages.end});
}

void PageGuard::OpenAll()
{
    for (const uint64_t begin : guarded_) Open(BlockAt(begin));
    guarded_.clear();
}

void PageGuard::Update()
{
    if (hostWaits_ != order_.HostWaitCount()) OpenAll();
    hostWaits_ = order_.HostWaitCount();
    for (const ByteRange& pages : opened_) {
        const ByteRange block = BlockAt(pages.begin);
        if (!block.Empty()) ProtectBusyPages(block, pages);
    }
    opened_.clear();
}

void PageGuard::ProtectBusyPages(ByteRange block, ByteRange pages)
{
    for (const Usage usage : {Usage::Read, Usage::Atomic, Usage::Write}) {
        for (const ByteRange& busy : order_.Busy(pages, usage)) {
            const ByteRange whole{busy.begin <= block.begin ? PageDown(busy.begin) : PageUp(busy.begin),
                                  busy.end >= block.end ? PageUp(block.end) : PageDown(busy.end)};
            Protect(whole, usage == Usage::Read ? PROT_READ : PROT_NONE);
            if (!whole.Empty()) guarded_.insert(block.begin);
        }
    }
}

}  // namespace glasscore
