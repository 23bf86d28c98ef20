#include "machine/origin.h"

#include <cstring>
#include <tuple>

#include "machine/calls.h"
#include "machine/interner.h"
#include "machine/text.h"

namespace glasscore {
namespace {

using OriginKey = std::tuple<Origin::Kind, Space, const void*, uint32_t, const void*, uint32_t, uint32_t, bool>;
auto& origins = *new Interner<OriginKey, Origin>;

}  // namespace

uint32_t InternOrigin(const Origin& origin)
{
    return origins.Id({origin.kind, origin.space, origin.place.file, origin.place.line, origin.label, origin.call,
                       origin.store, origin.trailing},
                      origin);
}

Origin OriginAt(uint32_t id) { return origins.At(id); }

Site Origin::Place() const { return CallAt(call).site; }

std::string Origin::Describe(Finding& finding) const
{
    Call reader = CallAt(call);
    if (SameSite(reader.site, finding.site)) reader.site = Site::None();
    const auto bufferName = [&] {
        return place.file != nullptr ? finding.NameAt(place, "the buffer is set aside here") : NameOf(space);
    };
    switch (kind) {
        case Kind::Buffer:
            finding.Also(reader.site, Text(reader.name, " reads the unwritten lanes here"));
            finding.Help(
                "local memory holds whatever the last kernel left: write every lane that is used (`Duplicate` fills "
                "a buffer), or leave these lanes out with a smaller count or a mask");
            return Text("nothing wrote to ", bufferName());
        case Kind::PastBuffer:
            finding.Also(reader.site, Text(reader.name, " reads past the buffer here"));
            finding.Help("make the buffer larger, or the count smaller: `InitBuffer` takes bytes, not elements");
            return Text("was read from outside ", bufferName());
        case Kind::Allocation:
            finding.Also(reader.site, Text(reader.name, " reads the unwritten bytes here"));
            finding.Also(place, "allocated here");
            finding.Help("device memory is not cleared: write it first, in a kernel or with `aclrtMemset`");
            return Text("nothing wrote to ", label);
        case Kind::PastAllocation:
            finding.Also(reader.site, Text(reader.name, " reads past the end here"));
            finding.Help(
                "leave the extra lanes out of the result, or load exactly the bytes that exist with `DataCopyPad`");
            return Text("was read from past the end of ", label);
        case Kind::Arbitrary: break;
    }
    finding.Also(reader.site, Text(reader.name, " leaves these lanes arbitrary"));
    finding.Help("write these lanes before they are used, or leave them out with a smaller count or a mask");
    return Text(reader.name, " left arbitrary");
}

void FillPoison(uint8_t* bytes, uint64_t count, uint64_t address)
{
    const uint64_t word = address % 2 == 0 ? kPoisonWord : kPoisonWord >> 8 | kPoisonWord << 56;
    for (; count >= sizeof word; count -= sizeof word, bytes += sizeof word) std::memcpy(bytes, &word, sizeof word);
    std::memcpy(bytes, &word, count);
}

}  // namespace glasscore
