// Copies that change a matrix between row-major (ND) and fractal (NZ) layout.
#include <cstring>

#include "units/transfer/transfer.h"

namespace glasscore {
namespace {

constexpr int64_t kMaxNdToNz = 16384;  // Rows, and strides in blocks
constexpr int64_t kMaxNzToNd = 8192;   // Rows and columns

struct NdShape {
    uint64_t rows;
    uint64_t rowBytes;
};

// Packs each matrix as columns of blocks, with zeros after the end of each row. That order, rather than the source's,
// makes each column one run of the destination.
void SplitIntoColumns(const Op& op, const Packed& data)
{
    const auto [rows, rowBytes] = op.Parameters<NdShape>();
    uint8_t* to = data.operand[0];
    const uint8_t* matrix = data.operand[1];
    for (const uint8_t* end = matrix + op.operands[1].region.bytes; matrix < end; matrix += rows * rowBytes) {
        uint64_t column = 0;
        for (; column + kBlockBytes <= rowBytes; column += kBlockBytes) {
            for (uint64_t row = 0; row < rows; row++, to += kBlockBytes)
                std::memcpy(to, matrix + row * rowBytes + column, kBlockBytes);
        }
        if (column == rowBytes) continue;
        std::memset(to, 0, rows * kBlockBytes);
        for (uint64_t row = 0; row < rows; row++, to += kBlockBytes)
            std::memcpy(to, matrix + row * rowBytes + column, rowBytes - column);
    }
}

}  // namespace

void rt::CopyNdToNz(Local dst, const Endpoint& src, const Nd2NzParams& params, Site site)
{
    const Endpoint target(dst);
    Transfer transfer("DataCopy", target, src, site);
    if (!transfer.Runs()) return;
    if (!src.inGm && !(transfer.From() == Space::UB && transfer.To() == Space::L1)) {
        return transfer.Refuse(Text("DataCopy cannot change ND to NZ from ", transfer.From(), " to ", transfer.To()),
                               "change the layout on the way in from GM");
    }
    const uint32_t element = ElementBytes(src);
    const uint64_t matrices = transfer.Take(params.ndNum, "ndNum", 0, kMaxBursts);
    const uint64_t rows = transfer.Take(params.nValue, "nValue", 0, kMaxNdToNz);
    const uint64_t rowBytes = transfer.Take(params.dValue, "dValue") * element;
    if (matrices == 0 || rows == 0 || rowBytes == 0) return;
    const uint64_t blocks = RoundUpToBlock(rowBytes) / kBlockBytes;

    const Region srcRegion =
        Region::Run(AddressOf(src), rowBytes)
            .Repeat(rows, transfer.TakeStride(rows, params.srcDValue, "srcDValue", 1) * element)
            .Repeat(matrices, transfer.TakeStride(matrices, params.srcNdMatrixStride, "srcNdMatrixStride") * element);
    const uint64_t matrixStride =
        transfer.TakeStride(matrices, params.dstNzMatrixStride, "dstNzMatrixStride") * element;
    const Region dstRegion =
        Region::Run(dst.address, kBlockBytes)
            .Repeat(rows, transfer.TakeStride(rows, params.dstNzNStride, "dstNzNStride", 1, kMaxNdToNz) * kBlockBytes)
            .Repeat(blocks,
                    transfer.TakeStride(blocks, params.dstNzC0Stride, "dstNzC0Stride", 1, kMaxNdToNz) * kBlockBytes)
            .Repeat(matrices, matrixStride);
    if (matrixStride % kBlockBytes != 0) {
        transfer.Refuse(Text("DataCopy's dstNzMatrixStride is ", matrixStride,
                             " bytes, so the second matrix would "
                             "not start on a 32-byte block"),
                        Text("make it a multiple of ", kBlockBytes / element, " elements"));
    }
    transfer.RequireDisjoint(dstRegion);
    if (!transfer.Runs()) return;

    const NdShape shape{rows, rowBytes};
    transfer.op.parameters = &shape;
    transfer.op.compute = SplitIntoColumns;
    transfer.op.taint = TaintByMoving;
    transfer.op.repeats = static_cast<uint32_t>(matrices * rows);
    transfer.Move(dstRegion, srcRegion);
}

void rt::CopyNzToNd(const Global& dst, Local src, const Nz2NdParamsFull& params, Site site)
{
    const Endpoint target(dst);
    const Endpoint source(src);
    Transfer transfer("DataCopy", target, source, site);
    if (!transfer.RequireGmAndUb("DataCopy from NZ to ND")) return;
    const uint64_t matrices = transfer.Take(params.ndNum, "ndNum", 0, kMaxBursts);
    if (matrices == 0) return;
    const uint64_t rows = transfer.Take(params.nValue, "nValue", 1, kMaxNzToNd);
    const uint64_t columns = transfer.Take(params.dValue, "dValue", 1, kMaxNzToNd);
    if (transfer.Runs() && columns % kFractalRows != 0) {
        transfer.Refuse(Text("DataCopy's dValue is ", columns, ", but an NZ matrix has a multiple of 16 columns"),
                        "round dValue up, and leave room for the extra columns in dst");
    }
    if (!transfer.Runs()) return;

    const uint64_t element = ElementBytes(source);
    const uint64_t stripBytes = kFractalRows * element;
    const uint64_t strips = columns / kFractalRows;
    const uint64_t fractals = transfer.TakeStride(matrices, params.srcNdMatrixStride, "srcNdMatrixStride", 1, 512);
    const Region srcRegion =
        Region::Run(src.address, stripBytes)
            .Repeat(strips, transfer.TakeStride(strips, params.srcNStride, "srcNStride", 0, 4096) * stripBytes)
            .Repeat(rows, stripBytes)
            .Repeat(matrices, fractals * kFractalRows * stripBytes);
    const Region dstRegion =
        Region::Run(AddressOf(dst), columns * element)
            .Repeat(rows, transfer.TakeStride(rows, params.dstDStride, "dstDStride", 1) * element)
            .Repeat(matrices,
                    transfer.TakeStride(matrices, params.dstNdMatrixStride, "dstNdMatrixStride", 1) * element);
    transfer.RequireDisjoint(dstRegion);
    if (!transfer.Runs()) return;
    transfer.op.repeats = static_cast<uint32_t>(matrices * rows * strips);
    transfer.Move(dstRegion, srcRegion);
}

}  // namespace glasscore
