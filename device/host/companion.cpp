#include "host/companion.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <optional>
#include <sstream>
#include <system_error>

#include "glasscore/abi/build.h"
#include "machine/settings.h"
#include "machine/text.h"

namespace glasscore {
namespace {

constexpr const char* kSettingsVariable = "GLASSCORE_SETTINGS";
constexpr const char* kCompanionVariable = "GLASSCORE_COMPANION";

struct NotedBuild {
    std::string chip;
    std::string mode;
    std::string companion;
};

// Copies, since the library that noted it may be unloaded.
NotedBuild& Noted()
{
    static auto* const noted = new NotedBuild;
    return *noted;
}

std::string ReadSettings(const char* path)
{
    const std::ifstream file(path);
    if (!file) throw std::runtime_error(Text("cannot read the settings file ", path, ", named by ", kSettingsVariable));
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

// One at a time, so that the status stays in the socket. The settings are a few pages.
std::optional<char> ReadByte(int socket)
{
    char byte = 0;
    ssize_t count = 0;
    while ((count = read(socket, &byte, 1)) < 0 && errno == EINTR) {
    }
    return count == 1 ? std::optional(byte) : std::nullopt;
}

std::string ReadUntil(int socket, char end)
{
    std::string text;
    while (const std::optional<char> byte = ReadByte(socket)) {
        if (*byte == end) return text;
        text += *byte;
    }
    throw std::runtime_error("cannot start the process that reports findings: build the program again");
}

}  // namespace

void rt::NoteBuild(const Build& build)
{
    if (Noted().chip.empty()) Noted() = {build.chip, build.mode, build.companion};
}

bool Companion::IsOffered()
{
    return std::getenv(kSettingsVariable) != nullptr || std::getenv(kCompanionVariable) != nullptr;
}

Companion::Companion()
{
    const char* settingsPath = std::getenv(kSettingsVariable);
    const char* record = std::getenv("GLASSCORE_RECORD");
    if (settingsPath != nullptr && record != nullptr) {
        settings = ReadSettings(settingsPath);
        recordPath = record;
        if (Noted().chip.empty() || Noted().chip == KeyValues(settings).String("chip.name")) return;
    }
    const char* named = std::getenv(kCompanionVariable);
    if (named == nullptr && Noted().companion.empty()) {
        throw std::runtime_error(
            "this program runs on glasscore's model of an Ascend chip: start it with `glasscore run`");
    }
    Start(named != nullptr ? named : Noted().companion);
}

void Companion::Start(const std::string& command)
{
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot make a socket");
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    std::string shell = "/bin/sh";
    std::string option = "-c";
    std::string script = Text("exec ", command, R"( "$0" "$1")");
    const std::array<char*, 6> words{shell.data(),        option.data(),       script.data(),
                                     Noted().chip.data(), Noted().mode.data(), nullptr};
    pid_t child = 0;
    const int error = posix_spawn(&child, shell.c_str(), &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + shell);
    socket_ = ends[0];
    owner_ = getpid();
    recordPath = ReadUntil(socket_, '\n');
    settings = ReadUntil(socket_, '\0');
    waitpid(child, nullptr, 0);
}

int Companion::Finish()
{
    if (owner_ != getpid()) return 0;
    owner_ = 0;
    shutdown(socket_, SHUT_WR);
    const std::optional<char> status = ReadByte(socket_);
    return status ? *status : kRejected;
}

}  // namespace glasscore
