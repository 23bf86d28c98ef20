// CheckLocalMemoryIA: the chip's four watchpoints on UB.
#include "glasscore/abi/debug.h"
#include "machine/core.h"

namespace glasscore {
namespace {

constexpr int64_t kWatchpoints = 4;
constexpr int64_t kMaxBlock = 65535;

class Watchpoints : public CoreObserver {
public:
    void Set(size_t index, const CheckLocalMemoryIAParam& params, Site site) { points_[index] = {params, site}; }

    void OnOp(Core& core, const Op& op) override
    {
        for (const Point& point : points_) {
            for (const Operand& operand : op) {
                if (point.params.isEnable && operand.space == Space::UB && Covers(point.params, op.pipe, operand)) {
                    Report(core, op, operand, point);
                }
            }
        }
    }

private:
    struct Point {
        CheckLocalMemoryIAParam params;
        Site site = Site::None();
    };

    static bool Covers(const CheckLocalMemoryIAParam& params, Pipe pipe, const Operand& operand)
    {
        const auto choose = [pipe](bool scalar, bool vector, bool transfer) {
            if (pipe == Pipe::S) return scalar;
            return pipe == Pipe::V ? vector : transfer;
        };
        const bool read = operand.Reads() && choose(params.isScalarRead, params.isVectorRead, params.isMteRead);
        const bool written = operand.Writes() && choose(params.isScalarWrite, params.isVectorWrite, params.isMteWrite);
        if ((!read && !written) || params.endAddr <= params.startAddr) return false;
        // The blocks after startAddr, up to and with endAddr.
        const Region watched = Region::Run((uint64_t{params.startAddr} + 1) * kBlockBytes,
                                           uint64_t{params.endAddr - params.startAddr} * kBlockBytes);
        return !SharedBytes(watched, operand.region).Empty();
    }

    static void Report(Core& core, const Op& op, const Operand& operand, const Point& point)
    {
        if (Finding* finding = core.Report("crash", Severity::Error, op.site, point.site)) {
            finding
                ->Says(Text(op.name, operand.Writes() ? " writes" : " reads",
                            " UB that CheckLocalMemoryIA watches: blocks ", point.params.startAddr + 1, " to ",
                            point.params.endAddr),
                       "the chip raises an exception here")
                .Also(point.site, "watched from here");
        }
    }

    Point points_[kWatchpoints];
};

struct Watching : CoreState {
    Watchpoints* points = nullptr;  // The core owns them
};

}  // namespace

void rt::WatchLocalMemory(const CheckLocalMemoryIAParam& params, Site site)
{
    Core& core = Core::Current(site);
    const char* const api = "CheckLocalMemoryIA";
    if (!core.Has(Space::UB) || !core.InRange(params.enableBit.given, 0, kWatchpoints - 1, api, "enableBit", site) ||
        !core.InRange(params.startAddr, 0, kMaxBlock, api, "startAddr", site) ||
        !core.InRange(params.endAddr, 0, kMaxBlock, api, "endAddr", site)) {
        return;
    }
    core.scalars.Commit();
    Watchpoints*& points = core.State<Watching>().points;
    if (points == nullptr) {
        auto made = std::make_unique<Watchpoints>();
        points = made.get();
        core.WatchThisBlock(std::move(made));
    }
    points->Set(params.enableBit, params, site);
}

}  // namespace glasscore
