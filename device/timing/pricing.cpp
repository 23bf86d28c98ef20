#include "timing/pricing.h"

#include "timing/bank_conflicts.h"

namespace glasscore::timing {
namespace {

void DescribeOperands(const Op& op, Shape& shape)
{
    for (uint32_t i = op.operandCount; i-- > 0;) {
        const Operand& operand = op.operands[i];
        if (operand.region.bytes == 0 || operand.role == Role::Scratch) continue;
        if (shape.type == DType::Other || (BitsOf(operand.type) > BitsOf(shape.type) && operand.role == Role::Data))
            shape.type = operand.type;
        (operand.Writes() ? shape.to : shape.from) = operand.space;
        if (operand.Writes()) shape.bytes = operand.region.bytes;
    }
    // What the cube multiplies matters, not what it sums in.
    if (op.pipe == Pipe::M && op.operandCount > 1) shape.type = op.operands[1].type;
}

void DescribeTransfer(const Operand& global, Shape& shape)
{
    const Region& region = global.region;
    shape.kind = Kind::Transfer;
    shape.writes = global.Writes();
    shape.bypassesL2 = global.hint == L2Hint::Bypass;
    shape.allocation = global.allocation;
    shape.bytes = region.bytes;
    // An instruction that writes column strips still moves whole rows: take the densest axis as part of the row.
    uint64_t run = region.run;
    for (uint32_t axis = 0; axis < region.rank; axis++) {
        if (region.axes[axis].stride == run) run *= region.axes[axis].count;
    }
    shape.rows = CeilDiv(region.bytes, run);
    for (uint32_t axis = 0; axis < region.rank && shape.rows > 1; axis++) {
        const uint64_t stride = region.axes[axis].stride;
        if (stride >= run && (shape.stride == 0 || stride < shape.stride)) shape.stride = stride;
    }
}

}  // namespace

void Pricer::PriceScalar(const Op& op, uint32_t fetchedLines, Shape& shape)
{
    shape.issue = 0;
    double each = 0;
    if (op.operandCount == 0) {
        const auto [known, added] = scalarWork_.try_emplace(op.name);
        if (added) known->second = costs_.ScalarWorkOf(op.name);
        each = known->second;
    } else if (op.operands[0].global) {
        each = costs_.cachedAccess;
        shape.repeats = fetchedLines;
        if (fetchedLines == 0) shape.kind = Kind::Work;
    } else {
        each = op.operands[0].Writes() ? costs_.localWrite : costs_.localRead;
    }
    shape.cycles = static_cast<float>(each * op.repeats);
}

void Pricer::PriceVector(const Op& op, Shape& shape)
{
    if (op.continues) return;
    const auto [known, added] = vectorRates_.try_emplace({op.name, shape.type});
    if (added) known->second = costs_.VectorRateOf(op.name, shape.type);
    const VectorRate rate = known->second;
    const double streaming = std::max({costs_.leastVector, rate.perRepeat * op.repeats,
                                       rate.perBlockWritten * static_cast<double>(shape.bytes) / kBlockBytes});
    // For a copy, `repeats` counts bursts, which say nothing of banks.
    const double access = op.compute != nullptr ? AccessCycles(op, costs_) * op.repeats : 0;
    shape.cycles = static_cast<float>(std::max(streaming, access));
    shape.conflict = shape.cycles - static_cast<float>(streaming);
    shape.latency = static_cast<float>(rate.latency);
}

double Pricer::LocalRate(const Shape& shape) const
{
    if (shape.to == Space::L0A) return costs_.l0aRate;
    if (shape.to == Space::L0B) return costs_.l0bRate;
    if (shape.to == Space::BiasTable || shape.to == Space::FixpipeBuffer) return costs_.tableRate;
    return shape.from == Space::L0C ? costs_.fixpipeRate : costs_.localCopyRate;
}

Shape Pricer::ShapeOf(const Op& op, uint32_t fetchedLines)
{
    Shape shape;
    shape.pipe = op.pipe;
    shape.continues = op.continues;
    shape.call = op.call;
    shape.repeats = op.repeats;
    shape.issue = op.continues ? 0 : static_cast<float>(costs_.opIssue);
    DescribeOperands(op, shape);
    for (const Operand& operand : op) {
        if (operand.global && operand.allocation != nullptr) DescribeTransfer(operand, shape);
    }
    if (op.pipe == Pipe::S) {
        PriceScalar(op, fetchedLines, shape);
    } else if (op.pipe == Pipe::V) {
        PriceVector(op, shape);
    } else if (op.pipe == Pipe::M) {
        shape.cycles = op.continues ? 0 : static_cast<float>(op.repeats + costs_.cubeIssue);
        shape.latency = static_cast<float>(costs_.cubeLatency);
    } else if (shape.kind == Kind::Work && !(op.continues && op.pipe == Pipe::MTE2)) {
        const double issue = op.continues ? 0 : costs_.loadIssue;
        shape.cycles = static_cast<float>(issue + static_cast<double>(shape.bytes) / LocalRate(shape));
    }
    return shape;
}

}  // namespace glasscore::timing
