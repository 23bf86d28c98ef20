// The runtime of a program: its settings, its device, and the findings that it ends with. Launches from Python
// (embed.cpp) use none of this.
#pragma once

#include <chrono>
#include <mutex>

#include "host/companion.h"
#include "host/device.h"
#include "host/memories.h"
#include "host/page_guard.h"
#include "host/record.h"
#include "machine/settings.h"

namespace glasscore {

class Process {
public:
    // Sole use of the process, for one call by the program. When it ends, the call's findings go to the record.
    // The first one reads the settings, and ends the program with a message if there are none.
    struct Turn {
        Turn();
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn();

        Process& process;
    };

    // Null before the first Turn.
    static Process* Started();

    // A finding to describe, or null if it is a repeat or checks are off.
    Finding* Report(const char* code, Severity severity, Site site, Site other = Site::None());
    // An error after which the program cannot go on. Describe it, then call Abort.
    Finding& Fatal(const char* code, Site site, Site other = Site::None());

    void RecordLaunch(const std::string& kernel, int64_t blocks, const std::string& json, const Findings& found);

    // Notes a task's use of some addresses, and reports `stream-race` if an earlier one may still be using them.
    void Use(const Task& task, ByteRange bytes, Usage usage, const char* verb = nullptr);

    // What is left of the run's time limit, or 0 if it has none.
    double SecondsLeft() const;

    // These are the ways in which a program ends, and each ends in Close.
    void AtExit();
    [[noreturn]] void Abort();
    [[noreturn]] void Unsupported(Site site, const std::string& what);

    Settings settings;
    StreamOrder order;
    Device device{order};
    PageGuard guard{order};
    Memories memories;
    Findings findings;  // Of the present turn

private:
    explicit Process(const Companion& companion);
    static Process& Start();
    void Publish();
    // Returns the exit status that the findings call for, if nobody outside will judge them; else 0.
    int Close();

    std::recursive_mutex mutex_;
    Companion companion_;
    Record record_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    double timeLimit_;
};

}  // namespace glasscore
