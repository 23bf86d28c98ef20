// The library's own use of the cube's memories, and of the order between its pipes.
#pragma once

#include "machine/queue_events.h"

namespace glasscore::matmul {

inline Local LocalAt(Space space, int64_t address, DType type)
{
    constexpr Position kPositions[] = {Position::GM, Position::VECCALC, Position::A1, Position::A2,
                                       Position::B2, Position::CO1,     Position::C2};
    return {static_cast<uint32_t>(address), 0, Buffers::Whole(space), kPositions[static_cast<size_t>(space)], type};
}

// When a pipe last used a buffer. It takes no event id, so that the kernel's own flags and queues have them all.
class LastUse {
public:
    void Note(const Core& core, Pipe user) { event_ = {core.pipes.After(user), user, user, -1, true}; }

    void Await(Core& core, Pipe next, Site site)
    {
        event_.to = next;
        core.pipes.Await(event_, site);
    }

private:
    QueueEvent event_;
};

}  // namespace glasscore::matmul
