// ACL: allocating and freeing.
#include "host/acl_call.h"
#include "host/freeing.h"

using namespace glasscore;

namespace {

constexpr uint64_t kAlignment = 32;

void Allocate(const AclCall& call, Allocator allocator, void** pointer, size_t bytes, uint64_t padding)
{
    Process& process = call.process;
    const Chip& chip = process.settings.chip;
    call.Output(pointer) = nullptr;
    call.Require(bytes != 0, "the size is 0");
    if (allocator == Allocator::Device) call.CurrentContext();

    const bool onDevice = allocator == Allocator::Device || chip.hostSharesMemory;
    const auto kind = chip.hostSharesMemory ? Allocation::Kind::HostVisible : Allocation::Kind::Device;
    const Block* block =
        onDevice ? process.memories.AllocateGlobalBlock(allocator, kind, bytes, padding, chip.memoryBytes, call.site)
                 : process.memories.AllocateHostBlock(bytes, call.site);
    if (block == nullptr) {
        const uint64_t left = chip.memoryBytes - AllocatedBytes();
        call.Refuse(ACL_ERROR_RT_MEMORY_ALLOCATION,
                    onDevice && bytes > left
                        ? Text(bytes, " bytes were asked for, and ", chip.name, " has ", left, " free")
                        : Text("this machine has no room for ", bytes, " more bytes"));
    }
    if (allocator == Allocator::Pinned || chip.hostSharesMemory) process.guard.Watch(block->range);
    *pointer = PointerTo(block->range.begin);
}

void Free(const AclCall& call, Allocator allocator, void* pointer)
{
    // Clean-up code frees null all the time, and drops the result.
    if (pointer == nullptr) call.Fail(ACL_ERROR_INVALID_PARAM, "the pointer is null");
    if (!FreeBlock(call.process, allocator, pointer, call.site)) {
        call.Fail(ACL_ERROR_RT_PARAM_INVALID, Text("the pointer is not a live one from ", allocator));
    }
}

void FreeWhenIdle(const AclCall& call, Allocator allocator, void* pointer)
{
    call.process.order.HostWaits(call.process.order.EveryStream());
    Free(call, allocator, pointer);
}

// The host's cache is not modelled, so only the arguments matter.
aclError CheckCacheRange(const void* pointer, size_t bytes)
{
    return pointer != nullptr && bytes != 0 ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

}  // namespace

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/)
{
    return AclCall::Run([&](AclCall& call) { Allocate(call, Allocator::Device, devPtr, size, UsualPadding(size)); });
}

aclError aclrtMallocCached(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/)
{
    return AclCall::Run([&](AclCall& call) { Allocate(call, Allocator::Device, devPtr, size, UsualPadding(size)); });
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/)
{
    return AclCall::Run(
        [&](AclCall& call) { Allocate(call, Allocator::Device, devPtr, size, UsualPadding(size) - kAlignment); });
}

aclError aclrtMallocWithCfg(void** devPtr, size_t size, aclrtMemMallocPolicy /*policy*/, aclrtMallocConfig* /*cfg*/)
{
    return AclCall::Run(
        [&](AclCall& call) { Allocate(call, Allocator::Device, devPtr, size, UsualPadding(size) - kAlignment); });
}

aclError aclrtMallocHost(void** hostPtr, size_t size)
{
    return AclCall::Run([&](AclCall& call) { Allocate(call, Allocator::Pinned, hostPtr, size, UsualPadding(size)); });
}

aclError aclrtMallocHostWithCfg(void** hostPtr, uint64_t size, aclrtMallocConfig* /*cfg*/)
{
    return AclCall::Run([&](AclCall& call) { Allocate(call, Allocator::Pinned, hostPtr, size, UsualPadding(size)); });
}

aclError aclrtFree(void* devPtr)
{
    return AclCall::Run([&](AclCall& call) { Free(call, Allocator::Device, devPtr); });
}

aclError aclrtFreeHost(void* hostPtr)
{
    return AclCall::Run([&](AclCall& call) { Free(call, Allocator::Pinned, hostPtr); });
}

aclError aclrtFreeWithDevSync(void* devPtr)
{
    return AclCall::Run([&](AclCall& call) { FreeWhenIdle(call, Allocator::Device, devPtr); });
}

aclError aclrtFreeHostWithDevSync(void* hostPtr)
{
    return AclCall::Run([&](AclCall& call) { FreeWhenIdle(call, Allocator::Pinned, hostPtr); });
}

aclError aclrtMemFlush(void* devPtr, size_t size) { return CheckCacheRange(devPtr, size); }
aclError aclrtMemInvalidate(void* devPtr, size_t size) { return CheckCacheRange(devPtr, size); }

aclError aclrtGetMemInfo(aclrtMemAttr /*attr*/, size_t* free, size_t* total)
{
    return AclCall::Run([&](AclCall& call) {
        call.CurrentContext();
        call.Output(total) = call.process.settings.chip.memoryBytes;
        call.Output(free) = *total - AllocatedBytes();
    });
}

aclError aclrtGetHardwareSyncAddr(void** addr)
{
    return AclCall::Run([&](AclCall& call) {
        // Kernels load a word from here and hand it to the chip. Cross-core flags need no address in the model.
        static const AllocationPtr registers =
            AllocateGlobal(Allocation::Kind::Device, kAlignment, 0, UINT64_MAX, call.site);
        if (!registers) call.Refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, "this machine is out of memory");
        registers->HostWrote({0, registers->bytes});
        call.Output(addr) = PointerTo(registers->address);
    });
}
