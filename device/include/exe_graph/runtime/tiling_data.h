// The bytes that a tiling function hands to its kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "graph/ge_error_codes.h"

namespace gert {

class TilingData {
public:
    TilingData(void* data, size_t capacity) : data_(data), capacity_(capacity) {}

    void* GetData() { return data_; }
    const void* GetData() const { return data_; }
    size_t GetCapacity() const { return capacity_; }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size) { size_ = size; }

    // The new bytes, or null if they do not fit.
    void* Expand(size_t bytes)
    {
        if (size_ > capacity_ || bytes > capacity_ - size_) return nullptr;
        size_ += bytes;
        return static_cast<uint8_t*>(data_) + size_ - bytes;
    }

    template <typename T>
    ge::graphStatus Append(const T* values, size_t count)
    {
        void* const end = Expand(sizeof(T) * count);
        if (end == nullptr) return ge::GRAPH_FAILED;
        std::memcpy(end, values, sizeof(T) * count);
        return ge::GRAPH_SUCCESS;
    }

    template <typename T>
    ge::graphStatus Append(const T& value)
    {
        return Append(&value, 1);
    }

private:
    void* data_;
    size_t capacity_;
    size_t size_ = 0;
};

template <typename T>
TilingData& operator<<(TilingData& data, const T& value)
{
    data.Append(value);
    return data;
}

}  // namespace gert
