// What the inference functions are given.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    const Shape* GetInputShape(size_t index) const { return ShapeOf(Inputs().At(index)); }
    const Shape* GetRequiredInputShape(size_t port) const { return GetDynamicInputShape(port, 0); }
    const Shape* GetOptionalInputShape(size_t port) const { return GetDynamicInputShape(port, 0); }
    const Shape* GetDynamicInputShape(size_t port, size_t member) const { return ShapeOf(Inputs().At(port, member)); }
    Shape* GetOutputShape(size_t index) { return ShapeOf(Outputs().At(index)); }

private:
    static Shape* ShapeOf(Tensor* tensor) { return tensor != nullptr ? &tensor->MutableOriginShape() : nullptr; }
};

class InferDataTypeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    ge::DataType GetInputDataType(size_t index) const { return TypeOf(Inputs().At(index)); }
    ge::DataType GetRequiredInputDataType(size_t port) const { return GetDynamicInputDataType(port, 0); }
    ge::DataType GetOptionalInputDataType(size_t port) const { return GetDynamicInputDataType(port, 0); }
    ge::DataType GetDynamicInputDataType(size_t port, size_t member) const { return TypeOf(Inputs().At(port, member)); }
    ge::DataType GetOutputDataType(size_t index) const { return TypeOf(Outputs().At(index)); }

    ge::graphStatus SetOutputDataType(size_t index, ge::DataType type)
    {
        Tensor* const output = Outputs().At(index);
        if (output == nullptr) return ge::GRAPH_FAILED;
        output->SetDataType(type);
        return ge::GRAPH_SUCCESS;
    }

private:
    static ge::DataType TypeOf(const Tensor* tensor)
    {
        return tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED;
    }
};

template <typename T>
class Range {
public:
    Range() = default;
    Range(T* min, T* max) : min_(min), max_(max) {}

    T* GetMin() const { return min_; }
    T* GetMax() const { return max_; }
    void SetMin(T* min) { min_ = min; }
    void SetMax(T* max) { max_ = max; }

private:
    T* min_ = nullptr;
    T* max_ = nullptr;
};

// Every shape is known when an operator runs here, so a function that infers ranges compiles but is never called.
class InferShapeRangeContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    const Range<Shape>* GetInputShapeRange(size_t /*index*/) const { return nullptr; }
    const Range<Shape>* GetRequiredInputShapeRange(size_t /*port*/) const { return nullptr; }
    const Range<Shape>* GetOptionalInputShapeRange(size_t /*port*/) const { return nullptr; }
    const Range<Shape>* GetDynamicInputShapeRange(size_t /*port*/, size_t /*member*/) const { return nullptr; }
    Range<Shape>* GetOutputShapeRange(size_t /*index*/) { return nullptr; }
};

}  // namespace gert
