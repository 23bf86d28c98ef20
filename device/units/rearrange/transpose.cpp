// Transpose and TransDataTo5HD. Once packed, each operand is a stack of matrices.
#include "glasscore/abi/transpose.h"

#include "units/rearrange/apart.h"
#include "units/rearrange/raw_address.h"
#include "units/vector/number_modes.h"
#include "units/vector/sweep.h"

namespace glasscore {
namespace {

constexpr uint32_t kTileRows = 16;
constexpr const char* kListApi = "TransDataTo5HD";

struct Matrix {
    uint32_t rows;
    uint32_t columns;
};

template <typename Bits>
void TransposeEach(const Op& op, const Packed& data)
{
    const size_t rows = op.Parameters<Matrix>().rows, columns = op.Parameters<Matrix>().columns;
    auto* dst = data.As<Bits>(0);
    const auto* src = data.As<Bits>(1);
    for (const Bits* end = src + op.operands[1].region.bytes / sizeof(Bits); src != end; src += rows * columns) {
        for (size_t column = 0; column < columns; column++) {
            for (size_t row = 0; row < rows; row++) *dst++ = src[row * columns + column];
        }
    }
}

void IssueTranspose(Core& core, Op& op, const Matrix& matrix)
{
    const uint32_t bits = BitsOf(op.operands[0].type);
    op.compute = bits == 8 ? TransposeEach<uint8_t> : bits == 16 ? TransposeEach<uint16_t> : TransposeEach<uint32_t>;
    op.taint = TaintByMoving;
    op.parameters = &matrix;
    core.Issue(op);
}

// The manual's size, on the chips that use the work tensor at all.
uint64_t WorkBytes(const Core& core, bool toNhwc, uint32_t channels, uint32_t elementBytes)
{
    if (!core.settings().Supports("Transpose.traits", "uses_work")) return 0;
    const uint64_t tile = uint64_t{elementBytes == 1 ? 2 * kTileRows : kTileRows} * kBlockBytes;
    return (toNhwc ? channels + 2 : 2 * channels + 1) * tile;
}

void RequireType(Core& core, const char* key, const char* transposeType, DType type, Site site)
{
    if (NumberModes::Of(core).Supports(core, key, NameOf(type))) return;
    RefuseOnChip(core, site, Text("Transpose of ", type, " with ", transposeType),
                 "for a 16 x 16 tile of any 16-bit type, call `Transpose(dst, src)`; otherwise use TransDataTo5HD");
}

void TransposeChannels(Core& core, Local dst, Local src, Local work, const TransposeParamsExt& params, Site site)
{
    constexpr int64_t kMaxExtent = 4095;
    constexpr const char* kApi = "Transpose";
    const uint32_t size = BitsOf(src.type) / 8, images = core.Fit(params.nSize, kApi, "nSize", site);
    const int64_t pixels =
        int64_t{core.Fit(params.hSize, kApi, "hSize", site)} * core.Fit(params.wSize, kApi, "wSize", site);
    if (!core.InRange(params.cSize.given, 0, kMaxExtent, kApi, "cSize", site)) return;
    if (!core.InRange(pixels, 0, kMaxExtent, kApi, "hSize * wSize", site)) return;
    const uint32_t channels = params.cSize, plane = static_cast<uint32_t>(pixels);
    const uint64_t bytes = uint64_t{images} * channels * plane * size;
    if (bytes == 0 ||
        !core.InRange(static_cast<int64_t>(bytes), 0, core.memory.Capacity(Space::UB), kApi, "the size in bytes", site))
        return;
    if (plane * size % kBlockBytes != 0) {
        if (Finding* finding = core.Report("bad-parameter", Severity::Error, site)) {
            finding->Says(Text("Transpose: hSize * wSize elements make ", plane * size, " bytes, not a multiple of 32"))
                .Help(Text("pad hSize * wSize to a multiple of ", kBlockBytes / size));
        }
    }

    const bool toNhwc = params.transposeType == TransposeType::TRANSPOSE_NCHW2NHWC;
    Op op(kApi, Pipe::V, site);
    op.repeats = static_cast<uint32_t>(CeilDiv(bytes, kRepeatBytes));
    op.Add("dst", Access::Write, dst, Region::Run(dst.address, bytes));
    op.Add("src", Access::Read, src, Region::Run(src.address, bytes));
    if (const uint64_t needed = WorkBytes(core, toNhwc, channels, size); needed != 0) {
        op.Add("sharedTmpBuffer", Access::Write, work, Region::Run(work.address, needed)).role = Role::Scratch;
    }
    CheckApart(core, op, 0, op.operandCount);
    CheckApart(core, op, 1, op.operandCount);
    IssueTranspose(core, op, toNhwc ? Matrix{channels, plane} : Matrix{plane, channels});
}

// One side of TransDataTo5HD: a block, or half of one, at each of sixteen addresses.
class BlockList {
public:
    BlockList(Core& core, const char* name, const Local* list, bool highHalf, uint32_t repeats, uint32_t stride,
              Site site)
        : name_(name), stride_(stride), tensor_(list[0])
    {
        const bool halves = BitsOf(tensor_.type) == 8;
        const uint32_t bytes = halves ? kBlockBytes / 2 : kBlockBytes;
        const uint64_t step = uint64_t{stride} * kBlockBytes;
        // A lone repeat has its stride added first.
        const uint64_t skip = repeats == 1 ? step : 0;
        const Local* const end = list + kAddressListSize;
        tensor_ = *std::min_element(list, end, [](Local a, Local b) { return a.address < b.address; });
        sweep_ = {tensor_.address + skip,   step, uint64_t{repeats} * kAddressListSize * bytes,
                  kAddressListSize * bytes, 0,    pieces_};
        for (const Local* entry = list; entry != end; entry++) {
            const uint32_t offset = entry->address - tensor_.address + (halves && highHalf ? bytes : 0);
            AppendPiece(pieces_, sweep_.pieceCount, {offset, bytes});
        }

        const bool oneBuffer = std::all_of(list, end, [&](Local entry) { return entry.buffer == tensor_.buffer; });
        for (int32_t i = 0; i < kAddressListSize; i++) {
            if (list[i].address != tensor_.address) CheckAligned(core, list[i], i, site);
            if (!oneBuffer) CheckInside(core, list[i], i, skip + (repeats - 1) * step + kBlockBytes, site);
        }
        if (!oneBuffer) tensor_ = {tensor_.address, 0, Buffers::Whole(Space::UB), Position::VECCALC, tensor_.type};
    }
    BlockList(const BlockList&) = delete;
    BlockList& operator=(const BlockList&) = delete;

    const Sweep& sweep() const { return sweep_; }
    void AddTo(Op& op, Access access) const
    {
        op.Add(name_, access, tensor_, sweep_.Whole()).repeatStride = static_cast<uint16_t>(stride_);
    }

private:
    void CheckAligned(Core& core, Local entry, int32_t index, Site site) const
    {
        if (entry.address % kBlockBytes == 0) return;
        if (Finding* finding = core.Report("misaligned", Severity::Error, site)) {
            finding
                ->Says(Text(kListApi, ": ", name_, "[", index, "] is at UB byte ", entry.address,
                            ", not a multiple of 32"))
                .Help("pad each row to a multiple of 32 bytes");
        }
    }

    // An op's operand has one buffer, so a list that spans several checks its own bounds.
    void CheckInside(Core& core, Local entry, int32_t index, uint64_t reach, Site site) const
    {
        const uint64_t end = core.buffers.Knows(entry.buffer) ? core.buffers[entry.buffer].end : 0;
        if (entry.address + reach <= end) return;
        if (Finding* finding = core.Report("local-out-of-bounds", Severity::Error, site)) {
            finding
                ->Says(Text(kListApi, ": ", name_, "[", index, "] reaches ", entry.address + reach - end,
                            " bytes past its buffer"))
                .Help(
                    "set all 16 entries and check the repeat stride: with repeatTimes = 1 the chip adds it once, so "
                    "pass 0");
        }
    }

    const char* name_;
    uint32_t stride_;
    Local tensor_;
    Piece pieces_[kAddressListSize]{};
    Sweep sweep_{};
};

// GetPhyAddr gives a UB address, or a host pointer in the vendor's CPU mode.
std::array<Local, kAddressListSize> TensorsAt(Core& core, const uint64_t* addresses, DType type)
{
    std::array<Local, kAddressListSize> list;
    for (size_t i = 0; i < list.size(); i++) {
        Space space = Space::UB;
        auto address = static_cast<uint32_t>(std::min(addresses[i], LocalMemory::kSpan));
        core.memory.Locate(addresses[i], space, address);
        list[i] = TensorAt(core, address, type);
    }
    return list;
}

}  // namespace

namespace rt {

void TransposeTile(Local dst, Local src, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::V)) return;
    constexpr uint32_t kBytes = kTileRows * kBlockBytes;
    Op op("Transpose", Pipe::V, site);
    op.repeats = kBytes / kRepeatBytes;
    op.Add("dst", Access::Write, dst, Region::Run(dst.address, kBytes));
    op.Add("src", Access::Read, src, Region::Run(src.address, kBytes));
    const Overlap overlap =
        OverlapOf(Sweep::Dense(dst.address, kBytes, kBytes), Sweep::Dense(src.address, kBytes, kBytes));
    if (overlap != Overlap::Safe) ReportOverlap(core, op, 1, overlap);
    IssueTranspose(core, op, {kTileRows, kTileRows});
}

void TransposeShaped(Local dst, Local src, Local work, const TransposeParamsExt& params, Site site)
{
    Core& core = Core::Current(site);
    const TransposeType type = params.transposeType;
    if (!core.Has(Pipe::V) || type == TransposeType::TRANSPOSE_TYPE_NONE) return;
    if (type == TransposeType::TRANSPOSE_ND2ND_B16) {
        core.InRange(params.hSize.given, kTileRows, kTileRows, "Transpose", "hSize", site);
        core.InRange(params.wSize.given, kTileRows, kTileRows, "Transpose", "wSize", site);
        RequireType(core, "Transpose.TRANSPOSE_ND2ND_B16", "TRANSPOSE_ND2ND_B16", src.type, site);
        TransposeTile(dst, src, site);
    } else if (type == TransposeType::TRANSPOSE_NCHW2NHWC || type == TransposeType::TRANSPOSE_NHWC2NCHW) {
        RequireType(core, "Transpose.NCHW", "NCHW and NHWC", src.type, site);
        TransposeChannels(core, dst, src, work, params, site);
    } else if (Finding* finding = core.Report("bad-parameter", Severity::Error, site)) {
        finding->Says("this form of Transpose does not take that transposeType")
            .Help("pass TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC or TRANSPOSE_NHWC2NCHW");
    }
}

void TransposeBlocks(const Local* dst, const Local* src, const TransDataTo5HDParams& params, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::V)) return;
    Op op(kListApi, Pipe::V, site);
    const uint32_t repeats = core.Fit(params.repeatTimes, kListApi, "repeatTimes", site);
    if (repeats == 0) return;
    const BlockList to(core, "dstList", dst, params.dstHighHalf, repeats,
                       core.Fit(params.dstRepStride, kListApi, "dstRepStride", site), site);
    const BlockList from(core, "srcList", src, params.srcHighHalf, repeats,
                         core.Fit(params.srcRepStride, kListApi, "srcRepStride", site), site);
    op.repeats = repeats * (kAddressListSize * kBlockBytes / kRepeatBytes);
    to.AddTo(op, Access::Write);
    from.AddTo(op, Access::Read);
    if (OverlapOf(to.sweep(), from.sweep()) == Overlap::AcrossRepeats)
        ReportOverlap(core, op, 1, Overlap::AcrossRepeats);
    IssueTranspose(core, op, {kAddressListSize, std::min(kBlockBytes * 8 / BitsOf(src[0].type), kTileRows)});
}

void TransposeBlocksAt(DType type, const uint64_t* dst, const uint64_t* src, const TransDataTo5HDParams& params,
                       Site site)
{
    Core& core = Core::Current(site);
    TransposeBlocks(TensorsAt(core, dst, type).data(), TensorsAt(core, src, type).data(), params, site);
}

void TransposeBlocksListedIn(DType type, Local dst, Local src, const TransDataTo5HDParams& params, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::V)) return;
    uint64_t addresses[2][kAddressListSize];
    Op load(kListApi, Pipe::V, site);
    load.Add("dst", Access::Read, dst, Region::Run(dst.address, sizeof addresses[0])).role = Role::Address;
    load.Add("src", Access::Read, src, Region::Run(src.address, sizeof addresses[1])).role = Role::Address;
    load.compute = [](const Op&, const Packed&) {};
    core.Issue(load);
    for (size_t side = 0; side < 2; side++)
        core.Peek(load.operands[side].local, load.operands[side].region, addresses[side], site);
    TransposeBlocksAt(type, addresses[0], addresses[1], params, site);
}

}  // namespace rt
}  // namespace glasscore
