#include "machine/buffers.h"

#include "machine/text.h"

namespace glasscore {

std::string Buffer::NameIn(Finding& finding) const
{
    if (kind == BufferKind::Whole) return NameOf(space);
    return finding.NameAt(site, Text(end - begin, " bytes at ", space, " address ", begin));
}

void Buffers::Reset(const Chip& chip)
{
    buffers_.clear();
    byExtent_.clear();
    for (size_t space = 0; space < kSpaceCount; space++) {
        buffers_.push_back({static_cast<Space>(space), BufferKind::Whole, 0, chip.capacity[space], Site::None()});
    }
    last_ = kSpaceCount - 1;
}

uint16_t Buffers::Add(const Buffer& buffer)
{
    const uint64_t extent = static_cast<uint64_t>(buffer.begin) << 32 | buffer.end;
    for (auto [known, last] = byExtent_.equal_range(extent); known != last; ++known) {
        const Buffer& old = buffers_[known->second];
        if (old.space == buffer.space && old.kind == buffer.kind && SameSite(old.site, buffer.site))
            return known->second;
    }
    if (buffers_.size() > kLimit) return 0;
    const auto id = static_cast<uint16_t>(buffers_.size());
    buffers_.push_back(buffer);
    byExtent_.emplace(extent, id);
    last_ = id;
    return id;
}

uint16_t Buffers::At(Space space, uint32_t address) const
{
    for (size_t id = buffers_.size() - 1; id >= kSpaceCount; id--) {
        const Buffer& buffer = buffers_[id];
        if (buffer.space == space && address >= buffer.begin && address < buffer.end) return static_cast<uint16_t>(id);
    }
    return 0;
}

Space SpaceOf(Position position, const Chip& chip)
{
    const bool hasBiasTable = chip.capacity[static_cast<size_t>(Space::BiasTable)] != 0;
    switch (position) {
        case Position::GM: return Space::GM;
        case Position::A1:
        case Position::B1:
        case Position::SPM:
        case Position::TSCM: return Space::L1;
        case Position::A2: return Space::L0A;
        case Position::B2: return Space::L0B;
        case Position::C1: return hasBiasTable ? Space::L1 : Space::UB;
        case Position::C2: return hasBiasTable ? Space::BiasTable : Space::L0C;
        case Position::CO1: return Space::L0C;
        case Position::CO2: return chip.splitCores ? Space::GM : Space::UB;
        case Position::C2PIPE2GM:
        case Position::C2PIPE2LOCAL: return Space::FixpipeBuffer;
        default: return Space::UB;
    }
}

}  // namespace glasscore
