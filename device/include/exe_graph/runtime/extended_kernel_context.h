// What the contexts of inference and tiling share: one call's tensors and attributes.
//
// A plain index counts the tensors that were given, so it skips an absent optional input and counts each member of a
// dynamic one. The Required, Optional and Dynamic forms take the position in the prototype instead.
#pragma once

#include <vector>

#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/tensor.h"
#include "graph/ge_error_codes.h"

namespace gert {

// The tensors that were given for one input or output of the prototype.
class AnchorInstanceInfo {
public:
    AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}

    size_t GetInstanceStart() const { return start_; }
    size_t GetInstanceNum() const { return count_; }

private:
    size_t start_;
    size_t count_;
};

}  // namespace gert

namespace glasscore {
namespace operators {

// A call's inputs, or its outputs. Each look-up gives null for what is not there.
struct Side {
    std::vector<gert::Tensor> tensors;
    std::vector<gert::AnchorInstanceInfo> ports;

    gert::Tensor* At(size_t index) { return index < tensors.size() ? &tensors[index] : nullptr; }
    const gert::AnchorInstanceInfo* Port(size_t port) const { return port < ports.size() ? &ports[port] : nullptr; }
    gert::Tensor* At(size_t port, size_t member)
    {
        const bool given = port < ports.size() && member < ports[port].GetInstanceNum();
        return given ? At(ports[port].GetInstanceStart() + member) : nullptr;
    }
};

struct Node {
    const char* type;
    Side inputs;
    Side outputs;
    gert::RuntimeAttrs attributes;
};

}  // namespace operators
}  // namespace glasscore

namespace gert {

class ComputeNodeInfo {
public:
    explicit ComputeNodeInfo(glasscore::operators::Node& node) : node_(&node) {}

    const char* GetNodeType() const { return node_->type; }
    const char* GetNodeName() const { return node_->type; }
    const RuntimeAttrs* GetAttrs() const { return &node_->attributes; }
    size_t GetInputsNum() const { return Inputs().tensors.size(); }
    size_t GetOutputsNum() const { return Outputs().tensors.size(); }
    size_t GetIrInputsNum() const { return Inputs().ports.size(); }
    size_t GetIrOutputsNum() const { return Outputs().ports.size(); }
    const AnchorInstanceInfo* GetInputInstanceInfo(size_t port) const { return Inputs().Port(port); }
    const AnchorInstanceInfo* GetOutputInstanceInfo(size_t port) const { return Outputs().Port(port); }
    const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return Inputs().At(index); }
    const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return Outputs().At(index); }

protected:
    glasscore::operators::Side& Inputs() const { return node_->inputs; }
    glasscore::operators::Side& Outputs() const { return node_->outputs; }

private:
    glasscore::operators::Node* node_;
};

class ExtendedKernelContext : public ComputeNodeInfo {
public:
    using ComputeNodeInfo::ComputeNodeInfo;

    const ComputeNodeInfo* GetComputeNodeInfo() const { return this; }
    size_t GetComputeNodeInputNum() const { return GetInputsNum(); }
    size_t GetComputeNodeOutputNum() const { return GetOutputsNum(); }
    const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t port) const { return GetInputInstanceInfo(port); }
    const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t port) const { return GetOutputInstanceInfo(port); }

    const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return Inputs().At(index); }
    const CompileTimeTensorDesc* GetRequiredInputDesc(size_t port) const { return Inputs().At(port, 0); }
    const CompileTimeTensorDesc* GetOptionalInputDesc(size_t port) const { return Inputs().At(port, 0); }
    const CompileTimeTensorDesc* GetDynamicInputDesc(size_t port, size_t member) const
    {
        return Inputs().At(port, member);
    }
    const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return Outputs().At(index); }

    const Tensor* GetInputTensor(size_t index) const { return Inputs().At(index); }
    const Tensor* GetRequiredInputTensor(size_t port) const { return Inputs().At(port, 0); }
    const Tensor* GetOptionalInputTensor(size_t port) const { return Inputs().At(port, 0); }
    const Tensor* GetDynamicInputTensor(size_t port, size_t member) const { return Inputs().At(port, member); }
};

}  // namespace gert
