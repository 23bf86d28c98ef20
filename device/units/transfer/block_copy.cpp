// DataCopy in whole blocks: by a count of elements, or by DataCopyParams.
#include "glasscore/abi/floats.h"
#include "units/transfer/recurring_copy.h"

namespace glasscore {
namespace {

// What one step of blockLen and of the destination's gap stands for. The source's gap is always in blocks.
uint64_t UnitBytes(Space to)
{
    if (to == Space::BiasTable) return 64;
    return to == Space::FixpipeBuffer ? 128 : kBlockBytes;
}

__attribute__((cold, noinline)) void ReportTruncated(Transfer& transfer, uint64_t count, DType type)
{
    Finding* finding = transfer.core.Report("copy-truncated", Severity::Warning, transfer.op.site);
    if (finding == nullptr) return;
    const uint64_t perBlock = LanesPerBlock(type);
    const uint64_t lost = count % perBlock;
    const bool canPad = (transfer.From() == Space::GM || transfer.To() == Space::GM) &&
                        (transfer.From() == Space::UB || transfer.To() == Space::UB) &&
                        transfer.core.settings().Supports("DataCopyPad", NameOf(type));
    std::string help = Text("round the count up to ", count - lost + perBlock, ", if both tensors have room for that");
    if (canPad) {
        help =
            Text("copy the exact length with `DataCopyPad(dst, src, DataCopyExtParams{1, count * sizeof(T), 0, 0, 0}",
                 transfer.To() == Space::UB ? ", DataCopyPadExtParams<T>{})`" : ")`", ", or ", help);
    }
    finding
        ->Says(Text("DataCopy moves whole 32-byte blocks, so ", count, " elements of ", type, " become ", count - lost),
               Text(lost, lost == 1 ? " trailing element is" : " trailing elements are", " not copied"))
        .Help(help);
}

void HalvesToFloats(const Op& op, const Packed& data)
{
    for (uint64_t i = 0; i < op.operands[1].region.bytes / sizeof(uint16_t); i++) {
        data.As<float>(0)[i] = HalfBitsToFloat(data.As<uint16_t>(1)[i]);
    }
}

// How many times larger the data becomes on its way.
uint64_t SetUpConversion(Transfer& transfer, DType dstType, DType srcType)
{
    if (transfer.To() == Space::BiasTable && dstType == DType::Float && srcType == DType::Half) {
        transfer.op.compute = HalvesToFloats;
        return 2;
    }
    if (dstType != srcType) {
        transfer.Refuse(Text(transfer.op.name, " from ", transfer.From(), " to ", transfer.To(), " cannot turn ",
                             srcType, " into ", dstType),
                        "convert with Cast, or view the same bytes as another type with ReinterpretCast");
    }
    return 1;
}

uint16_t GmAlignment(const Transfer& transfer, const Endpoint& src)
{
    const bool withUb = transfer.From() == Space::UB || transfer.To() == Space::UB;
    return static_cast<uint16_t>(withUb ? ElementBytes(src) : 1);
}

[[gnu::always_inline]] inline auto KeyOfCopy(const Endpoint& dst, const Endpoint& src, uint32_t count, Site site)
{
    return KeyOf("DataCopy", site, dst, src, uint64_t{count});
}

[[gnu::noinline]] void CopyCountAnew(const Endpoint& dst, const Endpoint& src, uint32_t count, Site site)
{
    Transfer transfer("DataCopy", dst, src, site);
    if (!transfer.Runs()) return;
    constexpr uint64_t kBlockBits = uint64_t{8} * kBlockBytes;
    const uint64_t bits = uint64_t{count} * BitsOf(TypeOf(src));
    if (bits % kBlockBits != 0) ReportTruncated(transfer, count, TypeOf(src));
    const uint64_t bytes = bits / kBlockBits * kBlockBytes;
    transfer.Move(Region::Run(AddressOf(dst), bytes), Region::Run(AddressOf(src), bytes), GmAlignment(transfer, src));
    KeepCopy(KeyOfCopy(dst, src, count, site), transfer);
}

}  // namespace

void rt::CopyCount(const Endpoint& dst, const Endpoint& src, uint32_t count, Site site)
{
    if (!CopyAgain(KeyOfCopy(dst, src, count, site), dst, src)) CopyCountAnew(dst, src, count, site);
}

void rt::CopyBlocks(const char* api, const Endpoint& dst, const Endpoint& src, const DataCopyParams& params, Site site)
{
    const auto key = KeyOf(api, site, dst, src, params.blockCount, params.blockLen, params.srcStride, params.dstStride);
    if (CopyAgain(key, dst, src)) return;
    Transfer transfer(api, dst, src, site);
    if (!transfer.Runs()) return;
    const uint64_t unit = UnitBytes(transfer.To());
    const uint64_t bursts = transfer.Take(params.blockCount, "blockCount", 0, kMaxBursts);
    const uint64_t srcBytes = transfer.Take(params.blockLen, "blockLen") * unit;
    const uint64_t dstBytes = srcBytes * SetUpConversion(transfer, TypeOf(dst), TypeOf(src));
    uint64_t srcStride = transfer.TakeStride(bursts, params.srcStride, "srcStride") * kBlockBytes;
    uint64_t dstStride = transfer.TakeStride(bursts, params.dstStride, "dstStride") * unit;
    if (bursts == 0 || srcBytes == 0) return;
    // Into the fixpipe buffer the gaps run from start to start.
    if (transfer.To() != Space::FixpipeBuffer) {
        srcStride += srcBytes;
        dstStride += dstBytes;
    }
    const Region dstRegion = Region::Run(AddressOf(dst), dstBytes).Repeat(bursts, dstStride);
    if (dstStride < dstBytes) transfer.RequireDisjoint(dstRegion);
    if (!transfer.Runs()) return;
    transfer.op.repeats = static_cast<uint32_t>(bursts);
    transfer.Move(dstRegion, Region::Run(AddressOf(src), srcBytes).Repeat(bursts, srcStride),
                  GmAlignment(transfer, src));
    KeepCopy(key, transfer);
}

}  // namespace glasscore
