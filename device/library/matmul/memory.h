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

// When a buffer was last read. It takes no event id, so that the kernel's own flags and queues have them all.
class LastUse {
public:
    void Note(const Core& core, Pipe reader) { event_ = {core.pipes.After(reader), reader, reader, -1, true}; }

    void Await(Core& core, Pipe writer, Site site)
    {
        event_.to = writer;
        core.pipes.Await(event_, site);
    }

private:
    QueueEvent event_;
};

}  // namespace glasscore::matmul
