#include "units/vector/number_modes.h"

namespace glasscore {

void NumberModes::Start(const Core& core)
{
    started_ = true;
    saturation_ = atStart_ = {core.settings().Supports("VectorUnit", "saturates"), true};
}

void NumberModes::SetSaturation(Saturation value, Site site)
{
    saturation_ = value;
    changedAt_ = site;
}

bool NumberModes::Supports(const Core& core, const char* key, const char* word, const char* first, const char* second)
{
    for (const Answer& answer : answers_) {
        const auto& asked = answer.question;
        if (asked[0] == key && asked[1] == word && asked[2] == first && asked[3] == second) return answer.supported;
    }
    std::string entry = key;
    for (const char* part : {first, second}) {
        if (part != nullptr) entry += Text(".", part);
    }
    answers_.push_back({{key, word, first, second}, core.settings().Supports(entry, word)});
    return answers_.back().supported;
}

void NumberModes::OnKernelEnd(Core& core)
{
    if (saturation_.floats == atStart_.floats && saturation_.integers == atStart_.integers) return;
    if (Finding* finding = core.Report("bad-parameter", Severity::Note, changedAt_)) {
        finding->Says("the kernel ends with a saturation mode changed", "last set here")
            .Help("save the mode with `GetSaturationFlag` and restore it, so that code fused after this is unaffected");
    }
}

void RefuseOnChip(Core& core, Site site, const std::string& what, const std::string& help)
{
    core.Fatal("not-on-chip", site).Says(Text(core.chip().name, " has no ", what)).Help(help);
    core.Stop();
}

void RequireConversion(Core& core, const VectorCall& call, const char* key, DType from, DType to)
{
    if (NumberModes::Of(core).Supports(core, key, NameOf(to), NameOf(from))) return;
    RefuseOnChip(core, call.site, Text(call.api, " from ", from, " to ", to),
                 "compute in the type of the sources, then convert with `Cast`");
}

namespace rt {

void SetSaturation(SaturationMode mode, bool saturates, Site site)
{
    NumberModes& modes = NumberModes::Of(Core::Current(site));
    glasscore::Saturation saturation = modes.saturation();
    (mode == SaturationMode::FLOAT ? saturation.floats : saturation.integers) = saturates;
    modes.SetSaturation(saturation, site);
}

bool Saturation(SaturationMode mode, Site site)
{
    const glasscore::Saturation saturation = NumberModes::Of(Core::Current(site)).saturation();
    return mode == SaturationMode::FLOAT ? saturation.floats : saturation.integers;
}

void SetDeqScale(uint64_t bits, Site site) { NumberModes::Of(Core::Current(site)).deqScale = bits; }

}  // namespace rt
}  // namespace glasscore
