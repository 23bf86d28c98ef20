#include "machine/local_shadow.h"

#include <cstring>

namespace glasscore {
namespace {

constexpr std::array<uint8_t, kBlockBytes> kClean{};

uint64_t BlockEnd(uint64_t address) { return (address / kBlockBytes + 1) * kBlockBytes; }

void SetBit(std::vector<uint64_t>& bits, uint64_t index, bool value)
{
    bits[index / 64] = (bits[index / 64] & ~(1ULL << index % 64)) | static_cast<uint64_t>(value) << index % 64;
}

}  // namespace

void LocalShadow::Reset(uint32_t capacity)
{
    const size_t blocks = capacity / kBlockBytes + 1;
    suspect_.assign(blocks / 64 + 1, ~0ULL);
    masked_.assign(suspect_.size(), 0);
    if (masks_) return;
    // Left as they come, so that pages which no block needs are never touched.
    masks_.reset(new uint8_t[blocks * kBlockBytes]);
    origins_.reset(new uint32_t[blocks]);
}

uint64_t LocalShadow::DefinedUntil(uint64_t begin, uint64_t limit) const
{
    for (uint64_t block = begin / kBlockBytes; block * kBlockBytes < limit; block += 64 - block % 64) {
        const uint64_t suspects = suspect_[block / 64] >> block % 64;
        if (suspects != 0) return std::min(limit, (block + __builtin_ctzll(suspects)) * kBlockBytes);
    }
    return limit;
}

void LocalShadow::DefineSuspect(uint64_t begin, uint64_t end)
{
    while (begin < end) {
        const uint64_t block = begin / kBlockBytes;
        const uint64_t whole = begin % kBlockBytes != 0 ? 0 : std::min((end - begin) / kBlockBytes, 64 - block % 64);
        if (whole != 0) {
            suspect_[block / 64] &= ~(~0ULL >> (64 - whole) << block % 64);
            begin += whole * kBlockBytes;
            continue;
        }
        const uint64_t stop = std::min(end, BlockEnd(begin));
        if (Bit(suspect_, block)) WriteInBlock(begin, stop, kClean.data(), 0);
        begin = stop;
    }
}

bool LocalShadow::Read(uint64_t begin, uint64_t end, uint8_t* mask, uint32_t& origin) const
{
    std::memset(mask, 0, end - begin);
    bool any = false;
    for (uint64_t stop = 0; begin < end; mask += stop - begin, begin = stop) {
        const uint64_t block = begin / kBlockBytes;
        stop = std::min(end, BlockEnd(begin));
        if (!Bit(suspect_, block)) continue;
        const bool masked = Bit(masked_, block);
        if (masked) std::memcpy(mask, &masks_[begin], stop - begin);
        if (!masked) std::memset(mask, 0xFF, stop - begin);
        if (any || std::memcmp(mask, kClean.data(), stop - begin) == 0) continue;
        any = true;
        origin = masked ? origins_[block] : 0;
    }
    return any;
}

void LocalShadow::Write(uint64_t begin, uint64_t end, const uint8_t* mask, uint32_t origin)
{
    for (uint64_t stop = 0; begin < end; mask += stop - begin, begin = stop) {
        stop = std::min(end, BlockEnd(begin));
        const bool clean = std::memcmp(mask, kClean.data(), stop - begin) == 0;
        if (!clean || Bit(suspect_, begin / kBlockBytes)) WriteInBlock(begin, stop, mask, clean ? 0 : origin);
    }
}

void LocalShadow::Spoil(uint64_t begin, uint64_t end, uint32_t origin)
{
    std::array<uint8_t, kBlockBytes> dirty;  // NOLINT(*-member-init)
    dirty.fill(0xFF);
    for (; begin < end; begin = BlockEnd(begin))
        WriteInBlock(begin, std::min(end, BlockEnd(begin)), dirty.data(), origin);
}

void LocalShadow::WriteInBlock(uint64_t begin, uint64_t end, const uint8_t* mask, uint32_t origin)
{
    const uint64_t block = begin / kBlockBytes;
    uint8_t* const own = &masks_[block * kBlockBytes];
    if (!Bit(suspect_, block) || !Bit(masked_, block)) {
        std::memset(own, Bit(suspect_, block) ? 0xFF : 0, kBlockBytes);
        origins_[block] = 0;
        SetBit(masked_, block, true);
    }
    std::memcpy(&masks_[begin], mask, end - begin);
    if (origin != 0) origins_[block] = origin;
    SetBit(suspect_, block, std::memcmp(own, kClean.data(), kBlockBytes) != 0);
}

}  // namespace glasscore
