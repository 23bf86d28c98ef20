// Timing-only mode: which ops are skipped, and which bytes therefore hold nothing meaningful.
#pragma once

#include "machine/op.h"

namespace glasscore {

class Core;

// Small ops on real data still run, since kernels fetch their tiling and build their index tables that way.
bool Skips(Core& core, const Op& op);

// Each stops the core as `unsupported` if the kernel could steer by skipped data.
void NoteScalarAccess(Core& core, const Op& op);
void RequireRealBytes(Core& core, const Region& ubRegion, Site site);
void RequireRealRegisters(Core& core, Site site);

}  // namespace glasscore
