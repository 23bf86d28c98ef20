// What aclrtFree, aclrtFreeHost and GmFree share.
#pragma once

#include "host/process.h"

namespace glasscore {

// False, with a `bad-free` finding, if the pointer is not a live one from this allocator.
bool FreeBlock(Process& process, Allocator allocator, void* pointer, Site site);

}  // namespace glasscore
