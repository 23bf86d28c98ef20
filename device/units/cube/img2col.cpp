#include "units/cube/img2col.h"

#include <cstring>

namespace glasscore {
namespace {

struct Pixel {
    int64_t y;
    int64_t x;
};

// A stretch of a row of the matrix that comes from one pixel of one plane.
struct Cell {
    uint64_t plane;
    Pixel offset;    // In the window
    uint64_t bytes;  // Of each pixel of the plane
    uint64_t at;     // In the selected row
};

// A load, worked out cell by cell.
class Plan {
public:
    Plan(const Img2Col& load, DType type, bool intoL0B, Scratch::Scope& scratch)
        : load_(load),
          type_(type),
          intoL0B_(intoL0B),
          wholePlanes_(load.channelBytes / kBlockBytes),
          rows_(RoundUp(load.rows.Count(), kFractalRows)),
          blocks_(RoundUp(load.blocks.Count(), load.transposes ? FractalsPerSquare(type) : 1))
    {
        PlaceWindows(scratch);
        ListCells(scratch);
        FindSource();
    }

    // The whole planes that it reads, and the narrow one.
    Region WholeRegion(uint64_t address) const
    {
        return Region::Run(address + (planes_.begin * PlanePixels() + pixels_.begin) * kBlockBytes,
                           pixels_.Bytes() * kBlockBytes)
            .Repeat(planes_.Bytes(), PlanePixels() * kBlockBytes);
    }

    Region NarrowRegion(uint64_t address) const
    {
        const uint64_t bytes = readsNarrow_ ? load_.channelBytes % kBlockBytes : 0;
        return Region::Run(address + wholePlanes_ * PlanePixels() * kBlockBytes + pixels_.begin * bytes,
                           pixels_.Bytes() * bytes);
    }

    uint64_t Fractals() const
    {
        if (!intoL0B_) return rows_ / kFractalRows * blocks_;
        return CeilDiv(load_.rows.Count(), LanesPerBlock(type_)) * (blocks_ / FractalsPerSquare(type_));
    }

    void Run(const Op& op, const Packed& data, uint64_t padBits) const
    {
        if (!load_.transposes) return Unfold(data, padBits, data.operand[0]);
        Scratch::Scope scratch(Core::Current(op.site).scratch);
        auto* const matrix = scratch.Take<uint8_t>(rows_ * blocks_ * kBlockBytes);
        Unfold(data, padBits, matrix);
        Transpose(matrix, data.operand[0]);
    }

    uint64_t PadBits() const { return load_.padBits; }

private:
    uint64_t PlanePixels() const { return load_.down.size * load_.across.size; }

    void PlaceWindows(Scratch::Scope& scratch)
    {
        corners_ = scratch.Take<Pixel>(load_.rows.Count());
        const uint64_t places = load_.across.Places();
        for (uint64_t i = 0; i < load_.rows.Count(); i++) {
            const uint64_t row = load_.rows.At(i);
            corners_[i] = {static_cast<int64_t>(row / places) * load_.down.stride - load_.down.padBefore,
                           static_cast<int64_t>(row % places) * load_.across.stride - load_.across.padBefore};
        }
    }

    void ListCells(Scratch::Scope& scratch)
    {
        const uint64_t window = load_.down.filter * load_.across.filter, narrow = load_.channelBytes % kBlockBytes;
        cells_ = scratch.Take<Cell>(load_.blocks.Count() * (narrow != 0 ? kBlockBytes / narrow : 1));
        const auto add = [&](uint64_t plane, uint64_t place, uint64_t bytes, uint64_t at) {
            const auto y = static_cast<int64_t>(place) / load_.across.filter;
            const auto x = static_cast<int64_t>(place) % load_.across.filter;
            cells_[cellCount_++] = {plane, {y * load_.down.dilation, x * load_.across.dilation}, bytes, at};
        };
        for (uint64_t i = 0; i < load_.blocks.Count(); i++) {
            const uint64_t block = load_.blocks.At(i), plane = block / window;
            if (plane < wholePlanes_) {
                add(plane, block % window, kBlockBytes, i * kBlockBytes);
                planes_.Include({plane, plane + 1});
                continue;
            }
            for (uint64_t at = 0; narrow != 0 && at < kBlockBytes; at += narrow) {
                const uint64_t place = ((block - wholePlanes_ * window) * kBlockBytes + at) / narrow;
                if (place >= window) break;
                add(wholePlanes_, place, narrow, i * kBlockBytes + at);
                readsNarrow_ = true;
            }
        }
    }

    // The index in its plane of the pixel under a cell, or -1 for padding.
    int64_t PixelAt(uint64_t row, const Cell& cell) const
    {
        const int64_t y = corners_[row].y + cell.offset.y, x = corners_[row].x + cell.offset.x;
        const bool inside = y >= 0 && y < load_.down.size && x >= 0 && x < load_.across.size;
        return inside ? y * load_.across.size + x : -1;
    }

    void FindSource()
    {
        for (const Cell* cell = cells_; cell != cells_ + cellCount_; cell++) {
            if (cell != cells_ && cell->offset.y == cell[-1].offset.y && cell->offset.x == cell[-1].offset.x) continue;
            for (uint64_t row = 0; row < load_.rows.Count(); row++) {
                const int64_t pixel = PixelAt(row, *cell);
                if (pixel >= 0) pixels_.Include({static_cast<uint64_t>(pixel), static_cast<uint64_t>(pixel) + 1});
            }
        }
    }

    // Writes the selected part of the matrix as rows of fractals.
    void Unfold(const Packed& data, uint64_t padBits, uint8_t* matrix) const
    {
        uint8_t padding[kBlockBytes];
        if (type_ == DType::Int4) padBits = (padBits & 0xF) * 0x11;
        const uint64_t element = CeilDiv(BitsOf(type_), 8);
        for (uint64_t at = 0; at < kBlockBytes; at += element) std::memcpy(padding + at, &padBits, element);

        std::memset(matrix, 0, rows_ * blocks_ * kBlockBytes);
        for (const Cell* cell = cells_; cell != cells_ + cellCount_; cell++) {
            const bool whole = cell->bytes == kBlockBytes;
            const uint8_t* const plane =
                whole ? data.operand[1] + (cell->plane - planes_.begin) * pixels_.Bytes() * kBlockBytes
                      : data.operand[2];
            uint8_t* const column = matrix + cell->at / kBlockBytes * kFractalBytes + cell->at % kBlockBytes;
            for (uint64_t row = 0; row < load_.rows.Count(); row++) {
                const int64_t pixel = PixelAt(row, *cell);
                const uint8_t* from = pixel < 0 ? padding : plane + (pixel - pixels_.begin) * cell->bytes;
                uint8_t* to = column + row / kFractalRows * blocks_ * kFractalBytes + row % kFractalRows * kBlockBytes;
                if (whole) {
                    std::memcpy(to, from, kBlockBytes);
                } else {
                    std::memcpy(to, from, cell->bytes);
                }
            }
        }
    }

    // L0A gets the transposed matrix as Zz; L0B gets the matrix itself as Zn.
    void Transpose(const uint8_t* matrix, uint8_t* dst) const
    {
        const uint64_t parts = FractalsPerSquare(type_), squareBytes = parts * kFractalBytes;
        const uint64_t down = rows_ / kFractalRows, across = blocks_ / parts, fractals = Fractals();
        uint8_t square[2 * kFractalBytes];
        for (uint64_t i = 0; i < down; i++) {
            for (uint64_t j = 0; j < across; j++) {
                TransposeSquare(type_, matrix + (i * across + j) * squareBytes, square);
                for (uint64_t part = 0; part < parts; part++) {
                    const uint64_t index = intoL0B_ ? (i * parts + part) * across + j : (j * down + i) * parts + part;
                    if (index < fractals)
                        std::memcpy(dst + index * kFractalBytes, square + part * kFractalBytes, kFractalBytes);
                }
            }
        }
    }

    const Img2Col& load_;
    DType type_;
    bool intoL0B_;
    uint64_t wholePlanes_;
    uint64_t rows_;  // Rounded up to whole fractals, or to whole squares for transposing
    uint64_t blocks_;
    Pixel* corners_ = nullptr;
    Cell* cells_ = nullptr;
    uint64_t cellCount_ = 0;
    ByteRange planes_;  // Indices, as are the pixels
    ByteRange pixels_;
    bool readsNarrow_ = false;
};

}  // namespace

void Img2Col::Issue(CubeCall& call, Local dst, Local src, uint64_t boundary) const
{
    Core& core = call.core;
    const Space space = SpaceOf(dst.position, core.chip());
    if (const uint64_t least = rows.Count() * blocks.Count() * kBlockBytes; least > core.memory.Capacity(space)) {
        core.Fatal("capacity-exceeded", call.op.site)
            .Says(Text(call.op.name, " writes at least ", least, " bytes to ", space, ", which has ",
                       core.memory.Capacity(space), " bytes on ", core.chip().name))
            .Help("load a part at a time, with smaller mExtension and kExtension");
        core.Stop();
    }
    Scratch::Scope scratch(core.scratch);
    const Plan plan(*this, dst.type, space == Space::L0B, scratch);
    const Region whole = plan.WholeRegion(src.address), narrow = plan.NarrowRegion(src.address);
    if (boundary != 0 && (narrow.bytes != 0 ? narrow.End() : whole.End()) > boundary) {
        core.Unsupported(call.op.site, "an img2col load that wraps round at the boundary of SetLoadDataBoundary");
    }

    Op& op = call.op;
    op.Add("dst", Access::Write, dst,
           Region::Run(dst.address, kFractalBytes).Repeat(plan.Fractals(), dstStride * kFractalBytes));
    op.Add("src", Access::Read, src, whole);
    op.Add("src", Access::Read, src, narrow).alignment = 1;
    op.parameters = &plan;
    op.compute = [](const Op& load, const Packed& data) {
        const auto& planned = load.Parameters<Plan>();
        planned.Run(load, data, planned.PadBits());
    };
    op.taint = [](const Op& load, const Packed& unwritten, const Packed& /*data*/) {
        load.Parameters<Plan>().Run(load, unwritten, 0);
    };
    op.repeats = static_cast<uint32_t>(plan.Fractals());
    core.Issue(op);
}

}  // namespace glasscore
