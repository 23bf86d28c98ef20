// Copies between GM and UB that differ from an earlier one only in their address in GM.
#pragma once

#include "units/transfer/transfer.h"

namespace glasscore {

inline uint64_t KeyWord(const Endpoint& end)
{
    // Where a local tensor has its position, which is never so large.
    constexpr uint64_t kGlobal = uint64_t{0xFF} << 32;
    if (!end.inGm) return KeyWord(end.local);
    return kGlobal | static_cast<uint64_t>(end.global.type) | static_cast<uint64_t>(end.global.hint) << 16;
}

// False, with nothing done, unless the core has kept such a copy and this one is as free of faults.
template <size_t kWords>
[[gnu::always_inline]] inline bool CopyAgain(const CallKey<kWords>& key, const Endpoint& dst, const Endpoint& src)
{
    Core* const core = currentCore;
    Op* const op = core != nullptr ? core->recurring.Find(key) : nullptr;
    if (op == nullptr) return false;
    if (!dst.inGm) return core->buffers.Leases(dst.local) && core->Reissue(*op, op->operands[1], src.global);
    return core->buffers.Leases(src.local) && !core->State<AtomicMode>().On() &&
           core->Reissue(*op, op->operands[0], dst.global);
}

// After a copy for which CopyAgain was false.
template <size_t kWords>
void KeepCopy(const CallKey<kWords>& key, const Transfer& transfer)
{
    if (transfer.JoinsGmAndUb() && transfer.op.compute == nullptr) transfer.core.recurring.Keep(key, transfer.op);
}

}  // namespace glasscore
