// An op while its parameters are checked: a copy, or a call on the cube path.
#pragma once

#include "glasscore/abi/transfer.h"
#include "machine/core.h"

namespace glasscore {

inline uint64_t AddressOf(const Endpoint& end) { return end.inGm ? AddressOf(end.global) : AddressOf(end.local); }
inline DType TypeOf(const Endpoint& end) { return end.inGm ? end.global.type : end.local.type; }

// A tensor with no storage counts as one in UB, so that Core::Issue reports it.
Space SpaceOf(const Endpoint& end, const Chip& chip);

class Instruction {
public:
    Instruction(const char* api, Pipe pipe, Site site) : core(Core::Current(site)), op(api, pipe, site) {}

    // False if the call is meant for the other kind of core, or has been refused.
    bool Runs() const { return runs_; }

    // The value as the chip receives it. One that wraps or is out of range is reported, and the call is dropped.
    template <typename T>
    uint64_t Take(Narrow<T> value, const char* parameter, int64_t least = 0, int64_t most = T(~T{}))
    {
        const T kept = core.Fit(value, op.name, parameter, op.site);
        if (kept != value.given || !core.InRange(kept, least, most, op.name, parameter, op.site)) runs_ = false;
        return kept;
    }

    // The same, for a stride or gap between `count` things: it means nothing if there is only one.
    template <typename T>
    uint64_t TakeStride(uint64_t count, Narrow<T> value, const char* parameter, int64_t least = 0,
                        int64_t most = T(~T{}))
    {
        return count > 1 ? Take(value, parameter, least, most) : 0;
    }

    // Reports `bad-parameter`, and drops the call.
    void Refuse(const std::string& message, const std::string& help);

    // Reports `bad-parameter` if the region covers some byte twice: the order of such writes is undefined.
    void RequireDisjoint(
        const Region& dstRegion,
        const char* help = "make each stride of the destination at least as long as what it steps over");

    void Add(const char* name, Access access, const Endpoint& end, const Region& region, uint16_t gmAlignment = 1)
    {
        if (end.inGm) {
            op.Add(name, access, end.global, region).alignment = gmAlignment;
        } else {
            op.Add(name, access, end.local, region);
        }
    }

    Core& core;
    Op op;

protected:
    bool runs_ = true;
};

}  // namespace glasscore
