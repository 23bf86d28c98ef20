#include "host/record.h"

#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <system_error>

#include "machine/text.h"

namespace glasscore {
namespace {

constexpr uint64_t kLaunchesWithOwnLine = 1000;

[[noreturn]] void FailToWrite(const std::string& path)
{
    throw std::system_error(errno, std::generic_category(), "cannot write the record " + path);
}

}  // namespace

Record::Record(std::string path, const std::string& soc)
    : file_(open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666)), path_(std::move(path)), soc_(soc)
{
    if (file_ < 0) FailToWrite(path_);
    Restart();
}

void Record::Restart()
{
    process_ = Text(getpid(), "-", std::chrono::steady_clock::now().time_since_epoch().count());
    launchLines_ = 0;
    sharedLines_.clear();
    findings_.Clear();
    writtenCounts_.clear();
    Write("start", Text(R"(, "schema": 1, "soc": )", JsonString(soc_)));
}

void Record::AddLaunch(const std::string& kernel, int64_t blocks, const std::string& json)
{
    if (launchLines_ < kLaunchesWithOwnLine) {
        LaunchLine line{launchLines_++, json, 1};
        WriteLaunch(line);
        return;
    }
    const auto [place, added] = sharedLines_.try_emplace({kernel, blocks}, LaunchLine{launchLines_, json});
    if (added) launchLines_++;
    LaunchLine& line = place->second;
    if (++line.count >= 2 * line.written) WriteLaunch(line);
}

void Record::AddFindings(const Findings& findings)
{
    if (findings.All().empty()) return;
    findings_.Merge(findings);
    WriteFindings(false);
}

void Record::End()
{
    for (auto& [key, line] : sharedLines_) {
        if (line.count != line.written) WriteLaunch(line);
    }
    WriteFindings(true);
    Write("end", "");
}

void Record::WriteLaunch(LaunchLine& line)
{
    Write("launch", Text(R"(, "id": )", line.id, R"(, "count": )", line.count, R"(, "launch": )", line.json));
    line.written = line.count;
}

void Record::WriteFindings(bool exact)
{
    writtenCounts_.resize(findings_.All().size());
    for (size_t id = 0; id < writtenCounts_.size(); id++) {
        const Finding& finding = findings_.All()[id];
        if (finding.count < (exact ? writtenCounts_[id] + 1 : 2 * writtenCounts_[id])) continue;
        Write("finding", Text(R"(, "id": )", id, R"(, "finding": )", finding.Json()));
        writtenCounts_[id] = finding.count;
    }
}

void Record::Write(const char* event, const std::string& fields)
{
    const std::string line = Text(R"({"event": ")", event, R"(", "process": ")", process_, "\"", fields, "}\n");
    for (size_t done = 0; done < line.size();) {
        const ssize_t written = write(file_, line.data() + done, line.size() - done);
        if (written < 0 && errno != EINTR) FailToWrite(path_);
        if (written > 0) done += written;
    }
}

}  // namespace glasscore
