// DataCopy of slices of a tensor with up to eight dimensions. Dimension 0 is the innermost.
#include "glasscore/abi/tensor.h"
#include "units/transfer/transfer.h"

namespace glasscore {
namespace {

constexpr uint32_t kMaxRank = ShapeInfo::kMaxRank;

// The part of one tensor that a list of SliceInfo picks.
class Slices {
public:
    Slices(Transfer& transfer, const char* name, const Endpoint& end, const SliceInfo* slices, uint32_t rank)
        : rank_(rank), start_(AddressOf(end)), burstBytes_(uint64_t{slices[0].burstLen} * kBlockBytes)
    {
        uint64_t step = ElementBytes(end);
        for (uint32_t dim = 0; dim < rank && transfer.Runs(); dim++) {
            const SliceInfo& slice = slices[dim];
            if (slice.shapeValue == 0 && dim + 1 < rank) {
                transfer.core.Unsupported(transfer.op.site, "DataCopy of slices whose SliceInfo has no shapeValue");
            }
            const uint64_t length = dim == 0 ? burstBytes_ / step : 1;
            if (!Check(transfer, name, dim, slice, length)) return;
            const uint64_t pitch = length + slice.stride;
            axes_[dim] = {(Span(slice) + slice.stride) / pitch, pitch * step};
            if (dim != 0) rows_ *= axes_[dim].count;
            start_ += slice.startIndex * step;
            step *= slice.shapeValue;
        }
        if (transfer.Runs() && !end.inGm && Bursts() > 1 && axes_[0].stride % kBlockBytes != 0) {
            transfer.Refuse(Text(name, "[0].stride is ", slices[0].stride, ", but gaps in UB are whole 32-byte blocks"),
                            Text("make it a multiple of ", kBlockBytes / ElementBytes(end)));
        }
    }

    uint64_t Rows() const { return rows_; }
    uint64_t Bursts() const { return axes_[0].count; }
    uint64_t BurstBytes() const { return burstBytes_; }
    std::string Describe() const { return Text(rows_, " rows of ", Bursts(), " pieces of ", burstBytes_, " bytes"); }

    Region Row(uint64_t index) const
    {
        uint64_t address = start_;
        for (uint32_t dim = 1; dim < rank_; index /= axes_[dim++].count) {
            address += index % axes_[dim].count * axes_[dim].stride;
        }
        return Region::Run(address, burstBytes_).Repeat(axes_[0].count, axes_[0].stride);
    }

private:
    static uint64_t Span(const SliceInfo& slice) { return uint64_t{slice.endIndex} - slice.startIndex + 1; }

    // `length` is that of one piece, in steps of this dimension.
    static bool Check(Transfer& transfer, const char* name, uint32_t dim, const SliceInfo& slice, uint64_t length)
    {
        if (slice.burstLen == 0 || (dim != 0 && slice.burstLen != 1)) {
            transfer.Refuse(Text(name, "[", dim, "].burstLen is ", slice.burstLen),
                            "burstLen is a count of 32-byte blocks in dimension 0, and 1 in every other");
        } else if (slice.endIndex < slice.startIndex || (slice.shapeValue != 0 && slice.endIndex > slice.shapeValue)) {
            transfer.Refuse(Text(name, "[", dim, "] runs from ", slice.startIndex, " to ", slice.endIndex,
                                 " in a dimension of ", slice.shapeValue),
                            "startIndex and endIndex are the first and the last element to copy");
        } else if ((Span(slice) + slice.stride) % (length + slice.stride) != 0) {
            transfer.Refuse(Text(name, "[", dim, "] spans ", Span(slice), " elements, which pieces of ", length,
                                 " with gaps of ", slice.stride, " do not fill exactly"),
                            "set endIndex to the last element of the last piece");
        }
        return transfer.Runs();
    }

    uint32_t rank_;
    uint64_t start_;
    uint64_t burstBytes_;
    uint64_t rows_ = 1;
    Axis axes_[kMaxRank] = {};
};

}  // namespace

void rt::CopySlices(const Endpoint& dst, const Endpoint& src, const SliceInfo* dstSlices, const SliceInfo* srcSlices,
                    uint32_t rank, Site site)
{
    Transfer transfer("DataCopy", dst, src, site);
    if (!transfer.RequireGmAndUb("DataCopy of slices")) return;
    if (!transfer.core.InRange(rank, 1, kMaxRank, "DataCopy", "dimValue", site)) return;
    const Slices to(transfer, "dstSliceInfo", dst, dstSlices, rank);
    const Slices from(transfer, "srcSliceInfo", src, srcSlices, rank);
    if (!transfer.Runs()) return;
    if (to.Rows() != from.Rows() || to.Bursts() != from.Bursts() || to.BurstBytes() != from.BurstBytes()) {
        return transfer.Refuse(Text("srcSliceInfo picks ", from.Describe(), ", but dstSliceInfo picks ", to.Describe()),
                               "give both the same burstLen, and as many pieces in each dimension");
    }
    // The manual calls this form emulated in software: each row is an instruction.
    transfer.op.repeats = static_cast<uint32_t>(to.Bursts());
    for (uint64_t row = 0; row < to.Rows(); row++) transfer.Move(to.Row(row), from.Row(row));
}

}  // namespace glasscore
