// The event ids that a TPipe hands out.
#include "glasscore/abi/sync.h"
#include "machine/core.h"

namespace glasscore::rt {

int32_t FindEventId(Pipe from, Pipe to, bool reserve, Site site)
{
    Core& core = Core::Current(site);
    const int32_t id = reserve ? core.pipes.TakeId(from, to) : core.pipes.FreeId(from, to);
    if (id >= 0) return id;
    core.Fatal("queue-misuse", site)
        .Says(Text("all ", core.chip().eventIds, " ids of ", EventName(from, to), " are taken"))
        .Help(
            "call `ReleaseEventID` after each `AllocEventID`; a freed queue buffer also holds an id until it is "
            "allocated again, or until `FreeAllEvent`");
    core.Stop();
}

void ReleaseEventId(Pipe from, Pipe to, int32_t id, Site site)
{
    Core& core = Core::Current(site);
    if (!core.InRange(id, 0, core.chip().eventIds - 1, "ReleaseEventID", "id", site)) return;
    if (core.pipes.ReleaseId(from, to, id)) return;
    if (Finding* finding = core.Report("flag-misuse", Severity::Warning, site)) {
        finding->Says(Text("id ", id, " of ", EventName(from, to), " is released, but it is not allocated"))
            .Help("release only what `AllocEventID` returned for the same event; `FetchEventID` reserves nothing");
    }
}

// The scalar pipe is in order here, so its accesses need only be shown to the other cores.
void DataSyncBarrier(Site site) { Core::Current(site).scalars.Commit(); }

}  // namespace glasscore::rt
