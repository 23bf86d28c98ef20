// Follows values that nobody wrote through a core's ops, and reports them where they start to matter.
#pragma once

#include <array>

#include "machine/local_shadow.h"
#include "machine/origin.h"
#include "machine/scratch.h"

namespace glasscore {

class Core;

// Unlike the observers it needs the op's data, so the executor calls it.
class Definedness {
public:
    // What an op is about to write, when some of that is undefined.
    struct Verdict {
        Packed unwritten;
        uint32_t origin;
    };

    explicit Definedness(Core& core) : core_(core) {}
    void Reset() { started_ = 0; }

    LocalShadow& Shadow(Space space)
    {
        if (__builtin_expect((started_ >> static_cast<uint32_t>(space) & 1U) == 0, 0)) Start(space);
        return shadows_[static_cast<size_t>(space)];
    }

    // Changes whenever a defined byte of local memory may have become undefined. Never 0.
    uint64_t Version() const { return version_; }

    // False only if all that the op will write is defined.
    bool Suspect(const Op& op);

    // For a suspect op, before it runs. False if it reads nothing undefined after all.
    bool Trace(const Op& op, const Packed& data, Scratch::Scope& scope, Verdict& verdict);

    // After the op has run.
    void Define(const Op& op);
    void Apply(const Op& op, const Verdict& verdict);

    // Reports a scalar read of undefined bytes.
    void CheckScalarRead(const Op& op);

private:
    void Start(Space space);
    bool ReadShadow(const Op& op, const Operand& operand, uint8_t* mask, Origin& origin);
    bool ReadLocalRun(const Op& op, const Operand& operand, ByteRange run, uint8_t* mask, Origin& origin);
    static bool ReadGlobalRun(const Op& op, const Operand& operand, ByteRange run, uint8_t* mask, Origin& origin);
    void ApplyToGlobal(const Op& op, const Operand& operand, const uint8_t* mask, uint32_t origin);
    void Spoil(const Op& op, const Operand& operand);
    void ReportUse(const Op& op, const Operand& operand, const Origin& origin);

    Core& core_;
    uint64_t version_ = 1;
    uint32_t started_ = 0;
    uint32_t spoiler_ = 0;  // The last call that had scratch space, and its Origin
    uint32_t spoilerOrigin_ = 0;
    std::array<LocalShadow, kSpaceCount> shadows_;
};

}  // namespace glasscore
