#include "machine/allocation.h"

#include <cstring>
#include <map>
#include <set>
#include <vector>

#include "machine/calls.h"
#include "machine/origin.h"
#include "machine/text.h"

namespace glasscore {
namespace {

const char* const kNoName = "the device allocation";

const char* LastingText(const std::string& text)
{
    static auto& mutex = *new std::mutex;
    static auto& texts = *new std::set<std::string>;
    const std::lock_guard lock(mutex);
    return texts.insert(text).first->c_str();
}

// Bytes in one state.
struct Tally {
    uint32_t state;
    ByteRange first;
    uint64_t bytes = 0;
    uint64_t ranges = 0;
    uint64_t end = 0;

    void Add(ByteRange part)
    {
        if (bytes == 0 || part.begin != end) ranges++;
        if (ranges == 1) first.Include(part);
        bytes += part.Bytes();
        end = part.end;
    }

    std::string Where() const
    {
        return Text("bytes ", first.begin, " to ", first.end - 1,
                    ranges > 1 ? Text(" and ", ranges - 1, ranges > 2 ? " more ranges" : " more range") : "");
    }
};

void ReportUnwritten(const Allocation& allocation, const Tally& tally, uint64_t readBytes, Finding& finding)
{
    const uint64_t written = readBytes - tally.bytes, permille = written * 1000 / readBytes;
    finding
        .Says(Text("nothing wrote ", tally.Where(), " of ", allocation.Label(), ": ", written, " of ", readBytes,
                   " bytes (", permille / 10, ".", permille % 10, "%) were written"),
              "the host reads them here")
        .Help(written == 0 ? "no store reached this memory: check that the kernel was launched, that its loop runs, "
                             "and that it stores to this argument"
                           : "check each block's offset and length, and that the tail is stored; on the chip these "
                             "bytes keep whatever was there before");
    if (!SameSite(allocation.site, finding.site)) finding.Also(allocation.site, "allocated here");
}

void ReportArbitrary(const Allocation& allocation, const Tally& tally, Site readAt, Findings& findings)
{
    const Origin origin = OriginAt(tally.state);
    const Call store = CallAt(origin.store);
    const Severity severity = origin.trailing ? Severity::Warning : Severity::Error;
    Finding* finding = findings.Add(origin.Code(), severity, store.site, origin.Place());
    if (finding == nullptr) return;
    const std::string value = origin.Describe(*finding);
    finding->Says(Text(store.name, " stores a value that ", value, " in ", tally.Where(), " of ", allocation.Label()),
                  Text(tally.bytes, " such bytes are stored here"));
    finding->Also(readAt, "the host reads them here");
    if (origin.kind == Origin::Kind::Buffer && origin.call == origin.store)
        finding->help += "; if a call should have filled this tensor, note that calls take their destination first";
    if (origin.trailing)
        finding->Help(
            "this is harmless if the host ignores these bytes; `DataCopyPad` stores exactly the bytes that it is "
            "given");
}

}  // namespace

Allocation::Allocation(const Layout& layout, bool defined, Site madeAt)
    : kind(layout.kind),
      address(layout.address),
      bytes(layout.bytes),
      padding(layout.padding),
      host(layout.host),
      site(madeAt),
      contents(layout.host, layout.bytes, defined),
      label_(kNoName)
{
}

void Allocation::NameAfter(const std::string& parameter)
{
    if (!parameter.empty()) label_ = LastingText(Text("`", parameter, "`"));
}

void Allocation::CopiedFrom(const Allocation& source, ByteRange from, uint64_t to)
{
    std::vector<std::pair<ByteRange, uint32_t>> undefined;
    source.contents.ForEachUndefined(from,
                                     [&](ByteRange part, uint32_t state) { undefined.emplace_back(part, state); });
    HostWrote({to, to + from.Bytes()});
    for (const auto& [part, state] : undefined) {
        contents.Mark({part.begin - from.begin + to, part.end - from.begin + to}, state);
    }
}

void Allocation::HostReads(ByteRange range, Site readAt, Findings& findings, Severity unwritten) const
{
    std::vector<Tally> tallies;
    contents.ForEachUndefined(range, [&](ByteRange part, uint32_t state) {
        const auto known = std::find_if(tallies.begin(), tallies.end(), [&](auto& one) { return one.state == state; });
        (known != tallies.end() ? *known : tallies.emplace_back(Tally{state, {}})).Add(part);
    });
    // Several outputs may be allocated by one line and read by another, so their names tell them apart.
    const Site identity = Label() != kNoName ? Site::AtCode(Label()) : site;
    for (const Tally& tally : tallies) {
        if (tally.state != Contents::kUnwritten) {
            ReportArbitrary(*this, tally, readAt, findings);
        } else if (Finding* finding = findings.Add("unwritten-output", unwritten, readAt, identity)) {
            ReportUnwritten(*this, tally, range.Bytes(), *finding);
        }
    }
}

void Allocation::FindHostWrites()
{
    std::vector<std::pair<ByteRange, uint32_t>> undefined;
    contents.ForEachUndefined({0, bytes}, [&](ByteRange part, uint32_t state) { undefined.emplace_back(part, state); });
    uint64_t left = 0;
    for (const auto& [part, state] : undefined) {
        // The host may have replaced an arbitrary value, and we could not tell.
        uint64_t writtenFrom = part.begin;
        for (uint64_t at = (part.begin + 3) / 4 * 4; state == Contents::kUnwritten && at + 4 <= part.end; at += 4) {
            if (std::memcmp(host + at, &kPoisonWord, 4) != 0) continue;
            if (writtenFrom < at) HostWrote({writtenFrom, at});
            writtenFrom = at + 4;
            left += 4;
        }
        HostWrote({writtenFrom, part.end});
    }
    if (left == 0) HostWrote({0, bytes});
}

}  // namespace glasscore
