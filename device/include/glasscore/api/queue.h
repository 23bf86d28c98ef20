// TQue, TQueBind and TBuf.
#pragma once

#include "glasscore/abi/resources.h"
#include "glasscore/api/tensor.h"

namespace glasscore {

// The two ends of the data path that TQue<position> stands for.
constexpr Position SourceOfQueue(Position position)
{
    switch (position) {
        case Position::A2: return Position::A1;
        case Position::B2: return Position::B1;
        case Position::C2:
        case Position::C2PIPE2GM: return Position::C1;
        case Position::VECOUT:
        case Position::VECCALC:
        case Position::CO1:
        case Position::CO2: return position;
        default: return Position::GM;
    }
}

constexpr Position DestinationOfQueue(Position position)
{
    if (position == Position::VECOUT || position == Position::CO2) return Position::GM;
    return position == Position::CO1 ? Position::CO2 : position;
}

// What a pool needs of a TQue or a TBuf.
template <Position source, Position destination, int32_t depth, bool plain>
class BufferOwner {
public:
    static constexpr QueueType kType = {source, destination, depth, plain};

    void InitStartBufHandle(AscendC::TBufHandle /*start*/, uint8_t /*num*/, uint32_t /*len*/, GLASSCORE_SITE)
    {
        rt::StartQueue(queue_, kType, site);
    }
    template <typename CustomPool>
    void InitBufHandle(CustomPool* bufPool, uint32_t /*index*/, AscendC::TBufHandle /*handle*/, uint32_t curPoolAddr,
                       uint32_t len, GLASSCORE_SITE)
    {
        rt::PlaceBuffer(bufPool->PoolRef(), queue_, curPoolAddr, len, site);
    }

    Queue& QueueRef() { return queue_; }

protected:
    Queue queue_;
};

}  // namespace glasscore

namespace AscendC {

struct TQueConfig {
    bool nd2nz = false;
    bool nz2nd = false;
    bool scmBlockGroup = false;
    uint32_t bufferLen = 0;
    uint32_t bufferNumber = 0;
    uint32_t consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false;
    bool enableLoopQueue = false;
};

constexpr TQueConfig GetTQueConfig(int32_t mask) { return {(mask & 1) != 0, (mask & 2) != 0, (mask & 4) != 0}; }
constexpr TQueConfig GetTQueConfig(const TQueConfig* config) { return *config; }
constexpr TQueConfig GetTQueConfig(bool nd2nz, bool nz2nd, bool scmBlockGroup, uint32_t bufferLen,
                                   uint32_t bufferNumber, uint32_t consumerSize, const TPosition consumer[],
                                   bool enableStaticEvtId = false, bool enableLoopQueue = false)
{
    TQueConfig config{nd2nz,        nz2nd, scmBlockGroup,     bufferLen,      bufferNumber,
                      consumerSize, {},    enableStaticEvtId, enableLoopQueue};
    for (uint32_t i = 0; i < consumerSize; i++) config.consumer[i] = consumer[i];
    return config;
}

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind : public glasscore::BufferOwner<src, dst, depth, false> {
public:
    template <typename T>
    LocalTensor<T> AllocTensor(GLASSCORE_SITE)
    {
        static_assert(depth != 0, "a queue of depth 0 works in place: call AllocTensor(tensor)");
        return Allocate<T>(site);
    }
    template <typename T>
    void AllocTensor(LocalTensor<T>& tensor, GLASSCORE_SITE)
    {
        static_assert(depth == 0, "AllocTensor(tensor) needs a queue of depth 0: write tensor = AllocTensor<T>()");
        tensor = Allocate<T>(site);
    }

    template <typename T>
    bool EnQue(const LocalTensor<T>& tensor, GLASSCORE_SITE)
    {
        glasscore::rt::EnQue(this->queue_, tensor.Ref(), site);
        return true;
    }
    template <TPosition srcUserPos, TPosition dstUserPos, typename T>
    bool EnQue(const LocalTensor<T>& tensor, GLASSCORE_SITE)
    {
        glasscore::rt::EnQueVia(this->queue_, tensor.Ref(), srcUserPos, dstUserPos, site);
        return true;
    }

    template <typename T>
    LocalTensor<T> DeQue(GLASSCORE_SITE)
    {
        return DeQue<TPosition::MAX, TPosition::MAX, T>(site);
    }
    template <TPosition srcUserPos, TPosition dstUserPos, typename T>
    LocalTensor<T> DeQue(GLASSCORE_SITE)
    {
        static_assert(depth != 0, "a queue of depth 0 works in place: call DeQue(tensor)");
        if constexpr (srcUserPos == TPosition::MAX) return LocalTensor<T>(glasscore::rt::DeQue(this->queue_, site));
        return LocalTensor<T>(glasscore::rt::DeQueVia(this->queue_, srcUserPos, dstUserPos, site));
    }
    template <typename T>
    void DeQue(LocalTensor<T>& tensor, GLASSCORE_SITE)
    {
        static_assert(depth == 0, "DeQue(tensor) needs a queue of depth 0: write tensor = DeQue<T>()");
        glasscore::rt::DeQueInPlace(this->queue_, tensor.Ref(), site);
    }

    template <typename T>
    void FreeTensor(const LocalTensor<T>& tensor, GLASSCORE_SITE)
    {
        glasscore::rt::FreeTensor(this->queue_, tensor.Ref(), site);
    }
    void FreeAllEvent(GLASSCORE_SITE) { glasscore::rt::FreeAllEvents(this->queue_, site); }

    int32_t GetTensorCountInQue(GLASSCORE_SITE) const { return Ask(glasscore::QueueFact::Queued, site); }
    bool HasTensorInQue(GLASSCORE_SITE) const { return Ask(glasscore::QueueFact::Queued, site) > 0; }
    bool VacantInQue(GLASSCORE_SITE) const { return Ask(glasscore::QueueFact::Vacancies, site) > 0; }
    bool HasIdleBuffer(GLASSCORE_SITE) const { return Ask(glasscore::QueueFact::IdleBuffers, site) > 0; }

private:
    template <typename T>
    LocalTensor<T> Allocate(glasscore::Site site)
    {
        if constexpr (GLASSCORE_ARCH == 2002 && (GetTQueConfig(mask).nd2nz || GetTQueConfig(mask).nz2nd)) {
            GLASSCORE_UNSUPPORTED("a queue that converts between ND and NZ", T);
        }
        return LocalTensor<T>(glasscore::rt::AllocTensor(this->queue_, site));
    }
    int32_t Ask(glasscore::QueueFact fact, glasscore::Site site) const
    {
        return glasscore::rt::AskQueue(this->queue_, fact, site);
    }
};

template <TPosition pos, int32_t depth, auto mask = 0>
class TQue : public TQueBind<glasscore::SourceOfQueue(pos), glasscore::DestinationOfQueue(pos), depth, mask> {};

template <TPosition pos, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<pos, TPosition::TSCM, depth, mask>;

template <TPosition pos = TPosition::LCM>
class TBuf : public glasscore::BufferOwner<pos, pos, 0, true> {
public:
    template <typename T>
    LocalTensor<T> Get(GLASSCORE_SITE) const
    {
        return LocalTensor<T>(glasscore::rt::WholeBuffer(this->queue_, site));
    }
    template <typename T>
    LocalTensor<T> Get(uint32_t len, GLASSCORE_SITE) const
    {
        return GetWithOffset<T>(len, 0, site);
    }
    template <typename T>
    LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset, GLASSCORE_SITE) const
    {
        const uint64_t bytes = glasscore::BytesOfCount<PrimT<T>>(size);
        return LocalTensor<T>(glasscore::rt::PartOfBuffer(this->queue_, bytes, bufOffset, site));
    }

    // A TBuf accepts a queue's calls, but they order nothing.
    template <typename T>
    LocalTensor<T> AllocTensor(GLASSCORE_SITE) const
    {
        return Get<T>(site);
    }
    template <typename T>
    LocalTensor<T> DeQue(GLASSCORE_SITE) const
    {
        return Get<T>(site);
    }
    template <typename T>
    void EnQue(const LocalTensor<T>& /*tensor*/) const
    {
    }
    template <typename T>
    void FreeTensor(const LocalTensor<T>& /*tensor*/) const
    {
    }
};

}  // namespace AscendC
