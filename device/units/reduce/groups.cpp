// One result for each pair, block or repeat.
#include "units/reduce/registers.h"

namespace glasscore {
namespace {

constexpr int64_t kMaxStride = 65535;
constexpr float kHighestHalf = 65504;

struct Plan {
    Core& core;
    const Lanes& lanes;
    Tree tree;
    ReduceOrder order;
    bool fillsEmptyGroups;
    ResultRegister* extreme;  // Null unless each repeat gives an extreme

    uint32_t ResultBytes() const
    {
        if (order == ReduceOrder::ORDER_ONLY_INDEX) return sizeof(uint32_t);
        return order == ReduceOrder::ORDER_ONLY_VALUE ? tree.ElementBytes() : 2 * tree.ElementBytes();
    }
    bool SelectsEveryGroup() const
    {
        return tree.GroupsPerRepeat() == 1 || lanes.Total() == lanes.Repeats() * lanes.Width();
    }
    bool WritesEveryGroup() const { return fillsEmptyGroups || SelectsEveryGroup(); }

    template <typename Visit>
    void ForEachResult(Visit visit) const
    {
        const bool all = WritesEveryGroup();
        for (uint32_t group = 0, groups = tree.Groups(); group < groups; group++) {
            if (all || tree.Selects(group)) visit(group);
        }
    }
};

template <typename Bits>
void WriteResults(const Plan& plan, const float* results, const uint8_t* src, Bits* dst)
{
    const Tree& tree = plan.tree;
    const bool fillsWithHighest = sizeof(Bits) == 2 && plan.fillsEmptyGroups;
    plan.ForEachResult([&](uint32_t group) {
        float result = results[group];
        if (fillsWithHighest && !tree.Selects(group)) result = std::clamp(result, -kHighestHalf, kHighestHalf);
        const auto value = static_cast<Bits>(tree.BitsOfResult(result));
        if (plan.order == ReduceOrder::ORDER_ONLY_VALUE) {
            *dst++ = value;
            return;
        }
        const auto index = static_cast<Bits>(tree.LaneOf(result, group, src));
        *dst++ = plan.order == ReduceOrder::ORDER_VALUE_INDEX ? value : index;
        if (plan.order == ReduceOrder::ORDER_VALUE_INDEX) *dst++ = index;
        if (plan.order == ReduceOrder::ORDER_INDEX_VALUE) *dst++ = value;
        if (plan.order == ReduceOrder::ORDER_ONLY_INDEX && sizeof(Bits) < sizeof(uint32_t)) *dst++ = 0;
    });
}

void ComputeGroups(const Op& op, const Packed& data)
{
    const auto& plan = op.Parameters<Plan>();
    Scratch::Scope scope(plan.core.scratch);
    const uint8_t* src = data.operand[1];
    float* results = plan.tree.Reduce(src, scope);
    if (plan.extreme != nullptr) plan.extreme->bits = ExtremeOf(plan.tree, results, src, plan.lanes.Width());
    if (plan.order == ReduceOrder::ORDER_ONLY_VALUE && plan.SelectsEveryGroup()) {
        plan.tree.Store(results, data.operand[0]);
    } else if (plan.tree.ElementBytes() == 2) {
        WriteResults(plan, results, src, data.As<uint16_t>(0));
    } else {
        WriteResults(plan, results, src, data.As<uint32_t>(0));
    }
}

void TaintResults(const Op& op, const Packed& unwritten, const Packed& /*data*/)
{
    const auto& plan = op.Parameters<Plan>();
    if (plan.extreme != nullptr) plan.extreme->unwritten = plan.tree.HasUnwritten(unwritten.operand[1]);
    uint8_t* dst = unwritten.operand[0];
    plan.ForEachResult([&](uint32_t group) {
        dst = std::fill_n(dst, plan.ResultBytes(), plan.tree.HasUnwritten(group, unwritten.operand[1]) ? 0xFF : 0);
    });
}

// The results of groups with no selected lane are gaps, which keep what they held.
Sweep ResultSweep(const Plan& plan, uint64_t address, uint64_t stride, Piece* pieces)
{
    const uint32_t size = plan.ResultBytes(), groups = plan.tree.GroupsPerRepeat(), repeats = plan.lanes.Repeats();
    Sweep sweep{address, stride * groups * size, uint64_t{repeats} * groups * size, groups * size, 0, nullptr};
    if (plan.WritesEveryGroup()) return sweep;

    uint32_t first = 0, last = 0;  // Results of the first repeat and of the last
    for (uint32_t group = 0; group < groups; group++) {
        last += plan.tree.Selects((repeats - 1) * groups + group) ? 1 : 0;
        if (!plan.tree.Selects(group)) continue;
        first++;
        AppendPiece(pieces, sweep.pieceCount, {group * size, size});
    }
    sweep.run = first * size;
    sweep.bytes = (uint64_t{repeats - 1} * first + last) * size;
    if (sweep.pieceCount == 1 && pieces[0].offset == 0) sweep.pieceCount = 0;
    if (sweep.pieceCount != 0) sweep.pieces = pieces;
    return sweep;
}

uint32_t LanesOf(ReduceGroup group, uint32_t width)
{
    if (group == ReduceGroup::Pair) return 2;
    return group == ReduceGroup::Block ? width / kBlocksPerRepeat : width;
}

void RequireOrder(Core& core, const VectorCall& call, ReduceOrder order)
{
    static constexpr const char* kNames[] = {"ORDER_VALUE_INDEX", "ORDER_INDEX_VALUE", "ORDER_ONLY_VALUE",
                                             "ORDER_ONLY_INDEX"};
    const auto index = static_cast<size_t>(order);
    const char* name = index < std::size(kNames) ? kNames[index] : "such a ReduceOrder";
    if (NumberModes::Of(core).Supports(core, "ReduceRepeat.order", name)) return;
    RefuseOnChip(core, call.site, Text(call.api, " with ", name),
                 "use `ReduceOrder::ORDER_VALUE_INDEX`, which every chip has, and pick out the part you need");
}

}  // namespace

void rt::ReduceGroups(const VectorCall& call, Local dst, Local src, const GroupReduce& how)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V)) return;
    NumberModes& modes = NumberModes::Of(core);
    const bool indexed = how.group == ReduceGroup::Repeat && how.type != ReduceType::SUM;
    const ReduceOrder order = indexed ? how.order : ReduceOrder::ORDER_ONLY_VALUE;
    if (indexed) RequireOrder(core, call, order);
    const bool takesZero = how.dstRepStride > 0 || modes.Supports(core, "ReduceRepeat.traits", "zero_dst_stride");
    core.InRange(how.dstRepStride, takesZero ? 0 : 1, kMaxStride, call.api, "dstRepStride", call.site);

    Lanes lanes(core, call, BitsOf(src.type));
    if (lanes.Empty()) return;
    const Plan plan{
        core,
        lanes,
        Tree(core, lanes, how.type, src.type, LanesOf(how.group, lanes.Width())),
        order,
        how.group != ReduceGroup::Repeat && modes.Supports(core, "ReduceDataBlock.traits", "fills_empty_groups"),
        indexed ? &core.State<ReduceRegisters>().extreme : nullptr};
    Piece pieces[Lanes::kMaxWidth / 2];
    const Sweep results = ResultSweep(plan, dst.address, static_cast<uint16_t>(how.dstRepStride), pieces);

    Op op = lanes.NewOp();
    lanes.Add(op, "dst", Access::Write, dst, results).alignment =
        static_cast<uint16_t>(std::min(plan.tree.GroupsPerRepeat() * plan.ResultBytes(), kBlockBytes));
    lanes.Add(op, "src", Access::Read, {src, {how.srcBlkStride, 16}, {how.srcRepStride, 16}});
    lanes.CheckOverlap(op, 1, Overlap::WithinRepeat);
    op.compute = ComputeGroups;
    op.taint = TaintResults;
    op.parameters = &plan;
    if (indexed) plan.extreme->Begin(op, src.type);
    core.Issue(op);
}

}  // namespace glasscore
