#include "library/matmul/forms.h"

#include "units/vector/number_modes.h"

namespace glasscore::matmul {

void RequireEnabled(Core& core, bool enabled, const char* api, const char* field, Site site)
{
    if (Finding* finding = enabled ? nullptr : core.Report("bad-parameter", Severity::Error, site)) {
        finding->Says(Text(api, " is called, but the MatmulConfig's `", field, "` is false"))
            .Help("leave that field true");
    }
}

void RequireIterateMode(Core& core, const Job& job, IterateMode mode, const char* api, Site site)
{
    if ((job.Config().iterateMode & mode) != 0) return;
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, site)) {
        finding->Says(Text(api, " is called, but the MatmulConfig's `iterateMode` leaves it out"))
            .Help("use the mode of this call, or ITERATE_MODE_DEFAULT");
    }
}

void ExpectForm(Core& core, const char* form, const char* what, Site site)
{
    if (NumberModes::Of(core).Supports(core, "Matmul.forms", form)) return;
    if (Finding* finding = core.Report("not-on-chip", Severity::Warning, site)) {
        finding->Says(Text("the manual gives Matmul on ", core.chip().name, " no ", what),
                      "this runs here as on an Ascend910B, but may not on the chip");
    }
}

}  // namespace glasscore::matmul
