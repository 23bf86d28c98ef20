// Where a program's settings come from, and who reports its findings.
//
// `glasscore run` names two files in the environment, and reads the record afterwards. A program that was started in
// another way starts a companion process instead, with the chip and the mode as arguments and a socket as its standard
// input and output. The companion sends the record's path, a newline, the settings and a zero byte. When the socket
// closes, as it does however the program ends, it prints the findings and sends one byte: the exit status.
#pragma once

#include <sys/types.h>

#include <string>

namespace glasscore {

// Exit statuses, as of `glasscore run`.
constexpr int kFailed = 1;
constexpr int kRejected = 2;

class Companion {
public:
    // Whether the environment names a run or a companion.
    static bool IsOffered();

    // Throws std::runtime_error if there is neither a run nor a companion.
    Companion();

    // Lets it report, and returns the status that the findings call for: 0 if they call for none.
    int Finish();

    std::string settings;
    std::string recordPath;

private:
    void Start(const std::string& command);

    int socket_ = -1;
    pid_t owner_ = 0;
};

}  // namespace glasscore
