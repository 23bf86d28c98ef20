#include "operators/plan.h"

#include <dlfcn.h>

#include <cstring>

namespace glasscore::operators {
namespace {

// Done by a kernel of the vendor's, so it is ordered on the stream.
void FillOnStream(const AclCall& call, void* data, uint64_t bytes, const std::string& pattern, aclrtStream stream)
{
    const uint64_t address = AddressOf(data);
    const Block* const block = call.process.memories.Find(address);
    call.Require(block != nullptr && block->global && bytes <= block->range.end - address,
                 "an output does not lie in a device allocation");
    call.process.Use(call.OnStream(stream), {address, address + bytes}, Usage::Write);
    const uint64_t offset = address - block->range.begin;
    for (uint64_t at = 0; at < bytes; at++) block->global->host[offset + at] = pattern[at % pattern.size()];
    block->global->HostWrote({offset, offset + bytes});
}

}  // namespace

// Device memory that the framework owns: tiling data, lists, host values and workspaces.
class Plan::Allocations {
public:
    explicit Allocations(const AclCall& call) : call_(call) {}
    Allocations(const Allocations&) = delete;
    Allocations& operator=(const Allocations&) = delete;

    ~Allocations()
    {
        for (const AllocationPtr& allocation : allocations_) FreeGlobal(*allocation);
    }

    void* Add(const std::string& data)
    {
        Allocation& allocation = Allocate(data.size());
        data.copy(reinterpret_cast<char*>(allocation.host), data.size());
        allocation.HostWrote({0, data.size()});
        allocation.readOnly = true;
        return PointerTo(allocation.address);
    }

    void* AddUnwritten(uint64_t bytes) { return PointerTo(Allocate(bytes).address); }

private:
    Allocation& Allocate(uint64_t bytes)
    {
        const AllocationPtr allocation =
            AllocateGlobal(Allocation::Kind::Device, bytes, UsualPadding(bytes), UINT64_MAX, call_.site);
        if (!allocation) call_.Refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, "this machine is out of memory");
        return *allocations_.emplace_back(allocation);
    }

    const AclCall& call_;
    std::vector<AllocationPtr> allocations_;
};

// A braced list is evaluated in order.
Plan::Plan(const AclCall& call, Channel& helper) : workspaceBytes_(helper.Number())
{
    const auto size = [&] { return static_cast<uint64_t>(helper.Number()); };
    const auto argument = [&] {
        return Argument{static_cast<Kind>(size()), helper.Bytes(), size(), size(), helper.Bytes()};
    };
    fills_ = helper.List([&] { return Fill{helper.Bytes(), size(), size(), helper.Bytes()}; });
    steps_ = helper.List(
        [&] { return Step{helper.Bytes(), helper.Bytes(), helper.Bytes(), helper.Number(), helper.List(argument)}; });
    for (Step& step : steps_) Load(call, step);
}

void Plan::Load(const AclCall& call, Step& step)
{
    if (dlopen(step.module.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr) {
        call.process.Fatal("environment", call.site).Says(Text("cannot load the kernel ", step.name, ": ", dlerror()));
        call.process.Abort();
    }
    for (const Kernel* kernel : Kernels::Loaded().OfUnit(step.unit)) {
        if (kernel->name == step.name && kernel->parameters.size() == step.arguments.size()) step.kernel = kernel;
    }
    if (step.kernel == nullptr) call.Refuse(ACL_ERROR_KERNEL_NOT_FOUND, Text("there is no kernel ", step.name));
}

void* Plan::AddressFor(const Argument& argument, const Addresses& addresses, const PartFinder& findPart,
                       Allocations& constants)
{
    switch (argument.kind) {
        case Kind::Operand: return addresses.at(argument.operand).at(argument.offset);
        case Kind::Workspace: return findPart(argument);
        case Kind::Constant: return constants.Add(argument.data);
        case Kind::OperandList: {
            const std::vector<void*>& members = addresses.at(argument.operand);
            const auto* const pointers = reinterpret_cast<const char*>(members.data());
            return constants.Add(argument.data + std::string(pointers, members.size() * sizeof(void*)));
        }
        default: return nullptr;
    }
}

void Plan::RunSteps(const AclCall& call, const Addresses& addresses, const PartFinder& findPart,
                    aclrtStream stream) const
{
    call.StreamOf(stream);
    for (const Fill& fill : fills_) {
        FillOnStream(call, addresses.at(fill.operand).at(fill.member), fill.bytes, fill.pattern, stream);
    }
    for (const Step& step : steps_) {
        Allocations constants(call);
        std::vector<void*> values, pointers;
        values.reserve(step.arguments.size());
        for (const Argument& argument : step.arguments) {
            pointers.push_back(&values.emplace_back(AddressFor(argument, addresses, findPart, constants)));
        }
        rt::ConfigureLaunch(step.blocks, stream, call.site);
        rt::EnterKernel(step.kernel->Any(), pointers.data());
    }
}

void Plan::RunInOwnWorkspace(const AclCall& call, const Addresses& addresses, aclrtStream stream) const
{
    Allocations workspace(call);
    std::map<std::pair<uint64_t, uint64_t>, void*> parts;
    const auto findPart = [&](const Argument& argument) {
        void*& part = parts[{argument.offset, argument.bytes}];
        if (part == nullptr) part = workspace.AddUnwritten(argument.bytes);
        return part;
    };
    RunSteps(call, addresses, findPart, stream);
}

void Plan::Run(const AclCall& call, const Addresses& addresses, void* workspace, aclrtStream stream) const
{
    const auto findPart = [&](const Argument& argument) { return static_cast<uint8_t*>(workspace) + argument.offset; };
    RunSteps(call, addresses, findPart, stream);
    // Where the host shares the device's memory, what a kernel wrote last is taken for an output. This is not one.
    Block* const block = call.process.memories.Find(AddressOf(workspace));
    if (block != nullptr && workspaceBytes_ != 0) block->unread = false;
}

}  // namespace glasscore::operators
