#include "observers/writers.h"

#include <set>
#include <sstream>

#include "machine/core.h"
#include "machine/launch.h"
#include "machine/text.h"

namespace glasscore {
namespace {

class Writers final : public LaunchObserver {
public:
    explicit Writers(const std::string& addresses)
    {
        std::istringstream words(addresses);
        for (uint64_t address = 0; words >> address;) watched_.insert(address);
    }

    std::unique_ptr<CoreObserver> WatchCore() override { return std::make_unique<OnCore>(*this); }

    void OnEnd(LaunchResult& result) override
    {
        std::string list;
        for (const auto& [party, write] : lastWrites_) {
            list += Text(list.empty() ? "" : ", ", R"({"address": )", party.first, R"(, "by": )", write.Json(), "}");
        }
        result.timing += Text(R"(, "writers": [)", list, "]");
    }

private:
    class OnCore final : public CoreObserver {
    public:
        explicit OnCore(Writers& writers) : writers_(writers) {}

        void OnOp(Core& core, const Op& op) override
        {
            for (const Operand& operand : op) {
                if (operand.global && operand.Writes() && operand.allocation != nullptr &&
                    operand.allocation->lentFrom != nullptr)
                    writers_.Note(core, op, operand);
            }
        }

    private:
        Writers& writers_;
    };

    void Note(const Core& core, const Op& op, const Operand& operand)
    {
        const uint64_t toHost = reinterpret_cast<uint64_t>(operand.allocation->lentFrom) - operand.allocation->address;
        operand.region.ForEachRun([&](uint64_t address, uint64_t bytes) {
            const ByteRange run = ByteRange{address, address + bytes}.Within(operand.valid);
            for (auto at = watched_.lower_bound(run.begin + toHost); at != watched_.end() && *at < run.end + toHost;
                 ++at) {
                Finding write{"wrong-result", Severity::Note, op.site, Site::None(), op.name, "", {}, core.Name()};
                write.Also(op.site, "");
                const std::lock_guard lock(mutex_);
                lastWrites_.insert_or_assign({*at, core.Index()}, std::move(write));
            }
        });
    }

    std::set<uint64_t> watched_;
    std::mutex mutex_;
    std::map<std::pair<uint64_t, uint32_t>, Finding> lastWrites_;  // By address and core
};

}  // namespace

std::unique_ptr<LaunchObserver> WatchWriters(Launch& launch)
{
    return std::make_unique<Writers>(launch.settings().values.String("watched"));
}

}  // namespace glasscore
