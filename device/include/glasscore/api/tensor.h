// LocalTensor and GlobalTensor.
#pragma once

#include "glasscore/abi/core.h"
#include "glasscore/abi/kernel.h"
#include "glasscore/abi/tensor.h"
#include "glasscore/api/half.h"

namespace glasscore {

// Specialised for TensorTrait.
template <typename T>
struct ElementOf {
    using Type = T;
};

template <typename T>
inline constexpr uint32_t kBitsOf = kTypeOf<T> == DType::Int4 ? 4 : 8 * sizeof(T);

template <typename T>
constexpr uint64_t BytesOfCount(uint64_t count)
{
    return kBitsOf<T> == 4 ? count / 2 : count * sizeof(T);
}

template <typename T>
constexpr uint64_t CountOfBytes(uint64_t bytes)
{
    return kBitsOf<T> == 4 ? bytes * 2 : bytes / sizeof(T);
}

// The runtime has seen these accesses already, so the pointer hooks must not.
template <typename T>
__attribute__((no_sanitize("thread"))) inline T LoadElement(const void* at, uint64_t index)
{
    if constexpr (kBitsOf<T> == 4) {
        return int4b_t(*static_cast<const uint8_t*>(at) >> (index % 2 * 4));
    } else {
        return *static_cast<const T*>(at);
    }
}

template <typename T>
__attribute__((no_sanitize("thread"))) inline void StoreElement(void* at, uint64_t index, T value)
{
    if constexpr (kBitsOf<T> == 4) {
        uint8_t& pair = *static_cast<uint8_t*>(at);
        pair = static_cast<uint8_t>(index % 2 == 0 ? (pair & 0xF0) | value.storage : (pair & 0xF) | value.storage << 4);
    } else {
        *static_cast<T*>(at) = value;
    }
}

}  // namespace glasscore

namespace AscendC {

using TPosition = glasscore::Position;
using QuePosition = glasscore::Position;
using glasscore::DataFormat;
using glasscore::ShapeInfo;
using TTagType = int32_t;
using TBufHandle = uint8_t*;

template <typename T>
using PrimT = typename glasscore::ElementOf<T>::Type;

enum class CacheMode : uint8_t { CACHE_MODE_DISABLE = 0, CACHE_MODE_NORMAL = 1, CACHE_MODE_PERSISTENT = 4 };
enum CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

struct TBuffAddr {
    uint32_t dataLen = 0;
    uint32_t bufferAddr = 0;
    TBufHandle bufferHandle = nullptr;
    uint8_t logicPos = 0;
};

constexpr int GetShapeSize(const ShapeInfo& shapeInfo)
{
    uint32_t size = 1;
    for (uint8_t i = 0; i < shapeInfo.shapeDim && i < ShapeInfo::kMaxRank; i++) size *= shapeInfo.shape[i];
    return static_cast<int>(size);
}

template <typename T>
class LocalTensor {
public:
    using PrimType = PrimT<T>;

    LocalTensor() { ref_.type = glasscore::kTypeOf<PrimType>; }
    // The same bytes as `ref`, taken as T.
    explicit LocalTensor(glasscore::Local ref) : ref_(ref) { ref_.type = glasscore::kTypeOf<PrimType>; }
    LocalTensor(TPosition pos, uint32_t addr, uint32_t tileSize, GLASSCORE_SITE)
        : LocalTensor(glasscore::rt::StaticTensor(pos, addr, glasscore::BytesOfCount<PrimType>(tileSize), site))
    {
    }
    template <typename Trait = T, typename = typename Trait::LiteType>
    explicit LocalTensor(uint32_t addr, GLASSCORE_SITE)
        : LocalTensor(Trait::tPos, addr, glasscore::ElementOf<Trait>::Count(), site)
    {
    }
    explicit LocalTensor(const TBuffAddr& address, GLASSCORE_SITE) { SetAddr(address, site); }

    template <class E, class = typename E::IsVectorExpression>
    LocalTensor& operator=(const E& expression)
    {
        expression.AssignTo(*this);
        return *this;
    }

    glasscore::Local Ref() const { return ref_; }

    LocalTensor operator[](uint32_t offset) const
    {
        const auto skipped = static_cast<uint32_t>(glasscore::BytesOfCount<PrimType>(offset));
        LocalTensor rest = *this;
        rest.ref_.address += skipped;
        rest.ref_.bytes = skipped < ref_.bytes ? ref_.bytes - skipped : 0;
        return rest;
    }

    template <typename CAST_T>
    LocalTensor<CAST_T> ReinterpretCast() const
    {
        return LocalTensor<CAST_T>(ref_);
    }

    PrimType GetValue(uint32_t index, GLASSCORE_SITE) const
    {
        const uint64_t offset = glasscore::BytesOfCount<PrimType>(index);
        return glasscore::LoadElement<PrimType>(glasscore::rt::ReadLocal(ref_, offset, sizeof(PrimType), site), index);
    }

    template <typename S>
    void SetValue(uint32_t index, S value, GLASSCORE_SITE) const
    {
        const auto element = static_cast<PrimType>(value);
        const uint64_t offset = glasscore::BytesOfCount<PrimType>(index);
        glasscore::StoreElement(glasscore::rt::WriteLocal(ref_, offset, sizeof(PrimType), site), index, element);
    }

    PrimType& operator()(uint32_t offset, GLASSCORE_SITE) const
    {
        const uint64_t skipped = glasscore::BytesOfCount<PrimType>(offset);
        return *static_cast<PrimType*>(glasscore::rt::ReferToLocal(ref_, skipped, sizeof(PrimType), site));
    }

#ifdef ASCENDC_CPU_DEBUG
    PrimType* GetPhyAddr(uint32_t offset = 0) const
    {
        return static_cast<PrimType*>(glasscore::rt::LocalPointer(ref_.position, (*this)[offset].ref_.address));
    }
    void Print(GLASSCORE_SITE) const { Print(GetSize(), site); }
    void Print(uint32_t len, GLASSCORE_SITE) const { glasscore::rt::PrintTensor(ref_, len, site); }
    int32_t ToFile(const char* fileName, GLASSCORE_SITE) const
    {
        return glasscore::rt::SaveTensor(ref_, fileName, site);
    }
    template <typename String>
    auto ToFile(const String& fileName, GLASSCORE_SITE) const -> decltype(fileName.c_str(), int32_t{})
    {
        return ToFile(fileName.c_str(), site);
    }
#else
    uint64_t GetPhyAddr(uint32_t offset = 0) const { return (*this)[offset].ref_.address; }
#endif

    int32_t GetPosition() const { return static_cast<int32_t>(ref_.position); }
    uint32_t GetSize() const { return static_cast<uint32_t>(glasscore::CountOfBytes<PrimType>(ref_.bytes)); }
    uint32_t GetLength() const { return ref_.bytes; }
    void SetSize(uint32_t size) { ref_.bytes = static_cast<uint32_t>(glasscore::BytesOfCount<PrimType>(size)); }
    void SetBufferLen(uint32_t dataLen) { ref_.bytes = dataLen; }

    void SetAddr(const TBuffAddr& address, GLASSCORE_SITE)
    {
        const auto position = static_cast<TPosition>(address.logicPos);
        *this = LocalTensor(glasscore::rt::StaticTensor(position, address.bufferAddr, address.dataLen, site));
    }
    template <typename S>
    void SetAddrWithOffset(const LocalTensor<S>& src, uint32_t offset)
    {
        *this = LocalTensor(src[offset].Ref());
    }

    void SetUserTag(TTagType tag, GLASSCORE_SITE) const { glasscore::rt::SetUserTag(ref_, tag, site); }
    TTagType GetUserTag(GLASSCORE_SITE) const { return glasscore::rt::UserTag(ref_, site); }
    void SetShapeInfo(const ShapeInfo& shape, GLASSCORE_SITE) { ref_.shape = glasscore::rt::KeepShape(shape, site); }
    ShapeInfo GetShapeInfo(GLASSCORE_SITE) const { return glasscore::rt::KeptShape(ref_.shape, site); }

private:
    glasscore::Local ref_;
};

template <typename T>
class GlobalTensor {
public:
    using PrimType = PrimT<T>;

    GlobalTensor() = default;
    // The same bytes as `ref`, taken as T.
    explicit GlobalTensor(const glasscore::Global& ref, uint64_t size = 0)
        : address_(reinterpret_cast<PrimType*>(ref.address)), base_(ref.base), size_(size), hint_(ref.hint)
    {
    }

    glasscore::Global Ref() const { return {At(0), base_, glasscore::kTypeOf<PrimType>, hint_}; }

    void SetGlobalBuffer(PrimType* buffer, uint64_t bufferSize)
    {
        address_ = buffer;
        base_ = At(0);
        size_ = bufferSize;
        unsized_ = false;
    }

    void SetGlobalBuffer(PrimType* buffer)
    {
        SetGlobalBuffer(buffer, 0);
        unsized_ = true;
    }

    GlobalTensor operator[](uint64_t offset) const
    {
        GlobalTensor rest = *this;
        rest.address_ = GetPhyAddr(offset);
        rest.size_ = offset < size_ ? size_ - offset : 0;
        return rest;
    }

    template <typename CAST_T>
    GlobalTensor<CAST_T> ReinterpretCast() const
    {
        const uint64_t bytes = glasscore::BytesOfCount<PrimType>(size_);
        return GlobalTensor<CAST_T>(Ref(), glasscore::CountOfBytes<PrimT<CAST_T>>(bytes));
    }

    PrimType GetValue(uint64_t offset, GLASSCORE_SITE) const
    {
        const void* at = glasscore::rt::ReadGlobal(base_, At(offset), sizeof(PrimType), site);
        return glasscore::LoadElement<PrimType>(at, offset);
    }

    void SetValue(uint64_t offset, PrimType value, GLASSCORE_SITE) const
    {
        void* at = glasscore::rt::WriteGlobal(base_, At(offset), sizeof(PrimType), site);
        glasscore::StoreElement(at, offset, value);
    }

    PrimType& operator()(uint64_t offset, GLASSCORE_SITE) const
    {
        return *static_cast<PrimType*>(glasscore::rt::ReferToGlobal(base_, At(offset), sizeof(PrimType), site));
    }

    const PrimType* GetPhyAddr() const { return GetPhyAddr(0); }
    PrimType* GetPhyAddr(uint64_t offset) const { return reinterpret_cast<PrimType*>(At(offset)); }

    uint64_t GetSize(GLASSCORE_SITE) const
    {
        if (unsized_) glasscore::rt::ReportMissingSize(site);
        return size_;
    }

    void SetShapeInfo(const ShapeInfo& shape, GLASSCORE_SITE) { shape_ = glasscore::rt::KeepShape(shape, site); }
    ShapeInfo GetShapeInfo(GLASSCORE_SITE) const { return glasscore::rt::KeptShape(shape_, site); }

    template <CacheRwMode rwMode = CacheRwMode::RW>
    void SetL2CacheHint(CacheMode mode)
    {
        GLASSCORE_ON_CHIP("SetL2CacheHint", T);
        using glasscore::L2Hint;
        hint_ = mode == CacheMode::CACHE_MODE_DISABLE      ? L2Hint::Bypass
                : mode == CacheMode::CACHE_MODE_PERSISTENT ? L2Hint::Persist
                                                           : L2Hint::Normal;
    }

    PrimType* address_ = nullptr;  // Public, because kernels read it

private:
    // In integers, since a faulty offset may leave the allocation.
    uint8_t* At(uint64_t offset) const
    {
        const uint64_t address = reinterpret_cast<uint64_t>(address_) + glasscore::BytesOfCount<PrimType>(offset);
        return reinterpret_cast<uint8_t*>(address);  // NOLINT(*-no-int-to-ptr)
    }

    uint8_t* base_ = nullptr;
    uint64_t size_ = 0;
    uint16_t shape_ = 0;
    bool unsized_ = false;
    glasscore::L2Hint hint_ = glasscore::L2Hint::Normal;
};

}  // namespace AscendC
