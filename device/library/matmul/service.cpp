#include "library/matmul/service.h"

#include <deque>

#include "machine/launch.h"
#include "units/sync/rendezvous.h"

namespace glasscore::matmul {
namespace {

struct Request {
    Work work;
    Turn turn;
    LaunchClock sent;
};

struct Line {
    std::deque<Request> requests;
    std::deque<LaunchClock> replies;
    bool stopped = false;  // By a fault, which has been reported
};

// By the index of the vector core.
struct Lines : LaunchState {
    Line& Of(const Launch& launch, uint32_t core)
    {
        byCore.resize(launch.Cores());
        return byCore[core];
    }
    size_t Requests(uint32_t core) const { return core < byCore.size() ? byCore[core].requests.size() : 0; }
    size_t Replies(uint32_t core) const { return core < byCore.size() ? byCore[core].replies.size() : 0; }

    std::vector<Line> byCore;
};

// The vector cores take turns in an order that does not depend on the host's threads. The server waits for the one
// whose turn it is, and passes it over only if the whole launch would otherwise stand still.
class Server {
public:
    Server(Core& core, Site site)
        : core_(core), launch_(core.launch()), lines_(launch_.State<Lines>()), engine_(Engine::Of(core)), site_(site)
    {
        for (uint32_t i = 1; i <= launch_.VectorsPerBlock(); i++) clients_.push_back(core.Index() + i);
    }

    void Run()
    {
        while (!clients_.empty()) {
            if (!AwaitRequest(!first_)) PassTurn();
            std::optional<Request> request = Take();
            if (!request) WarnOfAbsence();
            if (!request || request->turn == Turn::Quits) {
                clients_.pop_front();
                if (first_) RunJoint(nullptr);
            } else if (request->turn != Turn::Joint || (clients_.size() == 1 && !first_)) {
                RunAlone(*request);
            } else if (first_) {
                RunJoint(&*request);
            } else {
                first_ = {clients_.front(), std::move(*request)};
                PassTurn();
            }
        }
    }

private:
    bool HasNews(uint32_t client) const { return lines_.Requests(client) != 0 || launch_.HasEnded(client); }

    void PassTurn()
    {
        clients_.push_back(clients_.front());
        clients_.pop_front();
    }

    // False if it is the other vector core that has news.
    bool AwaitRequest(bool mayPass)
    {
        const auto explain = [&](Finding& finding) {
            const std::string why = sync::ExplainAbsence(finding, launch_, {clients_.front()});
            finding.Says(Text(core_.Name(), " serves Matmul calls until its vector cores end, but ", why),
                         "waits for ever");
            finding.Help(
                first_
                    ? "with IBShare on both A and B, both vector cores must call IterateAll equally often"
                    : "after REGIST_MATMUL_OBJ the cube core runs none of the kernel's own code: do not wait for it");
        };
        return launch_.Await(
            core_, site_, [&] { return HasNews(clients_.front()); }, explain,
            [&] { return mayPass && HasNews(clients_.back()); });
    }

    std::optional<Request> Take()
    {
        std::optional<Request> request;
        launch_.Update([&] {
            auto& requests = lines_.Of(launch_, clients_.front()).requests;
            if (requests.empty()) return;
            request = std::move(requests.front());
            requests.pop_front();
        });
        return request;
    }

    void Send(uint32_t client, const LaunchClock& reply)
    {
        launch_.Update([&] { lines_.Of(launch_, client).replies.push_back(reply); });
    }

    void RunAlone(const Request& request)
    {
        core_.Acquire(request.sent);
        request.work(engine_, [&](Pipe pipe) {
            // The reply says nothing of the other vector core: on the chip, its turn might have come later.
            const LaunchClock all = core_.Release(pipe);
            LaunchClock reply = request.sent.With(core_.Index(), all.Of(core_.Index()));
            reply.depth = all.depth;
            Send(clients_.front(), reply);
        });
        if (request.turn != Turn::Holds && !first_) PassTurn();
    }

    // `second` is null if the other vector core has ended instead of asking.
    void RunJoint(const Request* second)
    {
        const auto [firstClient, firstRequest] = *std::exchange(first_, std::nullopt);
        if (second == nullptr) {
            core_.Fatal("deadlock", site_)
                .Says(Text("with IBShare on both A and B, IterateAll of ", launch_.NameOf(firstClient),
                           " waits for that of the other vector core, which has ended"))
                .Help("call IterateAll equally often on both, with `fakeMsg` where one has no work");
            core_.Stop();
        }
        core_.Acquire(firstRequest.sent);
        core_.Acquire(second->sent);
        (firstClient < clients_.front() ? firstRequest : *second).work(engine_, [&](Pipe pipe) {
            const LaunchClock reply = core_.Release(pipe);
            for (const uint32_t client : clients_) Send(client, reply);
        });
    }

    void WarnOfAbsence()
    {
        bool stopped = false;
        launch_.Update([&] { stopped = lines_.Of(launch_, clients_.front()).stopped; });
        if (stopped) return;
        if (Finding* finding = core_.Report("deadlock", Severity::Warning, site_)) {
            finding
                ->Says(Text(launch_.NameOf(clients_.front()),
                            " ends without reaching REGIST_MATMUL_OBJ, so nothing "
                            "tells the cube core to stop serving it"))
                .Help("let a core with no work return after REGIST_MATMUL_OBJ, not before it");
        }
    }

    Core& core_;
    Launch& launch_;
    Lines& lines_;
    Engine& engine_;
    Site site_;
    std::deque<uint32_t> clients_;                       // The first has the turn
    std::optional<std::pair<uint32_t, Request>> first_;  // Of a joint request, while the other is awaited
};

}  // namespace

uint64_t Client::Post(Work work, uint64_t replies, Turn turn, Site site)
{
    Core& core = Core::Current(site);
    Launch& launch = core.launch();
    auto& lines = launch.State<Lines>();
    // On the chip the message is a store to the system workspace, behind the core's earlier stores.
    Request request{std::move(work), turn, core.Release(Pipe::MTE3)};
    launch.Update([&] { lines.Of(launch, core.Index()).requests.push_back(std::move(request)); });
    holds = turn == Turn::Holds;
    return promised_ += replies;
}

void Client::Await(uint64_t reply, Site site)
{
    if (reply <= taken_) return;
    Core& core = Core::Current(site);
    Launch& launch = core.launch();
    auto& lines = launch.State<Lines>();
    const uint64_t count = reply - std::exchange(taken_, reply);
    const auto explain = [&](Finding& finding) {
        const uint32_t cube = core.Identity().block * launch.CoresPerBlock();
        finding.Says(Text(core.Name(), " waits for its Matmul, but ", sync::ExplainAbsence(finding, launch, {cube})),
                     "waits for ever");
        finding.Help("the cube core does the work, so it must reach REGIST_MATMUL_OBJ too");
    };
    launch.Await(core, site, [&] { return lines.Replies(core.Index()) >= count; }, explain);
    LaunchClock last;
    launch.Update([&] {
        auto& replies = lines.Of(launch, core.Index()).replies;
        last = std::move(replies[count - 1]);
        replies.erase(replies.begin(), replies.begin() + static_cast<ptrdiff_t>(count));
    });
    core.Acquire(last);
}

void Client::OnStop(Core& core)
{
    Launch& launch = core.launch();
    auto& lines = launch.State<Lines>();
    launch.Update([&] { lines.Of(launch, core.Index()).stopped = true; });
}

void Serve(Core& core, Site site) { Server(core, site).Run(); }

}  // namespace glasscore::matmul
