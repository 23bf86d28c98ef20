// SelectWithBytesMask and DropOut.
#include "glasscore/abi/filter.h"

#include "library/toolkit/formula_plan.h"

namespace glasscore {
namespace library {
namespace {

enum DropOutMode : uint32_t { kInferred, kPaddedBytes, kBytes, kBits, kPaddedBits };

// A filter's operands. Without padding in the mask, they are one long row.
struct Operands {
    Grid dst;
    Grid src;
    Grid mask;
};

// `perElement` is how many of src's elements each of the mask's stands for.
Operands OperandsOf(const Filter& filter, uint32_t perElement, bool padded)
{
    const FilterShape& shape = filter.shape;
    const uint32_t rows = padded ? shape.firstAxis : 1, width = shape.firstAxis / rows * shape.srcLastAxis;
    const Grid mask{filter.mask, rows, static_cast<uint32_t>(CeilDiv(width, perElement)), shape.maskLastAxis};
    return {Grid::Dense({filter.dst}, rows, width), Grid::Dense({filter.src}, rows, width), mask};
}

bool CheckShape(const Steps& steps, const FilterShape& shape, uint32_t leastMask)
{
    return steps.Runs() && shape.firstAxis != 0 &&
           steps.InRange(shape.srcLastAxis, 1, kMaxElements / shape.firstAxis, "srcLastAxis") &&
           steps.InRange(shape.maskLastAxis, leastMask, kMaxElements / shape.firstAxis, "maskLastAxis");
}

bool CheckOperands(const Steps& steps, const Operands& operands)
{
    const auto& [dst, src, mask] = operands;
    if (src.rows > 1 && (!steps.MultipleOf(src.stride, LanesPerBlock(src.Type()), "srcLastAxis") ||
                         !steps.MultipleOf(mask.stride, LanesPerBlock(mask.Type()), "maskLastAxis"))) {
        return false;
    }
    return steps.Writable("dst", dst.All()) && steps.Usable("src", src.All()) && steps.Usable("mask", mask.All()) &&
           steps.SameOrApart("dst", dst.All(), "src", src.All());
}

// The manual says that the rows of a padded mask may be closed up where they are.
void SpoilPadded(Steps& steps, const Filter& filter, const Grid& mask)
{
    if (filter.reusesMask && !mask.Contiguous(mask.rows, mask.columns)) steps.Spoil("mask", mask.All());
}

// Only floats can be compared, and no integer but 0 converts to 0.
Value MaskAsFloats(Formula& formula, DType type)
{
    switch (BitsOf(type)) {
        case 8: return Cast(formula.Input(DType::UInt8), DType::Half);
        case 16: return Cast(formula.Input(DType::Int16), DType::Half);
        default: return Cast(formula.Input(DType::Int32), DType::Float);
    }
}

// Keeps the elements whose mask compares with 0 in this way. Returns whether the call was sound enough to run.
bool FilterByBytes(Steps& steps, const Filter& filter, CompareMode keeps, double other)
{
    const Operands operands = OperandsOf(filter, 1, filter.shape.maskLastAxis != filter.shape.srcLastAxis);
    if (!CheckOperands(steps, operands)) return false;
    Formula formula(false);
    const Value x = formula.Input(filter.src.type);
    Select(Compare(MaskAsFloats(formula, filter.mask.type), keeps, 0), x, other);
    FormulaPlan plan(formula, false);
    Workspace workspace(steps, filter.tmp);
    plan.Reserve(workspace, operands.src.columns);
    workspace.Apart("dst", operands.dst.All());
    workspace.Apart("src", operands.src.All());
    workspace.Apart("mask", operands.mask.All());
    for (uint32_t row = 0; row < operands.src.rows; row++) {
        const std::array<Span, 2> inputs{operands.src.Row(row), operands.mask.Row(row)};
        plan.Run(steps, operands.dst.Row(row), inputs.data());
    }
    SpoilPadded(steps, filter, operands.mask);
    return true;
}

bool FilterByBits(Steps& steps, const Filter& filter, bool padded)
{
    const Operands operands = OperandsOf(filter, 8, padded);
    if (!CheckOperands(steps, operands)) return false;
    for (uint32_t row = 0; row < operands.src.rows; row++) {
        if (row != 0) steps.Independent();
        steps.Select(operands.dst.Row(row), operands.mask.Row(row), operands.src.Row(row), 0.0);
    }
    SpoilPadded(steps, filter, operands.mask);
    return true;
}

DropOutMode InferMode(const FilterShape& shape)
{
    if (shape.maskLastAxis >= shape.srcLastAxis) return shape.maskLastAxis == shape.srcLastAxis ? kBytes : kPaddedBytes;
    return shape.maskLastAxis > CeilDiv(shape.srcLastAxis, 8) ? kPaddedBits : kBits;
}

}  // namespace
}  // namespace library

using namespace library;

void rt::SelectByBytes(const char* api, const Filter& filter, bool keepsZeros, double other, Site site)
{
    Steps steps(api, site);
    if (!CheckShape(steps, filter.shape, filter.shape.srcLastAxis) ||
        !steps.MultipleOf(filter.shape.srcLastAxis, LanesPerBlock(filter.src.type), "srcLastAxis") ||
        !steps.MultipleOf(filter.shape.maskLastAxis, std::max(16U, LanesPerBlock(filter.mask.type)), "maskLastAxis")) {
        return;
    }
    FilterByBytes(steps, filter, keepsZeros ? CompareMode::EQ : CompareMode::NE, other);
}

void rt::DropOut(const Filter& filter, float keepProb, uint32_t mode, Site site)
{
    Steps steps("DropOut", site);
    if (!steps.Runs() || !steps.InRange(mode, kInferred, kPaddedBits, "dropOutMode")) return;
    if (mode == kInferred) mode = InferMode(filter.shape);
    if (!CheckShape(steps, filter.shape, mode >= kBits ? filter.shape.srcLastAxis / 8 : filter.shape.srcLastAxis))
        return;
    const bool likely = keepProb > 0 && keepProb <= 1;
    if (Finding* finding = likely ? nullptr : steps.core().Report("bad-parameter", Severity::Error, site)) {
        finding->Says(Text("DropOut: keepProb is ", std::to_string(keepProb), ", but must be between 0 and 1"))
            .Help("pass the probability that an element is kept: the result is divided by it");
    }
    const bool filtered = mode >= kBits ? FilterByBits(steps, filter, mode == kPaddedBits)
                                        : FilterByBytes(steps, filter, CompareMode::NE, 0);
    const Span dst{filter.dst, filter.shape.firstAxis * filter.shape.srcLastAxis};
    if (filtered) steps.Mul(dst, dst, 1 / keepProb);
}

}  // namespace glasscore
