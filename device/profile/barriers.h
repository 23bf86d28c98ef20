// Finds the barriers that no op depends on, by keeping the pipes' clocks as they would be without them.
#pragma once

#include <map>

#include "machine/observer.h"

namespace glasscore::profile {

using SiteKey = std::pair<const char*, uint64_t>;

struct BarrierUse {
    Site site = Site::None();
    bool needed = false;
};

class BarrierAudit {
public:
    void Reset();
    void OnSync(const SyncEvent& event);
    // `needs` is what the op must follow. Returns what it would follow with only the barriers that are needed.
    Clock OnOp(const Op& op, const Clock& needs, bool autoSync);
    // For what depends on order in ways that ops do not show, such as a signal to another core.
    void KeepLatestBarriers();

    const Clock& BeforeScalar() const { return clocks_[static_cast<size_t>(Pipe::S)]; }
    const std::map<SiteKey, BarrierUse>& Uses() const { return uses_; }

private:
    struct Barrier {
        BarrierUse* use = nullptr;
        Clock finished;
    };

    Clock After(Pipe pipe) const;
    void Follow(Pipe pipe, const Clock& finished);
    void Keep(Pipe drained);

    Clock issued_;
    std::array<Clock, kPipeCount> clocks_;
    std::map<uint32_t, Clock> flags_;
    std::array<Barrier, kPipeCount + 1> latest_;  // For each pipe, and for Pipe::All
    std::map<SiteKey, BarrierUse> uses_;
    SiteKey lastOpSite_;
};

}  // namespace glasscore::profile
