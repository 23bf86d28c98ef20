// TPipe, TBufPool and the other ways to set local memory aside.
#pragma once

#include "glasscore/api/queue.h"
#include "glasscore/api/sync.h"
#include "glasscore/api/traits.h"

namespace glasscore {

struct DataCopyParams;

// What TPipe and TBufPool share.
class PoolOwner {
public:
    template <class T>
    bool InitBuffer(T& que, Narrow<uint8_t> num, uint32_t len, GLASSCORE_SITE)
    {
        static_assert(!T::kType.plain, "a TBuf has one buffer: call InitBuffer(buf, bytes)");
        rt::InitBuffers(pool_, que.QueueRef(), T::kType, num, len, site);
        return true;
    }
    template <Position pos>
    bool InitBuffer(AscendC::TBuf<pos>& buf, uint32_t len, GLASSCORE_SITE)
    {
        rt::InitBuffers(pool_, buf.QueueRef(), buf.kType, 1, len, site);
        return true;
    }

    template <class T>
    bool InitBufPool(T& bufPool, uint32_t len, GLASSCORE_SITE)
    {
        GLASSCORE_ON_CHIP("TBufPool", T);
        rt::CarvePool(pool_, bufPool.PoolRef(), len, nullptr, site);
        return true;
    }
    template <class T, class U>
    bool InitBufPool(T& bufPool, uint32_t len, U& shareBuf, GLASSCORE_SITE)
    {
        GLASSCORE_ON_CHIP("TBufPool", T);
        rt::CarvePool(pool_, bufPool.PoolRef(), len, &shareBuf.PoolRef(), site);
        return true;
    }

    void Reset(GLASSCORE_SITE) { rt::ResetPool(pool_, site); }

    Pool& PoolRef() { return pool_; }

protected:
    PoolOwner(Position position, uint32_t maxBuffers) : pool_{position, maxBuffers} {}

    Pool pool_;
};

// Takes the user's line for a function whose last parameter is a pack.
struct QueueAtSite {
    template <class T>
    QueueAtSite(T& que, GLASSCORE_SITE) : queue(que.QueueRef()), type(T::kType), at(site)
    {
    }

    Queue& queue;
    QueueType type;
    Site at;
};

}  // namespace glasscore

namespace AscendC {

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

class TPipe : public glasscore::PoolOwner {
public:
    TPipe(GLASSCORE_SITE) : PoolOwner(TPosition::MAX, kMaxBuffers) { Init(site); }
    TPipe(const TPipe&) = default;
    TPipe& operator=(const TPipe&) = default;
    ~TPipe() { Destroy(pool_.site); }

    void Init(GLASSCORE_SITE) { glasscore::rt::OpenPipe(pool_, site); }
    void Destroy(GLASSCORE_SITE) { glasscore::rt::ClosePipe(pool_, true, site); }
    void DestroyWithoutPipeAll(GLASSCORE_SITE) { glasscore::rt::ClosePipe(pool_, false, site); }

    using PoolOwner::InitBuffer;
    template <class U, class V, class... Addrs>
    bool InitBuffer(glasscore::QueueAtSite que, const Std::tuple<U, V>& addr0, const Addrs&... addrs)
    {
        glasscore::rt::StartQueue(que.queue, que.type, que.at);
        Place(que, addr0);
        (Place(que, addrs), ...);
        return true;
    }

    template <HardEvent evt>
    TEventID AllocEventID(GLASSCORE_SITE)
    {
        return FindEventId(evt, true, site);
    }
    template <HardEvent evt>
    void ReleaseEventID(int32_t id, GLASSCORE_SITE)
    {
        glasscore::rt::ReleaseEventId(glasscore::SourceOf(evt), glasscore::DestinationOf(evt), id, site);
    }
    template <HardEvent evt>
    TEventID FetchEventID(GLASSCORE_SITE)
    {
        return FindEventId(evt, false, site);
    }
    TEventID FetchEventID(HardEvent evt, GLASSCORE_SITE) { return FindEventId(evt, false, site); }

#ifdef ASCENDC_CPU_DEBUG
    uint8_t* GetBaseAddr(int8_t logicPos)
    {
        return static_cast<uint8_t*>(glasscore::rt::LocalPointer(static_cast<TPosition>(logicPos), 0));
    }
#endif

    template <typename T>
    void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t bufferSize, GLASSCORE_SITE)
    {
        GLASSCORE_ON_CHIP("InitSpmBuffer", T);
        glasscore::rt::InitSpill(pool_, workspace.Ref(), bufferSize, site);
    }
    template <typename T = void>
    void InitSpmBuffer(int32_t bufferSize, GLASSCORE_SITE)
    {
        GLASSCORE_ON_CHIP("InitSpmBuffer.L1", T);
        glasscore::rt::InitSpill(pool_, {}, bufferSize, site);
    }
    template <typename T>
    void WriteSpmBuffer(const LocalTensor<T>& writeBuffer, int32_t writeSize, int32_t writeOffset = 0, GLASSCORE_SITE)
    {
        glasscore::rt::CopySpill(true, writeBuffer.Ref(), OneBurst<T>(writeSize, writeOffset), site);
    }
    template <typename T>
    void ReadSpmBuffer(const LocalTensor<T>& readBuffer, int32_t readSize, int32_t readOffset = 0, GLASSCORE_SITE)
    {
        glasscore::rt::CopySpill(false, readBuffer.Ref(), OneBurst<T>(readSize, readOffset), site);
    }
    template <typename T, typename Params = glasscore::DataCopyParams, typename = decltype(Params::blockLen)>
    void WriteSpmBuffer(const LocalTensor<T>& writeBuffer, const Params& copyParams, int32_t writeOffset = 0,
                        GLASSCORE_SITE)
    {
        glasscore::rt::CopySpill(true, writeBuffer.Ref(), Bursts(copyParams, writeOffset), site);
    }
    template <typename T, typename Params = glasscore::DataCopyParams, typename = decltype(Params::blockLen)>
    void ReadSpmBuffer(const LocalTensor<T>& readBuffer, const Params& copyParams, int32_t readOffset = 0,
                       GLASSCORE_SITE)
    {
        glasscore::rt::CopySpill(false, readBuffer.Ref(), Bursts(copyParams, readOffset), site);
    }

private:
    static constexpr uint32_t kMaxBuffers = 64;

    static TEventID FindEventId(HardEvent event, bool reserve, glasscore::Site site)
    {
        return static_cast<TEventID>(
            glasscore::rt::FindEventId(glasscore::SourceOf(event), glasscore::DestinationOf(event), reserve, site));
    }
    template <class Extent>
    void Place(const glasscore::QueueAtSite& que, const Extent& extent)
    {
        glasscore::rt::PlaceBuffer(pool_, que.queue, Std::get<0>(extent), Std::get<1>(extent), que.at);
    }
    template <typename T>
    static glasscore::rt::SpillCopy OneBurst(int64_t count, int32_t offset)
    {
        return {1, count * glasscore::kBitsOf<PrimT<T>> / 8, 0, 0, offset};
    }
    template <typename Params>
    static glasscore::rt::SpillCopy Bursts(const Params& params, int32_t offset)
    {
        return {params.blockCount, 32 * params.blockLen, 32 * params.srcStride, 32 * params.dstStride, offset};
    }
};

template <TPosition pos, uint32_t bufIDSize = 4>
class TBufPool : public glasscore::PoolOwner {
public:
    TBufPool() : PoolOwner(pos, bufIDSize) {}
};

template <typename T, TPosition pos>
bool PopStackBuffer(LocalTensor<T>& popLocal, GLASSCORE_SITE)
{
    popLocal = LocalTensor<T>(glasscore::rt::StackBuffer(pos, site));
    return true;
}

template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
    static_assert(hard != Hardware::GM && hard != Hardware::MAX, "LocalMemAllocator needs an on-chip memory");
    static constexpr TPosition kPositions[8] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                                TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
    static constexpr TPosition kPosition = kPositions[static_cast<uint8_t>(hard)];

public:
    uint32_t GetCurAddr() const { return next_; }

    template <TPosition pos, class DataType>
    LocalTensor<DataType> Alloc(uint32_t tileSize, GLASSCORE_SITE)
    {
        GLASSCORE_ON_CHIP("LocalMemAllocator", DataType);
        const LocalTensor<DataType> tensor(pos, next_, tileSize, site);
        next_ += (tensor.GetLength() + 31) / 32 * 32;
        return tensor;
    }
    template <class DataType>
    LocalTensor<DataType> Alloc(uint32_t tileSize, GLASSCORE_SITE)
    {
        return Alloc<kPosition, DataType>(tileSize, site);
    }
    template <TPosition pos, class DataType, uint32_t tileSize>
    LocalTensor<DataType> Alloc(GLASSCORE_SITE)
    {
        return Alloc<pos, DataType>(tileSize, site);
    }
    template <class DataType, uint32_t tileSize>
    LocalTensor<DataType> Alloc(GLASSCORE_SITE)
    {
        return Alloc<kPosition, DataType>(tileSize, site);
    }
    template <class Trait>
    LocalTensor<Trait> Alloc(GLASSCORE_SITE)
    {
        return Alloc<Trait::tPos, Trait>(glasscore::ElementOf<Trait>::Count(), site);
    }

private:
    uint32_t next_ = 0;
};

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr(GLASSCORE_SITE)
{
    // A TPipe begins with its Pool.
    return reinterpret_cast<AscendC::TPipe*>(glasscore::rt::CurrentPipe(site));
}

namespace AscendC {
using ::GetTPipePtr;
}

// The members of a pool whose InitBuffer the user writes.
#define EXTERN_IMPL_BUFPOOL(EXT_BUFPOOL, POSITION, BUFID_SIZE)                                                   \
public:                                                                                                          \
    static constexpr ::AscendC::TPosition poolPos = POSITION;                                                    \
    __aicore__ void Init() { glasscorePool_.buffers = 0; }                                                       \
    __aicore__ void Reset(GLASSCORE_SITE) { ::glasscore::rt::ResetPool(glasscorePool_, site); }                  \
    __aicore__ ::AscendC::TBufHandle GetBufHandle(uint8_t offset) { return glasscoreHandles_ + offset; }         \
    __aicore__ void SetCurAddr(uint32_t curAddr, GLASSCORE_SITE)                                                 \
    {                                                                                                            \
        ::glasscore::rt::PoolCursor(glasscorePool_, site) = curAddr;                                             \
    }                                                                                                            \
    __aicore__ uint32_t GetCurAddr(GLASSCORE_SITE) { return ::glasscore::rt::PoolCursor(glasscorePool_, site); } \
    __aicore__ void SetCurBufSize(uint8_t curBufSize) { glasscorePool_.buffers = curBufSize; }                   \
    __aicore__ uint8_t GetCurBufSize() const { return static_cast<uint8_t>(glasscorePool_.buffers); }            \
    __aicore__ ::glasscore::Pool& PoolRef() { return glasscorePool_; }                                           \
                                                                                                                 \
private:                                                                                                         \
    uint8_t glasscoreHandles_[BUFID_SIZE] = {};                                                                  \
    ::glasscore::Pool glasscorePool_ = {POSITION, BUFID_SIZE};
