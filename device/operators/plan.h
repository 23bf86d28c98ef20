// The launches that make up one call of an operator, as glasscore/operators/plan.py describes them.
#pragma once

#include <map>
#include <optional>

#include "host/acl_call.h"
#include "host/kernels.h"
#include "operators/channel.h"

namespace glasscore::operators {

// The device addresses of a call's tensors. A key is "input NAME" or "output NAME"; a dynamic one has several.
using Addresses = std::map<std::string, std::vector<void*>>;

class Plan {
public:
    // Reads it from the helper's answer, and loads its kernels.
    Plan(const AclCall& call, Channel& helper);

    uint64_t WorkspaceBytes() const { return workspaceBytes_; }

    void Run(const AclCall& call, const Addresses& addresses, void* workspace, aclrtStream stream) const;
    // Each part of the workspace is an allocation of its own, so a kernel that overruns one is caught.
    void RunInOwnWorkspace(const AclCall& call, const Addresses& addresses, aclrtStream stream) const;

private:
    // As in plan.py.
    enum class Kind : uint8_t { Null, Operand, OperandList, Workspace, Constant };

    struct Argument {
        Kind kind;
        std::string operand;
        uint64_t offset;   // In the workspace, or which member of the operand
        uint64_t bytes;    // Of a part of the workspace
        std::string data;  // A constant, or what comes before a list's pointers
    };

    struct Fill {
        std::string operand;
        uint64_t member;
        uint64_t bytes;
        std::string pattern;
    };

    struct Step {
        std::string module;
        std::string unit;
        std::string name;
        int64_t blocks;
        std::vector<Argument> arguments;
        const Kernel* kernel = nullptr;
    };

    class Allocations;
    using PartFinder = std::function<void*(const Argument&)>;

    static void Load(const AclCall& call, Step& step);
    static void* AddressFor(const Argument& argument, const Addresses& addresses, const PartFinder& findPart,
                            Allocations& constants);
    void RunSteps(const AclCall& call, const Addresses& addresses, const PartFinder& findPart,
                  aclrtStream stream) const;

    uint64_t workspaceBytes_;
    std::vector<Fill> fills_;
    std::vector<Step> steps_;
};

}  // namespace glasscore::operators
