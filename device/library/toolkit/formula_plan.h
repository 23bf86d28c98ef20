// Gives a formula's values their places in scratch space, and runs it on as many lanes at once as that space allows.
#pragma once

#include "library/toolkit/formula.h"
#include "library/toolkit/workspace.h"

namespace glasscore::library {

class FormulaPlan {
public:
    // With `worksInDst`, values of the result's width may wait in the destination, which then must not be a source.
    FormulaPlan(const Formula& formula, bool worksInDst);

    // Scratch space for n lanes is at most n * BitsPerLane() / 8 + FixedBytes().
    uint32_t BitsPerLane() const;
    uint32_t FixedBytes() const;

    // Takes scratch space for up to `count` lanes at once.
    void Reserve(Workspace& workspace, uint32_t count);
    // `inputs` are in the order in which the formula declared them.
    void Run(Steps& steps, Span dst, const Span* inputs) const;

private:
    static constexpr int32_t kDst = -1;

    struct Slot {
        uint32_t bits;  // For each lane
        int32_t busyUntil;
        Span span;
    };

    int32_t FindSlot(uint32_t bits, int32_t now, int32_t lastUse);
    uint32_t LanesPerUnit() const;
    void RunPart(Steps& steps, Span dst, const Span* inputs, uint32_t first) const;

    const std::vector<Instruction>& instructions_;
    std::vector<int32_t> slotOf_;  // By instruction
    std::vector<Slot> slots_;
    uint32_t lanesAtOnce_ = 0;
};

}  // namespace glasscore::library
