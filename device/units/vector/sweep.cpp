#include "units/vector/sweep.h"

namespace glasscore {
namespace {

Region OneRepeat(const Sweep& sweep, uint64_t address)
{
    return sweep.pieces == nullptr ? Region::Run(address, sweep.run)
                                   : Region::Pieces(address, sweep.pieces, sweep.pieceCount);
}

// From a repeat's address to just past its highest byte.
uint64_t Reach(const Sweep& sweep) { return OneRepeat(sweep, 0).End(); }

bool SameShape(const Sweep& first, const Sweep& second)
{
    if (first.run != second.run || first.pieceCount != second.pieceCount) return false;
    return std::equal(first.pieces, first.pieces + first.pieceCount, second.pieces,
                      [](Piece a, Piece b) { return a.offset == b.offset && a.bytes == b.bytes; });
}

bool Share(const Region& first, const Region& second) { return !SharedBytes(first, second).Empty(); }

// Two operands that are the same bytes in the same order: only the distance between two repeats matters.
bool RepeatsCollide(const Sweep& sweep)
{
    const uint64_t reach = Reach(sweep), repeats = sweep.Repeats();
    for (uint64_t later = 1; later < repeats && later * sweep.step < reach; later++) {
        if (Share(sweep.At(0), sweep.At(later))) return true;
    }
    return false;
}

}  // namespace

Region Sweep::At(uint64_t repeat) const
{
    Region region = OneRepeat(*this, address + repeat * step);
    const uint64_t left = bytes - repeat * run;
    return left < run ? region.Truncate(left) : region;
}

Region Sweep::Scattered() const
{
    Region region = OneRepeat(*this, address);
    region.Repeat(Repeats(), step);
    return bytes < region.bytes ? region.Truncate(bytes) : region;
}

Overlap OverlapOfNearby(const Sweep& dst, const Sweep& src)
{
    if (dst.bytes == 0 || src.bytes == 0) return Overlap::Safe;
    const uint64_t dstReach = Reach(dst), srcReach = Reach(src);
    const uint64_t dstRepeats = dst.Repeats(), srcRepeats = src.Repeats();
    const ByteRange dstSpan{dst.address, dst.address + (dstRepeats - 1) * dst.step + dstReach};
    if (!dstSpan.Overlaps({src.address, src.address + (srcRepeats - 1) * src.step + srcReach})) return Overlap::Safe;

    const bool sameShape = SameShape(dst, src);
    if (sameShape && dst.address == src.address && dst.step == src.step) {
        return RepeatsCollide(dst) ? Overlap::AcrossRepeats : Overlap::Safe;
    }
    if (!Share(dst.Whole(), src.Whole())) return Overlap::Safe;

    Overlap worst = Overlap::Safe;
    for (uint64_t reader = 0; reader < srcRepeats; reader++) {
        const uint64_t begin = src.address + reader * src.step;
        // Skips the writers that end before this repeat's source begins.
        const bool ahead = dst.step != 0 && begin >= dst.address + dstReach;
        uint64_t writer = ahead ? (begin - dst.address - dstReach) / dst.step + 1 : 0;
        for (; writer <= reader && writer < dstRepeats; writer++) {
            const uint64_t at = dst.address + writer * dst.step;
            if (at >= begin + srcReach) break;
            if (!Share(dst.At(writer), src.At(reader))) {
                if (dst.step == 0) break;
            } else if (writer < reader) {
                return Overlap::AcrossRepeats;
            } else if (!sameShape || at != begin) {
                worst = Overlap::WithinRepeat;
            }
        }
    }
    return worst;
}

void ReportOverlap(Core& core, const Op& op, uint32_t source, Overlap overlap)
{
    Finding* finding = core.Report("bad-parameter", Severity::Error, op.site);
    if (finding == nullptr) return;
    const Operand &dst = op.operands[0], &src = op.operands[source];
    const ByteRange shared = SharedBytes(dst.region, src.region);
    const std::string where = Text("UB bytes ", shared.begin, " to ", shared.end);
    if (overlap == Overlap::WithinRepeat) {
        finding->Says(Text(op.name, ": ", dst.name, " and ", src.name, " partly overlap, at ", where),
                      "within a repeat they must be the same bytes, or share none");
    } else {
        finding->Says(Text(op.name, ": a repeat reads through ", src.name, " what an earlier repeat wrote to ",
                           dst.name, "; they overlap at ", where),
                      "repeats are pipelined, so the chip may read the old value");
    }
    finding->Help(Text("write the result to another tensor, or make ", dst.name, " and ", src.name,
                       " the same tensor with the same strides, and keep its repeats apart"));
}

}  // namespace glasscore
