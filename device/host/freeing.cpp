#include "host/freeing.h"

#include "machine/text.h"

namespace glasscore {
namespace {

void DescribeBadFree(Finding& finding, Memories& memories, Allocator allocator, uint64_t address)
{
    const std::string given = Text(FreeFunctionOf(allocator), " was given ");
    if (const Block* block = memories.Find(address)) {
        if (address != block->range.begin) {
            finding.Says(Text(given, "a pointer ", address - block->range.begin, " bytes into an allocation"));
            finding.Help(Text("free the pointer that ", block->allocator, " returned"));
        } else {
            finding.Says(Text(given, "memory from ", block->allocator));
            finding.Help(Text("free it with `", FreeFunctionOf(block->allocator), "`"));
        }
        finding.Also(block->site, "allocated here");
    } else if (const Memories::Freed* freed = memories.FindFreed(address)) {
        finding.Says(given + "memory that has been freed already").Help("free it only once");
        finding.Also(freed->freedAt, "first freed here").Also(freed->allocatedAt, "allocated here");
    } else {
        finding.Says(Text(given, "a pointer that did not come from ", allocator));
        finding.Help("start the pointer as nullptr, and free it only if it was allocated");
    }
}

// Where the host shares the device's memory, ACL's two allocators are one.
bool Matches(const Process& process, Allocator made, Allocator freeing)
{
    const bool bothAcl = made != Allocator::CpuDebug && freeing != Allocator::CpuDebug;
    return made == freeing || (bothAcl && process.settings.chip.hostSharesMemory);
}

}  // namespace

bool FreeBlock(Process& process, Allocator allocator, void* pointer, Site site)
{
    const uint64_t address = AddressOf(pointer);
    const Block* block = process.memories.Find(address);
    if (block == nullptr || block->range.begin != address || !Matches(process, block->allocator, allocator)) {
        if (Finding* finding = process.Report("bad-free", Severity::Error, site)) {
            DescribeBadFree(*finding, process.memories, allocator, address);
        }
        return false;
    }
    process.Use({FreeFunctionOf(allocator), site}, block->range, Usage::Write, "releases");
    process.guard.Unwatch(block->range);
    process.order.Forget(block->range);
    if (process.settings.check) Memories::ReportUnseenRead(*block, process.findings);
    process.memories.Free(*block, site);
    return true;
}

}  // namespace glasscore
