// The values of an operator's attributes, in the order of its prototype.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace gert {

class ContinuousVector {
public:
    ContinuousVector(void* data, size_t size) : data_(data), size_(size) {}

    size_t GetSize() const { return size_; }
    size_t GetCapacity() const { return size_; }
    const void* GetData() const { return data_; }
    void* MutableData() { return data_; }

private:
    void* data_;
    size_t size_;
};

template <typename T>
class TypedContinuousVector : public ContinuousVector {
public:
    using ContinuousVector::ContinuousVector;

    const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
    T* MutableData() { return static_cast<T*>(ContinuousVector::MutableData()); }
};

class ContinuousVectorVector {
public:
    explicit ContinuousVectorVector(std::vector<ContinuousVector> lists) : lists_(std::move(lists)) {}

    size_t GetSize() const { return lists_.size(); }
    const ContinuousVector* Get(size_t index) const { return index < lists_.size() ? &lists_[index] : nullptr; }

private:
    std::vector<ContinuousVector> lists_;
};

class RuntimeAttrs {
public:
    RuntimeAttrs() = default;
    explicit RuntimeAttrs(std::vector<const void*> values) : values_(std::move(values)) {}

    size_t GetAttrNum() const { return values_.size(); }

    // As with the vendor's, nothing checks that T is the attribute's type.
    template <typename T>
    const T* GetAttrPointer(size_t index) const
    {
        return index < values_.size() ? static_cast<const T*>(values_[index]) : nullptr;
    }

    const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
    const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
    const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
    const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
    const TypedContinuousVector<int64_t>* GetListInt(size_t index) const { return GetList<int64_t>(index); }
    const TypedContinuousVector<float>* GetListFloat(size_t index) const { return GetList<float>(index); }
    const TypedContinuousVector<bool>* GetListBool(size_t index) const { return GetList<bool>(index); }
    const ContinuousVectorVector* GetListListInt(size_t index) const
    {
        return GetAttrPointer<ContinuousVectorVector>(index);
    }

private:
    template <typename T>
    const TypedContinuousVector<T>* GetList(size_t index) const
    {
        return GetAttrPointer<TypedContinuousVector<T>>(index);
    }

    std::vector<const void*> values_;
};

}  // namespace gert
