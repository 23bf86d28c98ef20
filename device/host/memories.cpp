#include "host/memories.h"

#include <sys/mman.h>

#include <array>

#include "machine/text.h"

namespace glasscore {
namespace {

constexpr size_t kRememberedFrees = 4096;

}  // namespace

const char* NameOf(Allocator allocator)
{
    return std::array{"aclrtMalloc", "aclrtMallocHost", "GmAlloc"}[static_cast<size_t>(allocator)];
}

const char* FreeFunctionOf(Allocator allocator)
{
    return std::array{"aclrtFree", "aclrtFreeHost", "GmFree"}[static_cast<size_t>(allocator)];
}

Block* Memories::AllocateGlobalBlock(Allocator allocator, Allocation::Kind kind, uint64_t bytes, uint64_t padding,
                                     uint64_t limit, Site site)
{
    const AllocationPtr global = bytes <= limit ? AllocateGlobal(kind, bytes, padding, limit, site) : nullptr;
    if (!global) return nullptr;
    return &blocks_.emplace(global->address, Block{allocator, global->Range(), site, global}).first->second;
}

Block* Memories::AllocateHostBlock(uint64_t bytes, Site site)
{
    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return nullptr;
    const uint64_t address = AddressOf(pages);
    return &blocks_.emplace(address, Block{Allocator::Pinned, {address, address + bytes}, site, nullptr}).first->second;
}

void Memories::Free(const Block& block, Site site)
{
    const ByteRange range = block.range;
    if (block.global) {
        FreeGlobal(*block.global);
    } else {
        munmap(PointerTo(range.begin), range.end - range.begin);
    }
    freed_.push_front({range, block.site, site});
    if (freed_.size() > kRememberedFrees) freed_.pop_back();
    blocks_.erase(range.begin);
}

Block* Memories::Find(uint64_t address)
{
    auto block = blocks_.upper_bound(address);
    if (block == blocks_.begin()) return nullptr;
    Block& found = (--block)->second;
    // Other host memory may start where a pinned block ends, but GM has gaps.
    return address < found.range.end || (found.global && address == found.range.end) ? &found : nullptr;
}

const Memories::Freed* Memories::FindFreed(uint64_t address) const
{
    const auto found = std::find_if(freed_.begin(), freed_.end(),
                                    [&](const Freed& freed) { return freed.range.Overlaps({address, address + 1}); });
    return found != freed_.end() ? &*found : nullptr;
}

std::string Memories::Describe(ByteRange bytes)
{
    const Block* block = Find(bytes.begin);
    const uint64_t start = block != nullptr ? block->range.begin : bytes.begin;
    const uint64_t first = bytes.begin - start, last = bytes.end - start - 1;
    return Text(first == last ? Text("byte ", first) : Text("bytes ", first, " to ", last), " of ",
                block != nullptr && block->global ? block->global->Label() : "a host buffer");
}

void Memories::ReportUnseenRead(const Block& block, Findings& findings)
{
    if (!block.unread || block.global->kind != Allocation::Kind::HostVisible) return;
    block.global->FindHostWrites();
    block.global->HostReads({0, block.global->bytes}, block.writtenAt, findings, Severity::Warning);
}

void Memories::ReportAtExit(Findings& findings) const
{
    for (const auto& [address, block] : blocks_) {
        ReportUnseenRead(block, findings);
        if (Finding* finding = findings.Add("leak", Severity::Note, block.site)) {
            finding->Says(Text(block.range.end - address, " bytes from ", block.allocator, " were never freed"));
            finding->Help(Text("call `", FreeFunctionOf(block.allocator), "` before the program ends"));
        }
    }
}

}  // namespace glasscore
