// The loaded code and data of the program and its modules.
#pragma once

#include <link.h>

#include "machine/region.h"

namespace glasscore {

struct Segment {
    ByteRange range;  // Empty if there is none
    bool writable = false;
};

// The loaded segment, or the calling thread's thread-local block, that holds the address.
inline Segment SegmentAt(uint64_t address)
{
    Segment found{{address, address}};
    const auto look = [](dl_phdr_info* module, size_t /*size*/, void* data) {
        Segment& result = *static_cast<Segment*>(data);
        for (size_t i = 0; i < module->dlpi_phnum; i++) {
            const auto& header = module->dlpi_phdr[i];
            if (header.p_type != PT_LOAD && header.p_type != PT_TLS) continue;
            const uint64_t begin = header.p_type == PT_TLS ? reinterpret_cast<uint64_t>(module->dlpi_tls_data)
                                                           : module->dlpi_addr + header.p_vaddr;
            if (begin == 0 || result.range.begin - begin >= header.p_memsz) continue;
            result = {{begin, begin + header.p_memsz}, header.p_type == PT_TLS || (header.p_flags & PF_W) != 0};
            return 1;
        }
        return 0;
    };
    dl_iterate_phdr(look, &found);
    return found;
}

}  // namespace glasscore
