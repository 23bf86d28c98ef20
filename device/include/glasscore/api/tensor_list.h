// The list of tensors that an operator with a variable number of inputs receives.
#pragma once

#include "glasscore/api/tensor.h"

namespace AscendC {

template <class T>
class TensorDesc {
public:
    void SetShapeAddr(uint64_t* shapePtr) { shape_ = shapePtr; }
    uint64_t GetDim() const { return rank_; }
    uint64_t GetIndex() const { return index_; }
    uint64_t GetShape(uint32_t offset) const { return shape_[offset]; }
    T* GetDataPtr() const { return data_; }
    GlobalTensor<T> GetDataObj() const
    {
        uint64_t size = 1;
        for (uint64_t i = 0; i < rank_; i++) size *= shape_[i];
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(data_, size);
        return tensor;
    }

private:
    friend class ListTensorDesc;

    uint64_t rank_ = 0;
    uint64_t index_ = 0;
    uint64_t* shape_ = nullptr;
    T* data_ = nullptr;
};

// In 64-bit words: the byte offset of the pointers; for each tensor its rank and index, then its shape; the pointers.
class ListTensorDesc {
public:
    ListTensorDesc() = default;
    ListTensorDesc(void* data, uint32_t length = ~0U, uint32_t shapeSize = ~0U) { Init(data, length, shapeSize); }

    void Init(void* data, uint32_t /*length*/ = ~0U, uint32_t /*shapeSize*/ = ~0U)
    {
        words_.SetGlobalBuffer(static_cast<uint64_t*>(data));
    }

    uint32_t GetSize(GLASSCORE_SITE) const
    {
        const uint32_t descriptionWords = 1 + Rank(site);
        return static_cast<uint32_t>((FirstPointer(site) - 1) / descriptionWords);
    }

    template <class T>
    T* GetDataPtr(uint32_t index, GLASSCORE_SITE) const
    {
        GLASSCORE_ON_CHIP("ListTensorDesc", T);
        return reinterpret_cast<T*>(words_.GetValue(FirstPointer(site) + index, site));  // NOLINT(*-no-int-to-ptr)
    }

    template <class T>
    void GetDesc(TensorDesc<T>& desc, uint32_t index, GLASSCORE_SITE) const
    {
        desc.rank_ = Rank(site);
        desc.index_ = index;
        const uint64_t shapeWord = 2 + index * (1 + desc.rank_);
        for (uint64_t i = 0; i < desc.rank_; i++) desc.shape_[i] = words_.GetValue(shapeWord + i, site);
        desc.data_ = GetDataPtr<T>(index, site);
    }

private:
    static constexpr uint32_t kMaxRank = 25;

    uint64_t FirstPointer(glasscore::Site site) const { return words_.GetValue(0, site) / sizeof(uint64_t); }
    uint32_t Rank(glasscore::Site site) const
    {
        const auto rank = static_cast<uint32_t>(words_.GetValue(1, site));
        if (rank == 0) glasscore::rt::Unsupported("the size or shapes of a tensor list that holds no shapes", site);
        // Junk here would overrun the caller's shape, in the host's memory.
        if (rank > kMaxRank) glasscore::rt::Unsupported("a tensor list with more than 25 dimensions", site);
        return rank;
    }

    GlobalTensor<uint64_t> words_;
};

}  // namespace AscendC
