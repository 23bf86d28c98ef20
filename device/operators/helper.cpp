#include "operators/helper.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>
#include <set>

#include "operators/json.h"

namespace glasscore::operators {
namespace {

constexpr const char* kPythonVariable = "GLASSCORE_PYTHON";

[[noreturn]] void GiveUp(const AclCall& call, const std::string& why)
{
    call.process.Fatal("environment", call.site)
        .Says(Text(call.name, " needs glasscore's Python package, but ", why))
        .Help("start the program with `glasscore run`, or after `source <(glasscore env)`");
    call.process.Abort();
}

std::unique_ptr<Channel> StartHelper(const AclCall& call)
{
    const char* const python = std::getenv(kPythonVariable);
    if (python == nullptr) GiveUp(call, Text(kPythonVariable, " is not set"));
    std::array<int, 2> sockets{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) GiveUp(call, std::strerror(errno));

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, sockets[1], STDIN_FILENO);
    // Not -m, which would let a file in the current folder hide a module.
    const char* const script = "import sys; del sys.path[0]; from glasscore.operators.server import main; main()";
    const std::array<const char*, 4> words{python, "-c", script, nullptr};
    pid_t child = 0;
    const int error = posix_spawn(&child, python, &actions, nullptr, const_cast<char* const*>(words.data()), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(sockets[1]);
    if (error != 0) GiveUp(call, Text("cannot run ", python, ": ", std::strerror(error)));
    return std::make_unique<Channel>(sockets[0]);
}

// A forked child gets a helper of its own.
Channel& Helper(const AclCall& call)
{
    static Channel* channel = nullptr;
    static pid_t owner = 0;
    if (owner != getpid()) {
        channel = StartHelper(call).release();
        owner = getpid();
    }
    return *channel;
}

const char* Lasting(const std::string& text)
{
    static auto& texts = *new std::set<std::string>;
    return texts.insert(text).first->c_str();
}

Location ReadLocation(Channel& helper)
{
    const char* const file = Lasting(helper.Bytes());
    const auto line = static_cast<uint32_t>(helper.Number());
    return {Site(file, line), helper.Bytes()};
}

// Returns its message.
std::string ReportFinding(const AclCall& call, Channel& helper)
{
    const char* const code = Lasting(helper.Bytes());
    const std::string severity = helper.Bytes();
    std::string message = helper.Bytes();
    const std::string help = helper.Bytes();
    std::vector<Location> locations = helper.List([&] { return ReadLocation(helper); });
    locations.push_back({call.site, Text("in this call of ", call.name)});

    const Site site = locations.front().site;
    const Severity lesser = severity == "warning" ? Severity::Warning : Severity::Note;
    if (Finding* finding =
            severity == "error" ? &call.process.Fatal(code, site) : call.process.Report(code, lesser, site)) {
        finding->Says(message).Help(help).locations = locations;
    }
    return message;
}

}  // namespace

Channel& AskHelper(const AclCall& call, const char* service, const std::string& members)
{
    Channel& helper = Helper(call);
    // What a tiling function prints must come after what the program has printed.
    std::fflush(stdout);
    try {
        helper.Send(Text(R"({"service": )", Json(service), R"(, "soc": )", JsonString(call.process.settings.chip.name),
                         ", ", members, "}"));
        const auto error = static_cast<aclError>(helper.Number());
        const std::vector<std::string> messages = helper.List([&] { return ReportFinding(call, helper); });
        if (error != ACL_SUCCESS) call.Fail(error, messages.front());
    } catch (const ChannelClosed&) {
        GiveUp(call, "its process has ended");
    }
    return helper;
}

}  // namespace glasscore::operators
