// DataCopyPad: rows of any length between GM and UB.
#include "units/transfer/recurring_copy.h"

namespace glasscore {
namespace {

constexpr int64_t kMaxRowBytes = (1 << 21) - 1;

// A NaN in every floating-point type, so that a result which leans on arbitrary filler looks wrong.
constexpr uint64_t kArbitraryBits = ~uint64_t{0};

struct PadRegister : CoreState {
    bool set = false;  // By SetPadValue
    uint64_t bits = 0;
};

// The bits that pads are filled with, or null if they are arbitrary.
const uint64_t* PadValue(Core& core, const DataCopyPadParams& pad)
{
    auto& padRegister = core.State<PadRegister>();
    // The instruction takes its value from the register, so isPad overwrites what SetPadValue left there.
    if (pad.isPad) padRegister.bits = pad.paddingValue;
    return pad.isPad || padRegister.set ? &padRegister.bits : nullptr;
}

void MarkFillerUnwritten(Transfer& transfer, Local dst, const RowPadding& padding, uint64_t rows, uint64_t stride)
{
    const auto dataEnd = static_cast<uint32_t>(padding.leftBytes + padding.rowBytes);
    Piece pieces[2];
    uint32_t count = 0;
    if (padding.leftBytes != 0) pieces[count++] = {0, padding.leftBytes};
    if (dataEnd != padding.paddedBytes)
        pieces[count++] = {dataEnd, static_cast<uint32_t>(padding.paddedBytes) - dataEnd};

    Op op(transfer.op.name, transfer.op.pipe, transfer.op.site);
    op.continues = true;
    Operand& filler =
        op.Add("dst", Access::Write, dst, Region::Pieces(dst.address, pieces, count).Repeat(rows, stride));
    filler.role = Role::Scratch;
    filler.alignment = 1;
    transfer.core.Issue(op);
}

void CopyIn(Transfer& transfer, Local dst, const Region& srcRegion, const DataCopyExtParams& params,
            const DataCopyPadParams& pad)
{
    const uint32_t element = ElementBytes(dst);
    const uint64_t left = transfer.Take(pad.leftPadding, "leftPadding", 0, kBlockBytes / element) * element;
    const uint64_t right = transfer.Take(pad.rightPadding, "rightPadding", 0, kBlockBytes / element) * element;
    const bool hasPads = left + right != 0;
    const uint64_t* value = PadValue(transfer.core, pad);
    if (hasPads && element == sizeof(uint64_t) && value != nullptr && *value != 0) {
        transfer.Refuse(Text(transfer.op.name, " can pad ", dst.type, " only with 0"),
                        "pad with 0, and set the pads afterwards if they must hold another value");
    }
    if (!transfer.Runs()) return;

    const uint64_t paddedBytes = RoundUpToBlock(left + params.blockLen + right);
    const RowPadding padding{params.blockLen, static_cast<uint32_t>(left),
                             paddedBytes,     element,
                             !hasPads,        value != nullptr ? *value : kArbitraryBits};
    const uint64_t rows = params.blockCount;
    const uint64_t stride = paddedBytes + uint64_t{params.dstStride} * kBlockBytes;
    padding.ApplyTo(transfer.op);
    transfer.Move(Region::Run(dst.address, paddedBytes).Repeat(rows, stride), srcRegion);
    const Operand& written = transfer.op.operands[0];
    if (hasPads && value == nullptr && dst.buffer != 0 && !written.strays) {
        MarkFillerUnwritten(transfer, dst, padding, rows, stride);
    }
}

}  // namespace

void rt::CopyBytes(const char* api, const Endpoint& dst, const Endpoint& src, const DataCopyExtParams& params,
                   const DataCopyPadParams& padding, Site site)
{
    // With a value or pads, the call also sets or reads the pad register.
    const bool unpadded = !padding.isPad && padding.leftPadding.given == 0 && padding.rightPadding.given == 0;
    const auto key = KeyOf(api, site, dst, src, params.blockCount, uint64_t{params.blockLen},
                           uint64_t{params.srcStride} << 32 | params.dstStride);
    if (unpadded && CopyAgain(key, dst, src)) return;
    Transfer transfer(api, dst, src, site);
    if (!transfer.RequireGmAndUb(api)) return;
    const uint64_t rows = transfer.Take(params.blockCount, "blockCount", 0, kMaxBursts);
    const uint64_t rowBytes = transfer.Take<uint32_t>(params.blockLen, "blockLen", 0, kMaxRowBytes);
    if (!transfer.Runs() || rows == 0 || rowBytes == 0) return;
    if (rowBytes % ElementBytes(src) != 0) {
        return transfer.Refuse(
            Text(api, "'s blockLen is ", rowBytes, " bytes, which is not a whole number of ", TypeOf(src), " elements"),
            "blockLen is in bytes: pass `count * sizeof(T)`");
    }
    transfer.op.repeats = static_cast<uint32_t>(rows);
    const auto rowsOf = [&](const Endpoint& end, uint64_t stride) {
        return Region::Run(AddressOf(end), rowBytes).Repeat(rows, stride);
    };
    if (src.inGm) {
        CopyIn(transfer, dst.local, rowsOf(src, rowBytes + params.srcStride), params, padding);
    } else {
        // The chip also reads the rest of each row's last block, but drops it.
        transfer.Move(rowsOf(dst, rowBytes + params.dstStride),
                      rowsOf(src, RoundUpToBlock(rowBytes) + uint64_t{params.srcStride} * kBlockBytes));
    }
    if (unpadded) KeepCopy(key, transfer);
}

DataCopyExtParams rt::Widen(const DataCopyParams& params, Site site)
{
    Core& core = Core::Current(site);
    const auto fit = [&](Narrow<uint16_t> value, const char* name) {
        return core.Fit(value, "DataCopyPad", name, site);
    };
    if (params.blockCount <= 1) return {params.blockCount, fit(params.blockLen, "blockLen"), 0, 0, 0};
    return {params.blockCount, fit(params.blockLen, "blockLen"), fit(params.srcStride, "srcStride"),
            fit(params.dstStride, "dstStride"), 0};
}

void rt::SetPadValue(uint64_t bits, Site site)
{
    auto& padRegister = Core::Current(site).State<PadRegister>();
    padRegister.set = true;
    padRegister.bits = bits;
}

}  // namespace glasscore
