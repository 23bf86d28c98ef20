// The scalar unit's caches, and the accesses that go around them.
#pragma once

#include "glasscore/abi/scalar.h"
#include "glasscore/abi/transfer.h"
#include "glasscore/api/tensor.h"

enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T = void>
void dcci(const volatile void* address, uint64_t entire, uint64_t target = CACHELINE_ALL, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCacheCleanAndInvalid", T);
    glasscore::rt::FlushDataCache(address, entire, target, site);
}

namespace AscendC {

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine entireType>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst, GLASSCORE_SITE)
{
    dcci<T>(dst.Ref().address, static_cast<uint64_t>(entireType), CACHELINE_ALL, site);
}

template <typename T, CacheLine entireType, DcciDst dcciDst>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCacheCleanAndInvalid.dcciDst", T);
    dcci<T>(dst.Ref().address, static_cast<uint64_t>(entireType), static_cast<uint64_t>(dcciDst), site);
}

// UB is not cached, so only a flush of the whole cache can matter.
template <typename T, CacheLine entireType, DcciDst dcciDst>
void DataCacheCleanAndInvalid(const LocalTensor<T>& /*dst*/, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DataCacheCleanAndInvalid.dcciDst", T);
    dcci<T>(nullptr, static_cast<uint64_t>(entireType), static_cast<uint64_t>(dcciDst), site);
}

// A hint that the chip may ignore.
template <typename T>
void DataCachePreload(const GlobalTensor<uint64_t>& /*src*/, T /*cacheOffset*/)
{
    GLASSCORE_ON_CHIP("DataCachePreload", T);
}

template <typename T = void>
void ICachePreLoad(int64_t preFetchLen, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ICachePreLoad", T);
    glasscore::rt::PreloadInstructions(preFetchLen, site);
}

// A preload ends at once here.
template <typename T = void>
int64_t GetICachePreloadStatus()
{
    GLASSCORE_ON_CHIP("GetICachePreloadStatus", T);
    return 0;
}

template <typename T>
T ReadGmByPassDCache(const T* addr, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReadGmByPassDCache", T);
    const uint64_t bits = glasscore::rt::ReadUncached(glasscore::GlobalAt(addr, glasscore::kTypeOf<T>), site);
    return glasscore::ValueOfBits<std::remove_cv_t<T>>(bits);
}

template <typename T>
void WriteGmByPassDCache(T* addr, T value, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("ReadGmByPassDCache", T);
    glasscore::rt::WriteUncached(glasscore::GlobalAt(addr, glasscore::kTypeOf<T>), glasscore::BitsOfValue(value), site);
}

}  // namespace AscendC

template <typename T = void>
void icache_preload(int64_t length, GLASSCORE_SITE)
{
    AscendC::ICachePreLoad<T>(length, site);
}
