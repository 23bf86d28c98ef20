// BilinearInterpolation: gathers blocks, weights them, and adds up each row of hRepeat repeats.
#include "glasscore/abi/floats.h"
#include "units/rearrange/apart.h"
#include "units/rearrange/picks.h"
#include "units/reduce/tree.h"
#include "units/vector/simd.h"

namespace glasscore {
namespace {

constexpr const char* kApi = "BilinearInterpolation";
constexpr uint32_t kHalvesPerBlock = kBlockBytes / 2;

// Result i is the sum over h of source pick (i * terms + h) times weight pick (i * terms + h).
struct Plan {
    const Picks& sources;
    const Picks& weights;
    uint32_t terms;
    Saturation saturation;
};

template <typename Fold>
void FoldTerms(const Op& op, const Packed& data, Fold fold)
{
    const auto& plan = op.Parameters<Plan>();
    for (uint32_t i = 0, pick = 0; i < op.operands[0].region.bytes / 2; i++) {
        uint16_t total = 0;
        for (uint32_t h = 0; h < plan.terms; h++, pick++) {
            total = fold(total, data.As<uint16_t>(1)[plan.sources.Rank(pick)],
                         data.As<uint16_t>(2)[plan.weights.Rank(pick)]);
        }
        data.As<uint16_t>(0)[i] = total;
    }
}

void ComputeSums(const Op& op, const Packed& data)
{
    const auto round = [saturation = op.Parameters<Plan>().saturation](float value) {
        RoundAsHalf(&value, 1, saturation);
        return value;
    };
    FoldTerms(op, data, [&](uint16_t total, uint16_t source, uint16_t weight) {
        return FloatToHalfBits(
            Canonical(round(HalfBitsToFloat(total) + round(HalfBitsToFloat(source) * HalfBitsToFloat(weight)))));
    });
}

void TaintSums(const Op& op, const Packed& unwritten, const Packed& /*data*/)
{
    FoldTerms(op, unwritten, [](uint16_t total, uint16_t source, uint16_t weight) -> uint16_t {
        return (total | source | weight) != 0 ? UINT16_MAX : 0;
    });
}

// What the manual's steps fill: the gathered blocks and a block for each weight. Never more than the size it asks for.
uint64_t WorkBytes(const Core& core, const OffsetTable& src, Local weights, uint32_t blocks, uint32_t weightCount)
{
    if (!core.settings().Supports("BilinearInterpolation.traits", "emulated")) {
        return std::min<uint64_t>(src.offsets.bytes, blocks * sizeof(uint32_t));
    }
    const uint64_t asked = (uint64_t{src.tensor.bytes} + weights.bytes) / 2;
    const uint64_t spread = RoundUp(weightCount, kBlocksPerRepeat);
    return std::min(asked, blocks + spread) * kBlockBytes;
}

bool CheckRanges(Core& core, const BilinearParams& params, Site site)
{
    const int64_t offset = params.vROffset.given;
    if (!core.InRange(params.hRepeat.given, 1, UINT8_MAX, kApi, "hRepeat", site) ||
        !core.InRange(params.vRepeat.given, 1, UINT8_MAX, kApi, "vRepeat", site) ||
        !core.InRange(params.hRepeat * params.vRepeat, 1, core.memory.Capacity(Space::UB) / kBlockBytes, kApi,
                      "hRepeat * vRepeat", site) ||
        !core.InRange(offset, kRepeatBytes / 2, UINT16_MAX - 1, kApi, "vROffset", site)) {
        return false;
    }
    if (offset % kHalvesPerBlock == 0) return true;
    if (Finding* finding = core.Report("misaligned", Severity::Error, site)) {
        finding->Says(Text(kApi, ": vROffset is ", offset, " elements, which is not a multiple of 32 bytes"))
            .Help(Text("pad each row of dst to a multiple of ", kHalvesPerBlock, " elements"));
    }
    return false;
}

}  // namespace

void rt::InterpolateBilinear(Mask mask, Local dst, const OffsetTable& src, Local weights, Local work,
                             const BilinearParams& params, Site site)
{
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::V) || !CheckRanges(core, params, site)) return;
    if (core.State<MaskRegisters>().counter) core.Unsupported(site, Text(kApi, " in counter mode"));
    const VectorCall call = Repeated(kApi, site, mask, params.vRepeat);
    Lanes lanes(core, call, BitsOf(DType::Half));
    if (lanes.Empty()) return;

    const uint32_t terms = params.hRepeat, repeats = terms * lanes.Repeats(), blocks = repeats * kBlocksPerRepeat;
    Scratch::Scope scope(core.scratch);
    const Region table = Region::Run(src.offsets.address, blocks * sizeof(uint32_t));
    const Offsets offsets(core, scope, src, table, kBlockBytes, site);
    const uint32_t count = lanes.Total() * terms;
    auto* const sourceUnits = scope.Take<uint32_t>(count);
    auto* const weightUnits = scope.Take<uint32_t>(count);
    for (uint32_t i = 0, pick = 0; i < lanes.Total(); i++) {
        const uint32_t lane = lanes.SelectedLane(i % lanes.PerRepeat());
        for (uint32_t h = 0; h < terms; h++, pick++) {
            const uint32_t repeat = i / lanes.PerRepeat() * terms + h;
            const uint32_t block = repeat * kBlocksPerRepeat + lane / kHalvesPerBlock;
            sourceUnits[pick] = offsets.Units()[block] * kHalvesPerBlock + lane % kHalvesPerBlock;
            weightUnits[pick] = params.weightPerBlock ? block : repeat;
        }
    }
    const Picks sourcePicks(scope, sourceUnits, count, 2), weightPicks(scope, weightUnits, count, 2);
    const Plan plan{sourcePicks, weightPicks, terms, NumberModes::Of(core).saturation()};

    Op op = lanes.NewOp();
    op.repeats = repeats;
    lanes.Add(op, "dst", Access::Write, {dst, params.dstBlkStride, {params.vROffset / kHalvesPerBlock, 16}});
    op.Add("src0", Access::Read, src.tensor, sourcePicks.In(src.tensor));
    op.Add("src1", Access::Read, weights, weightPicks.In(weights));
    op.Add("src0Offset", Access::Read, src.offsets, table).role = Role::Address;
    const uint64_t needed = WorkBytes(core, src, weights, blocks, params.weightPerBlock ? blocks : repeats);
    op.Add("sharedTmpBuffer", Access::Write, work, Region::Run(work.address, needed)).role = Role::Scratch;
    if (offsets.AllGood()) CheckApart(core, op, 1, op.operandCount);
    op.compute = ComputeSums;
    op.taint = TaintSums;
    op.parameters = &plan;
    core.Issue(op);
    offsets.ReportBad(op, "src0Offset", "src0");
}

}  // namespace glasscore
