#include "units/rearrange/picks.h"

#include <cstring>

#include "units/vector/simd.h"
#include "units/vector/sweep.h"

namespace glasscore {
namespace {

bool ReportedAsUnwritten(const Core& core, Site site)
{
    const std::vector<Finding>& all = core.findings.All();
    return std::any_of(all.begin(), all.end(), [&](const Finding& finding) {
        return finding.site.line == site.line && finding.site.file == site.file &&
               std::string_view(finding.code) == "uninitialized";
    });
}

}  // namespace

Picks::Picks(Scratch::Scope& scope, uint32_t* units, uint32_t count, uint32_t unitBytes)
    : ranks_(units), count_(count), unitBytes_(unitBytes), pieces_(scope.Take<Piece>(count))
{
    uint32_t end = 0;
    for (uint32_t i = 0; i < count; i++) end = std::max(end, units[i] + 1);  // kZero wraps to 0
    const uint32_t words = (end + 63) / 64;
    auto* const picked = scope.Take<uint64_t>(words);
    auto* const pickedBefore = scope.Take<uint32_t>(words);
    std::fill_n(picked, words, 0);
    for (uint32_t i = 0; i < count; i++) {
        if (units[i] != kZero) picked[units[i] / 64] |= uint64_t{1} << units[i] % 64;
    }

    for (uint32_t word = 0; word < words; word++) {
        pickedBefore[word] = distinct_;
        for (uint64_t left = picked[word]; left != 0;) {
            // Adding its lowest bit to a run of ones carries just past the run.
            const uint64_t carried = left + (left & -left);
            const auto first = static_cast<uint32_t>(__builtin_ctzll(left));
            const uint32_t length = (carried == 0 ? 64 : static_cast<uint32_t>(__builtin_ctzll(carried))) - first;
            AppendPiece(pieces_, pieceCount_, {(word * 64 + first) * unitBytes, length * unitBytes});
            distinct_ += length;
            left &= carried;
        }
    }

    if (distinct_ == end) return;
    Vectorized([=] {
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t unit = units[i];
            if (unit == kZero) continue;
            const uint64_t below = picked[unit / 64] & ((uint64_t{1} << unit % 64) - 1);
            units[i] = pickedBefore[unit / 64] + static_cast<uint32_t>(__builtin_popcountll(below));
        }
    });
}

Region Picks::In(Local tensor) const
{
    const bool oneRun = pieceCount_ == 0 || (pieceCount_ == 1 && pieces_[0].offset == 0);
    return oneRun ? Region::Run(tensor.address, uint64_t{distinct_} * unitBytes_)
                  : Region::Pieces(tensor.address, pieces_, pieceCount_);
}

template <bool put, uint32_t unitBytes>
void Picks::MoveUnits(uint8_t* dst, const uint8_t* src) const
{
    const uint32_t* const ranks = ranks_;
    for (size_t i = 0, count = count_; i < count; i++) {
        const size_t rank = ranks[i];
        if (put) {
            std::memcpy(dst + rank * unitBytes, src + i * unitBytes, unitBytes);
        } else if (rank != kZero) {
            std::memcpy(dst + i * unitBytes, src + rank * unitBytes, unitBytes);
        } else {
            std::memset(dst + i * unitBytes, 0, unitBytes);
        }
    }
}

template <bool put>
void Picks::Move(const Packed& data) const
{
    switch (unitBytes_) {
        case 1: return MoveUnits<put, 1>(data.operand[0], data.operand[1]);
        case 2: return MoveUnits<put, 2>(data.operand[0], data.operand[1]);
        case 4: return MoveUnits<put, 4>(data.operand[0], data.operand[1]);
        default: return MoveUnits<put, kBlockBytes>(data.operand[0], data.operand[1]);
    }
}

void Picks::Take(const Packed& data) const { Move<false>(data); }

void Picks::TakeIn(Op& op) const
{
    op.compute = [](const Op& issued, const Packed& data) { issued.Parameters<Picks>().Take(data); };
    op.taint = TaintByMoving;
    op.parameters = this;
}

void Picks::PutIn(Op& op) const
{
    TakeIn(op);
    op.compute = [](const Op& issued, const Packed& data) { issued.Parameters<Picks>().Move<true>(data); };
}

Offsets::Offsets(Core& core, Scratch::Scope& scope, const OffsetTable& table, const Region& region, uint32_t unitBytes,
                 Site site)
    : core_(core),
      table_(table),
      unitBytes_(unitBytes),
      count_(static_cast<uint32_t>(region.bytes / sizeof(uint32_t))),
      units_(scope.Take<uint32_t>(count_)),
      bad_(count_)
{
    const Local tensor = table.tensor;
    const uint32_t capacity = core.memory.Capacity(Space::UB);
    const uint32_t end =
        core.buffers.Knows(tensor.buffer) ? std::min(core.buffers[tensor.buffer].end, capacity) : capacity;
    room_ = end - std::min(end, tensor.address);

    core.Peek(table.offsets, region, units_, site);
    const auto shift = static_cast<uint32_t>(__builtin_ctz(unitBytes));
    for (uint32_t i = count_; i-- > 0;) {
        const uint32_t offset = units_[i], place = table.base + offset;
        const bool good = (place & (unitBytes - 1)) == 0 && uint64_t{place} + unitBytes <= room_;
        if (!good) {
            bad_ = i;
            badOffset_ = offset;
        }
        highest_ = std::max(highest_, offset);
        units_[i] = good ? place >> shift : 0;
    }
}

void Offsets::ReportBad(const Op& op, const char* offsetsName, const char* tensorName) const
{
    constexpr uint32_t kShortReach = 65536;  // In elements
    if (AllGood()) {
        if (unitBytes_ > 2 || highest_ < kShortReach * unitBytes_) return;
        if (!core_.settings().Supports("Gather.traits", "short_offsets")) return;
        core_.InRange(highest_, 0, kShortReach * unitBytes_ - 1, op.name, offsetsName, op.site);
        return;
    }
    if (ReportedAsUnwritten(core_, op.site)) return;

    const uint32_t place = table_.base + badOffset_;
    const bool outside = uint64_t{place} + unitBytes_ > room_;
    Finding* finding = core_.Report(outside ? "local-out-of-bounds" : "misaligned", Severity::Error, op.site);
    if (finding == nullptr) return;
    const std::string what = Text(op.name, ": offset number ", bad_, " in ", offsetsName, " is ", badOffset_,
                                  table_.base == 0 ? "" : Text(", which with the base makes ", place));
    if (outside) {
        finding->Says(Text(what, ", but ", tensorName, " has only ", room_, " bytes"))
            .Help(Text("offsets are unsigned, and count bytes from the start of ", tensorName,
                       ": clamp the indices before scaling them"));
    } else {
        finding->Says(Text(what, ", not a multiple of ", unitBytes_))
            .Help(Text("offsets count bytes, not elements or blocks: multiply each index by ", unitBytes_));
    }
}

}  // namespace glasscore
