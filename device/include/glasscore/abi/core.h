// A core's identity, its scalar accesses and its synchronisation.
#pragma once

#include "glasscore/abi/types.h"

namespace glasscore {

enum class CoreKind : uint8_t { Coupled, Cube, Vector };

struct CoreIdentity {
    CoreKind kind;
    uint32_t block;      // Of the launch: a cube core and its vector cores share one
    uint32_t blocks;     // As launched
    uint32_t subBlock;   // Among the block's cores of this kind
    uint32_t subBlocks;  // How many of those there are
    uint64_t tilingKey;
};

namespace rt {

GLASSCORE_EXPORT const CoreIdentity& Identity(Site site);

// Where to read or write one element. The pointer lasts until the next call into the runtime.
GLASSCORE_EXPORT const void* ReadLocal(Local tensor, uint64_t offset, uint32_t bytes, Site site);
GLASSCORE_EXPORT void* WriteLocal(Local tensor, uint64_t offset, uint32_t bytes, Site site);
GLASSCORE_EXPORT const void* ReadGlobal(uint8_t* base, uint8_t* address, uint32_t bytes, Site site);
GLASSCORE_EXPORT void* WriteGlobal(uint8_t* base, uint8_t* address, uint32_t bytes, Site site);

// The tensor that a __ubuf__ (or other on-chip) pointer stands for.
GLASSCORE_EXPORT Local LocalAt(const volatile void* pointer, DType type, Site site);

GLASSCORE_EXPORT void SetFlag(Pipe from, Pipe to, int32_t id, Site site);
GLASSCORE_EXPORT void WaitFlag(Pipe from, Pipe to, int32_t id, Site site);
GLASSCORE_EXPORT void PipeBarrier(Pipe pipe, Site site);

// Ends the core with an `unsupported` finding.
[[noreturn]] GLASSCORE_EXPORT void Unsupported(const char* what, Site site);

}  // namespace rt
}  // namespace glasscore
