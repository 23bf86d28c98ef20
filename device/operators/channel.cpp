#include "operators/channel.h"

#include <sys/socket.h>

#include <cerrno>

namespace glasscore::operators {

Channel::Channel(int socket) : socket_(socket), input_(fdopen(socket, "rb"))
{
    if (input_ == nullptr) throw ChannelClosed();
}

Channel::~Channel() { std::fclose(input_); }

void Channel::Send(const std::string& json) const
{
    const std::string line = json + "\n";
    for (size_t sent = 0; sent < line.size();) {
        const ssize_t count = send(socket_, line.data() + sent, line.size() - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) throw ChannelClosed();
        if (count > 0) sent += count;
    }
}

std::string Channel::Bytes()
{
    const auto next = [&] {
        int byte = std::getc(input_);
        while (byte == EOF && std::ferror(input_) != 0 && errno == EINTR) {
            std::clearerr(input_);
            byte = std::getc(input_);
        }
        if (byte == EOF) throw ChannelClosed();
        return static_cast<char>(byte);
    };
    size_t length = 0;
    for (char digit = next(); digit != ':'; digit = next()) length = length * 10 + (digit - '0');
    std::string bytes(length, '\0');
    for (char& byte : bytes) byte = next();
    return bytes;
}

int64_t Channel::Number()
{
    // Through the unsigned type, so that a number of either kind keeps its bits.
    return static_cast<int64_t>(std::stoull(Bytes()));
}

std::vector<int64_t> Channel::Numbers()
{
    return List([&] { return Number(); });
}

}  // namespace glasscore::operators
