// One call of an operator by its type. glasscore/models/aclop_service.py chooses the kernels.
#pragma once

#include "host/acl_types.h"
#include "operators/plan.h"

namespace glasscore::operators {

// Empty for a call that has descriptions only.
using Buffers = std::vector<const aclDataBuffer*>;

template <typename T>
std::vector<const T*> ListOf(const AclCall& call, int count, const T* const* items)
{
    call.Require(count == 0 || (count > 0 && items != nullptr), "a count is negative, or its array is null");
    return {items, items + count};
}

class SingleOperator {
public:
    enum class Source : uint8_t { LoadedModels, Compiler };

    // Copies the descriptions and attributes.
    SingleOperator(const AclCall& call, const char* type, const std::vector<const aclTensorDesc*>& inputs,
                   const std::vector<const aclTensorDesc*>& outputs, const aclopAttr* attributes);

    // Refuses the call unless the operator can run. What is compiled counts as a loaded model from then on.
    void Prepare(const AclCall& call, Source source) const;

    // These give the outputs their real shapes.
    void Infer(const AclCall& call, const Buffers& inputs);
    void Run(const AclCall& call, Source source, const Buffers& inputs, const Buffers& outputs, aclrtStream stream);

    void CopyOutputsTo(aclTensorDesc* const* descriptions) const;

private:
    struct Choice;
    using Values = std::map<size_t, std::string>;  // The data of some inputs, by their places

    Values ValuesOnHost(const AclCall& call, const Buffers& inputs) const;
    std::string Request(const char* action, Source source, const Values& values) const;
    std::shared_ptr<const Choice> Choose(const AclCall& call, Source source, const Values& values) const;

    std::string type_;
    std::vector<aclTensorDesc> inputs_;
    std::vector<aclTensorDesc> outputs_;
    std::string attributes_;  // As JSON
};

}  // namespace glasscore::operators
