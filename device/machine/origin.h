// Where a value that nobody wrote came from.
#pragma once

#include "machine/finding.h"
#include "machine/settings.h"

namespace glasscore {

struct Origin {
    enum class Kind : uint8_t {
        Buffer,          // Local memory that nothing had written
        PastBuffer,      // `call` read past the end of a buffer
        Allocation,      // `call` read GM that nothing had written
        PastAllocation,  // `call` read the padding after an allocation
        Arbitrary        // `call` leaves no defined value
    };

    Kind kind;
    Space space = Space::GM;
    Site place = Site::None();    // Where the buffer or allocation was set aside
    const char* label = nullptr;  // The allocation's Label
    uint32_t call = 0;
    uint32_t store = 0;     // The call that put the value in GM, if one did
    bool trailing = false;  // That store had only a few such bytes, after good ones

    const char* Code() const { return kind == Kind::PastBuffer ? "local-out-of-bounds" : "uninitialized"; }
    Site Place() const;

    // Adds the origin's locations and help to `finding`, and returns words that follow "a value that".
    std::string Describe(Finding& finding) const;
};

// Ids start at 1 and last as long as the process.
uint32_t InternOrigin(const Origin& origin);
Origin OriginAt(uint32_t id);

// NaN as half, bfloat16 and float. It fills memory that nobody wrote.
void FillPoison(uint8_t* bytes, uint64_t count, uint64_t address);
constexpr uint64_t kPoisonWord = 0x7FB57FB57FB57FB5U;

}  // namespace glasscore
