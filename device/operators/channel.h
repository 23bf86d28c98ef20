// A socket to Python. Neither side parses more than it must: C++ writes lines of JSON, and reads a sequence of fields,
// each a length, a colon and that many bytes. glasscore/operators/wire.py is the other end.
#pragma once

#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

namespace glasscore::operators {

struct ChannelClosed : std::runtime_error {
    ChannelClosed() : std::runtime_error("the other process has ended") {}
};

// Its functions throw ChannelClosed.
class Channel {
public:
    explicit Channel(int socket);
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel();

    void Send(const std::string& json) const;
    int Socket() const { return socket_; }

    std::string Bytes();
    int64_t Number();
    // A count, then that many numbers.
    std::vector<int64_t> Numbers();

    // A count, then that many of whatever `read` reads.
    template <typename Read>
    auto List(Read read)
    {
        std::vector<decltype(read())> items;
        for (int64_t left = Number(); left > 0; left--) items.push_back(read());
        return items;
    }

private:
    int socket_;
    std::FILE* input_;
};

}  // namespace glasscore::operators
