// What a program's run leaves for the Python side: lines of JSON, appended to the file that GLASSCORE_RECORD names.
//
// Each line is one write, made as things happen, so a crash loses nothing and several processes can share the file.
// Every line has "event" and "process" (a string, unique to the process). Readers skip events that they do not know.
//
//   {"event": "start", "process": P, "schema": 1, "soc": "Ascend910B1"}
//   {"event": "launch", "process": P, "id": 0, "count": 1,
//    "launch": {"kernel": "add_custom", "block_dim": 8, "auto_sync": true}}
//   {"event": "finding", "process": P, "id": 0, "finding": {as Finding::Json() gives it, with its "count"}}
//   {"event": "end", "process": P}
//
// A later line with the same event, process and id replaces the earlier one: that is how a count grows. A repeated
// thing is written again only when its count has doubled, and at the end. The first 1000 launches have a line each;
// later ones share a line, with "count" and the first one's figures, for each kernel and block count.
//
// "launch" has "estimated_us" if the launch has an estimate; readers pass its fields through. A crash of the host
// code is a finding with the code "crash". Its locations, like those of ACL calls, are code addresses; for a crash
// they are the call stack, innermost first. "end" is missing if the process was killed or left through _exit. The
// runtime never changes the exit status of a program that ends by itself.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "machine/finding.h"

namespace glasscore {

// Its functions throw std::system_error if the file cannot be written.
class Record {
public:
    Record(std::string path, const std::string& soc);

    void AddLaunch(const std::string& kernel, int64_t blocks, const std::string& json);
    void AddFindings(const Findings& findings);

    // Writes the final counts.
    void End();

    // After a fork, the child's lines are its own.
    void Restart();

private:
    struct LaunchLine {
        uint64_t id;
        std::string json;
        uint64_t count = 0;
        uint64_t written = 0;
    };

    void WriteLaunch(LaunchLine& line);
    void WriteFindings(bool exact);
    void Write(const char* event, const std::string& fields);

    int file_;
    std::string path_;
    std::string soc_;
    std::string process_;
    uint64_t launchLines_ = 0;
    std::map<std::pair<std::string, int64_t>, LaunchLine> sharedLines_;
    Findings findings_;
    std::vector<uint64_t> writtenCounts_;  // For each of the findings
};

}  // namespace glasscore
