#include "host/kernels.h"

#include <sstream>

#include "machine/text.h"

namespace glasscore {
namespace {

std::vector<NamedParameter> NameParameters(const KernelInfo& kernel)
{
    std::istringstream names(kernel.parameterNames != nullptr ? kernel.parameterNames : "");
    std::vector<NamedParameter> parameters;
    for (uint32_t i = 0; i < kernel.parameterCount; i++) {
        std::string name;
        std::getline(names >> std::ws, name, ',');
        parameters.push_back({kernel.parameters[i], name.empty() ? Text("argument ", i + 1) : name});
    }
    return parameters;
}

}  // namespace

const KernelInfo* Kernel::For(Pass core) const
{
    auto pass = passes.find(core);
    if (pass == passes.end()) pass = passes.find(Pass::Only);
    return pass != passes.end() ? &pass->second : nullptr;
}

Kernels& Kernels::Loaded()
{
    static auto* const kernels = new Kernels;  // Never destroyed: static destructors may launch.
    return *kernels;
}

const Kernel& Kernels::Add(const KernelInfo& pass)
{
    const std::lock_guard lock(mutex_);
    const auto known = byUnitAndKey_.find({pass.unit, pass.key});
    Kernel* kernel = known != byUnitAndKey_.end() ? known->second : nullptr;
    if (kernel == nullptr) {
        const auto id = static_cast<uint32_t>(kernels_.size());
        kernel = &kernels_.emplace_back(Kernel{id, pass.unit, pass.key, pass.name, NameParameters(pass), {}});
        byUnitAndKey_[{kernel->unit, kernel->key}] = kernel;
    }
    kernel->passes.try_emplace(pass.pass, pass);
    return *kernel;
}

const Kernel* Kernels::Find(uint32_t id)
{
    const std::lock_guard lock(mutex_);
    return id < kernels_.size() ? &kernels_[id] : nullptr;
}

std::vector<const Kernel*> Kernels::OfUnit(const std::string& unit)
{
    const std::lock_guard lock(mutex_);
    std::vector<const Kernel*> found;
    for (const Kernel& kernel : kernels_) {
        if (kernel.unit == unit) found.push_back(&kernel);
    }
    return found;
}

void rt::RegisterKernel(const KernelInfo& kernel) { Kernels::Loaded().Add(kernel); }

}  // namespace glasscore
