// The explanations of misused queues, kept off the hot path.
#pragma once

#include "units/resources/resources.h"

namespace glasscore::resources {

[[noreturn, gnu::cold]] void StopUnusable(Core& core, const char* api, Site site);
[[noreturn, gnu::cold]] void StopExhausted(Core& core, const QueueRecord& queue, Site site);
[[noreturn, gnu::cold]] void StopEmpty(Core& core, const QueueRecord& queue, Site site);
[[noreturn, gnu::cold]] void StopFull(Core& core, const QueueRecord& queue, Site site);
[[noreturn, gnu::cold]] void StopForeign(Core& core, const char* api, Local tensor, Site site);

// `api` was given a tensor in a state that it does not take.
[[gnu::cold]] void ReportState(Core& core, const char* api, const QueueRecord& owner, const Slot& slot, Site site);
[[gnu::cold]] void ReportWrongQueue(Core& core, const QueueRecord& owner, const QueueRecord& used, Site site);
[[gnu::cold]] void ReportWrongEvent(Core& core, const Slot& slot, Handover awaited, Site site);

}  // namespace glasscore::resources
