// The kernels that have been loaded.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "glasscore/abi/kernel.h"

namespace glasscore {

struct NamedParameter : Parameter {
    std::string name;
};

// All the passes of one kernel.
struct Kernel {
    uint32_t id;
    std::string unit;
    std::string key;
    std::string name;
    std::vector<NamedParameter> parameters;
    std::map<Pass, KernelInfo> passes;

    // The pass that serves Pass::Vector or Pass::Cube, or null.
    const KernelInfo* For(Pass core) const;
    const KernelInfo& Any() const { return passes.begin()->second; }
};

// Thread-safe. A kernel stays at its address for ever.
class Kernels {
public:
    static Kernels& Loaded();

    const Kernel& Add(const KernelInfo& pass);
    const Kernel* Find(uint32_t id);
    std::vector<const Kernel*> OfUnit(const std::string& unit);

private:
    std::mutex mutex_;
    std::deque<Kernel> kernels_;
    std::map<std::pair<std::string_view, std::string_view>, Kernel*> byUnitAndKey_;
};

}  // namespace glasscore
