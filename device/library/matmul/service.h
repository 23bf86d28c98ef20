// On a chip with separate cores, vector cores send their Matmul work to the block's cube core and wait for its replies.
#pragma once

#include <functional>

#include "library/matmul/engine.h"

namespace glasscore::matmul {

// Tells the vector core that what a pipe has been given so far is done, once it is.
using Reply = std::function<void(Pipe)>;
using Work = std::function<void(Engine&, const Reply&)>;

enum class Turn : uint8_t {
    Ends,   // The cube core goes on to the other vector core
    Holds,  // It waits for this one's next request, since L1 and L0C hold its data
    Joint,  // Both vector cores ask, and only the first one's work is done
    Quits
};

// A vector core's end of the line. Replies come in order, and are numbered from 1.
class Client : public CoreState {
public:
    static Client& Of(Core& core) { return core.State<Client>(); }

    // `work` makes exactly `replies` replies. Returns the number of the last.
    uint64_t Post(Work work, uint64_t replies, Turn turn, Site site);
    void Await(uint64_t reply, Site site);
    void AwaitAll(Site site) { Await(promised_, site); }

    void OnStop(Core& core) override;

    int32_t registered = 0;  // Objects, while REGIST_MATMUL_OBJ runs
    bool open = false;       // Between REGIST_MATMUL_OBJ and the end of its scope
    bool holds = false;

private:
    uint64_t promised_ = 0, taken_ = 0;
};

// Runs the requests of the block's vector cores until each has quit.
void Serve(Core& core, Site site);

}  // namespace glasscore::matmul
