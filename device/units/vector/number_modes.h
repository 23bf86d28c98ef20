// The registers that change what arithmetic gives, and the support checks that need run-time values.
#pragma once

#include <optional>

#include "glasscore/abi/elementwise.h"
#include "machine/core.h"

namespace glasscore {

struct Saturation {
    bool floats;    // A half or bfloat16 result is never infinite or NaN
    bool integers;  // A conversion to an integer clamps; otherwise it keeps the low bits
};

class NumberModes : public CoreState {
public:
    static NumberModes& Of(Core& core)
    {
        auto& modes = core.State<NumberModes>();
        if (!modes.started_) modes.Start(core);
        return modes;
    }

    void SetSaturation(Saturation value, Site site);
    Saturation saturation() const { return saturation_; }

    // Whether the support entry `key.first[.second]` lists `word`. The texts must be literals, or from NameOf.
    bool Supports(const Core& core, const char* key, const char* word, const char* first = nullptr,
                  const char* second = nullptr);

    void OnKernelEnd(Core& core) override;

    std::optional<uint64_t> deqScale;

private:
    struct Answer {
        std::array<const char*, 4> question;
        bool supported;
    };

    void Start(const Core& core);

    bool started_ = false;
    Saturation saturation_{};
    Saturation atStart_{};
    Site changedAt_ = Site::None();
    std::vector<Answer> answers_;
};

// Ends the core with `not-on-chip`.
[[noreturn]] void RefuseOnChip(Core& core, Site site, const std::string& what, const std::string& help);

// Refuses a call unless the support entry `key.<from>` lists `to`.
void RequireConversion(Core& core, const VectorCall& call, const char* key, DType from, DType to);

}  // namespace glasscore
