// Small ids for "this API, called at this line", so that shadows and logs stay compact.
#pragma once

#include <array>
#include <unordered_map>

#include "glasscore/abi/types.h"

namespace glasscore {

struct Call {
    const char* name;
    Site site;
};

// Ids start at 1 and last as long as the process. They depend on thread timing, so never sort by them.
uint32_t InternCall(const char* name, Site site);
Call CallAt(uint32_t id);

class CallCache {
public:
    uint32_t Id(const char* name, Site site)
    {
        const uintptr_t mixed = site.line + reinterpret_cast<uintptr_t>(name) + reinterpret_cast<uintptr_t>(site.file);
        Entry& entry = entries_[mixed * 0x9E3779B97F4A7C15U >> (64 - kBits)];
        if (entry.line != site.line || entry.file != site.file || entry.name != name) {
            entry = {name, site.file, site.line, InternCall(name, site)};
        }
        return entry.id;
    }

    const Call& At(uint32_t id)
    {
        const auto known = known_.find(id);
        return known != known_.end() ? known->second : known_.emplace(id, CallAt(id)).first->second;
    }

private:
    static constexpr int kBits = 9;

    struct Entry {
        const char* name;
        const char* file;
        uint64_t line;
        uint32_t id;
    };

    std::array<Entry, 1U << kBits> entries_{};
    std::unordered_map<uint32_t, Call> known_;
};

}  // namespace glasscore
