// Duplicate, CreateVecIndex and Copy.
#include "units/vector/convert.h"
#include "units/vector/lanes.h"
#include "units/vector/simd.h"

namespace glasscore {
namespace {

template <typename T>
void Fill(T* lanes, size_t count, T value)
{
    Vectorized([=] {
        for (size_t i = 0; i < count; i++) lanes[i] = value;
    });
}

void ComputeDuplicate(const Op& op, const Packed& data)
{
    const uint64_t scalar = op.Parameters<uint64_t>();
    if (op.operands[0].laneBits == 16) {
        Fill(data.As<uint16_t>(0), LanesOf(op.operands[0]), static_cast<uint16_t>(scalar));
    } else {
        Fill(data.As<uint32_t>(0), LanesOf(op.operands[0]), static_cast<uint32_t>(scalar));
    }
}

struct Indices {
    const Lanes& lanes;
    uint64_t first;
};

// Lanes that the mask leaves out still take up an index.
void ComputeIndices(const Op& op, const Packed& data)
{
    const auto& indices = op.Parameters<Indices>();
    const DType type = op.operands[0].type;
    if (type == DType::Int16 || type == DType::Int32) {
        indices.lanes.ForEachLane([&](uint32_t packed, uint32_t place) {
            if (type == DType::Int16) {
                data.As<uint16_t>(0)[packed] = static_cast<uint16_t>(indices.first + place);
            } else {
                data.As<uint32_t>(0)[packed] = static_cast<uint32_t>(indices.first + place);
            }
        });
        return;
    }
    const float first = Canonical(ScalarToFloat(type, indices.first));
    if (type == DType::Float) {
        indices.lanes.ForEachLane([first, out = data.As<float>(0)](uint32_t packed, uint32_t place) {
            out[packed] = first + static_cast<float>(place);
        });
        return;
    }
    indices.lanes.ForEachLane([first, out = data.As<uint16_t>(0)](uint32_t packed, uint32_t place) {
        const float value = first + static_cast<float>(place);
        FloatToHalf(&value, out + packed, 1);
    });
}

void Produce(Core& core, Lanes& lanes, const VectorOperand& dst, Compute compute, const void* parameters)
{
    Op op = lanes.NewOp();
    lanes.Add(op, "dst", Access::Write, dst);
    op.compute = compute;
    op.parameters = parameters;
    core.Issue(op);
}

// For Copy alone, the count of counter mode is that of each repeat, and repeatTime still applies.
void CopyCountedRepeats(Core& core, const VectorCall& call, const VectorOperand& dst, const VectorOperand& src,
                        uint32_t count)
{
    const uint64_t bytes = uint64_t{count} * BitsOf(dst.tensor.type) / 8, blocks = bytes / kBlockBytes;
    const uint32_t repeats = Fit(core, call.repeats, call.api, "repeatTime", call.site);
    bool continues = false;
    const auto copy = [&](uint64_t firstBlock, uint64_t blockCount, uint64_t bytesOfEach) {
        if (blockCount * bytesOfEach * repeats == 0) return;
        Op op(call.api, Pipe::V, call.site);
        const auto add = [&](const char* name, Access access, const VectorOperand& operand) {
            const uint64_t block = Fit(core, operand.blockStride, call.api, "a block stride", call.site);
            const uint64_t repeat = Fit(core, operand.repeatStride, call.api, "a repeat stride", call.site);
            Region region = Region::Run(operand.tensor.address + firstBlock * block * kBlockBytes, bytesOfEach);
            region.Repeat(blockCount, block * kBlockBytes).Repeat(repeats, repeat * kBlockBytes);
            op.Add(name, access, operand.tensor, region).blockStride = static_cast<uint16_t>(block);
        };
        add("dst", Access::Write, dst);
        add("src", Access::Read, src);
        op.repeats = repeats * static_cast<uint32_t>(CeilDiv(bytes, kRepeatBytes));
        op.continues = continues;
        if (dst.tensor.address > src.tensor.address &&
            !SharedBytes(op.operands[0].region, op.operands[1].region).Empty()) {
            ReportOverlap(core, op, 1, Overlap::AcrossRepeats);
        }
        core.Issue(op);
        continues = true;
    };
    // The tails first, since a later repeat may land on one.
    copy(blocks, 1, bytes % kBlockBytes);
    copy(0, blocks, kBlockBytes);
}

}  // namespace

void rt::Duplicate(const VectorCall& call, const VectorOperand& dst, uint64_t scalar)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V)) return;
    Lanes lanes(core, call, BitsOf(dst.tensor.type));
    Produce(core, lanes, dst, ComputeDuplicate, &scalar);
}

void rt::CreateVecIndex(const VectorCall& call, const VectorOperand& dst, uint64_t first)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V)) return;
    Lanes lanes(core, call, BitsOf(dst.tensor.type));
    const Indices indices{lanes, first};
    Produce(core, lanes, dst, ComputeIndices, &indices);
}

void rt::CopyLanes(const VectorCall& call, const VectorOperand& dst, const VectorOperand& src)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V)) return;
    Lanes lanes(core, call, BitsOf(dst.tensor.type));
    if (core.State<MaskRegisters>().counter) return CopyCountedRepeats(core, call, dst, src, lanes.Total());
    Op op = lanes.NewOp();
    lanes.Add(op, "dst", Access::Write, dst);
    lanes.Add(op, "src", Access::Read, src);
    lanes.CheckOverlap(op, 1);
    core.Issue(op);
}

}  // namespace glasscore
