// Shapes, as inference and tiling functions see them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace gert {

class Shape {
public:
    enum : size_t { kMaxDimNum = 25 };
    enum : int64_t { kInvalidDimValue = INT64_MIN };

    Shape() = default;
    Shape(const std::initializer_list<int64_t>& dims)
    {
        for (const int64_t dim : dims) AppendDim(dim);
    }

    size_t GetDimNum() const { return rank_; }
    void SetDimNum(size_t rank) { rank_ = rank; }
    bool IsScalar() const { return rank_ == 0; }
    void SetScalar() { rank_ = 0; }

    int64_t GetDim(size_t index) const { return index < kMaxDimNum ? dims_[index] : int64_t{kInvalidDimValue}; }
    const int64_t& operator[](size_t index) const { return dims_[index]; }
    int64_t& operator[](size_t index) { return dims_[index]; }

    // The shape grows to hold the dimension.
    void SetDim(size_t index, int64_t value)
    {
        if (index >= kMaxDimNum) return;
        dims_[index] = value;
        if (rank_ <= index) rank_ = index + 1;
    }

    Shape& AppendDim(int64_t value)
    {
        SetDim(rank_, value);
        return *this;
    }

    // 1 for a scalar.
    int64_t GetShapeSize() const
    {
        int64_t size = 1;
        for (size_t i = 0; i < rank_; i++) {
            if (__builtin_mul_overflow(size, GetDim(i), &size)) return kInvalidDimValue;
        }
        return size;
    }

    bool operator==(const Shape& other) const
    {
        size_t same = 0;
        while (same < rank_ && GetDim(same) == other.GetDim(same)) same++;
        return same == rank_ && same == other.rank_;
    }
    bool operator!=(const Shape& other) const { return !(*this == other); }

private:
    size_t rank_ = 0;
    int64_t dims_[kMaxDimNum] = {};
};

// A tensor's shape as the model names it, and as it lies in memory.
class StorageShape {
public:
    StorageShape() = default;
    StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
        : origin_(origin), storage_(storage)
    {
    }

    const Shape& GetOriginShape() const { return origin_; }
    const Shape& GetShape() const { return origin_; }
    const Shape& GetStorageShape() const { return storage_; }
    Shape& MutableOriginShape() { return origin_; }
    Shape& MutableShape() { return origin_; }
    Shape& MutableStorageShape() { return storage_; }

    bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
    bool operator!=(const StorageShape& other) const { return !(*this == other); }

private:
    Shape origin_;
    Shape storage_;
};

}  // namespace gert
