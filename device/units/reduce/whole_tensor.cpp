// ReduceSum, ReduceMax and ReduceMin. The vendor's library runs rounds of the per-repeat instruction through a work
// tensor; here all the rounds are one op, with the repeats of them all.
#include <cstring>

#include "units/reduce/registers.h"

namespace glasscore {
namespace {

constexpr uint32_t kMaxHalfIndex = 65535;

struct Plan {
    Core& core;
    Tree tree;
    ResultRegister& result;
    uint32_t repeatLanes;  // Elements from one repeat's start to the next
};

// Stores the value, and the index if dst has room for one.
void Store(const Op& op, const Packed& data)
{
    const auto& plan = op.Parameters<Plan>();
    const uint32_t size = plan.tree.ElementBytes();
    std::memcpy(data.operand[0], &plan.result.bits.value, size);
    if (op.operands[0].region.bytes > size) std::memcpy(data.operand[0] + size, &plan.result.bits.index, size);
}

void ComputeSum(const Op& op, const Packed& data)
{
    const auto& plan = op.Parameters<Plan>();
    Scratch::Scope scope(plan.core.scratch);
    plan.result.bits.value = plan.tree.BitsOfResult(plan.tree.AddInPairs(plan.tree.Reduce(data.operand[1], scope)));
    Store(op, data);
}

void ComputeExtreme(const Op& op, const Packed& data)
{
    const auto& plan = op.Parameters<Plan>();
    Scratch::Scope scope(plan.core.scratch);
    plan.result.bits =
        ExtremeOf(plan.tree, plan.tree.Reduce(data.operand[1], scope), data.operand[1], plan.repeatLanes);
    Store(op, data);
}

void ComputeAccumulator(const Op& op, const Packed& data)
{
    const auto& plan = op.Parameters<Plan>();
    Scratch::Scope scope(plan.core.scratch);
    plan.result.bits.value = plan.tree.BitsOfResult(plan.tree.AddInTurn(plan.tree.Reduce(data.operand[0], scope)));
}

// The op reads nothing but selected lanes, so whenever this runs the result rests on an unwritten one.
void TaintResult(const Op& op, const Packed& unwritten, const Packed& /*data*/)
{
    op.Parameters<Plan>().result.unwritten = true;
    if (op.operands[0].Writes()) std::fill_n(unwritten.operand[0], op.operands[0].region.bytes, 0xFF);
}

// The manual's size. With an index every round keeps its results, and without one they reuse the first round's room.
uint64_t WorkBytes(uint64_t repeats, uint32_t resultBytes, bool withIndex)
{
    const auto blocks = [=](uint64_t results) { return CeilDiv(results * resultBytes, kBlockBytes); };
    uint64_t total = blocks(repeats);
    if (withIndex) {
        do {
            repeats = CeilDiv(repeats * resultBytes, kRepeatBytes);
            total += blocks(repeats);
        } while (repeats > 1);
    }
    return total * kBlockBytes;
}

uint32_t RepeatsOfAllRounds(uint32_t repeats, uint32_t resultBytes)
{
    uint32_t total = repeats;
    do {
        repeats = static_cast<uint32_t>(CeilDiv(uint64_t{repeats} * resultBytes, kRepeatBytes));
        total += repeats;
    } while (repeats > 1);
    return total;
}

// dst may lie inside the work tensor, and then keeps its value.
Region Without(ByteRange work, ByteRange dst, Piece* pieces)
{
    if (!work.Overlaps(dst)) return Region::Run(work.begin, work.end - work.begin);
    uint32_t count = 0;
    if (work.begin < dst.begin) pieces[count++] = {0, static_cast<uint32_t>(dst.begin - work.begin)};
    if (dst.end < work.end) {
        pieces[count++] = {static_cast<uint32_t>(dst.end - work.begin), static_cast<uint32_t>(work.end - dst.end)};
    }
    return Region::Pieces(work.begin, pieces, count);
}

void AddInRegister(Lanes& lanes, const VectorOperand& src, const Plan& plan)
{
    Op op = lanes.NewOp();
    lanes.Add(op, "src", Access::Read, src);
    op.compute = ComputeAccumulator;
    op.taint = TaintResult;
    op.parameters = &plan;
    plan.result.Begin(op, src.tensor.type);
    plan.core.Issue(op);
}

// The scalar unit waits for the accumulator, stores it, and then releases the pipes that may read dst.
void SumThroughRegister(Core& core, Lanes& lanes, Local dst, Local src)
{
    const Plan plan{core, Tree(core, lanes, ReduceType::SUM, src.type, lanes.Width()),
                    core.State<ReduceRegisters>().sum, 0};
    AddInRegister(lanes, {src}, plan);

    Op store = lanes.NewOp();
    const uint32_t size = plan.tree.ElementBytes();
    store.Add("dst", Access::Write, dst, Region::Run(dst.address, size)).alignment = static_cast<uint16_t>(size);
    store.repeats = 1;
    store.compute = Store;
    store.parameters = &plan;
    if (plan.result.unwritten) {
        // Junk that is only stored is no fault yet: pass it on to dst, with the buffer that it came from.
        lanes.Add(store, "src", Access::Read, {src});
        store.taint = TaintResult;
        store.continues = true;
        core.Issue(store);
    }
    core.pipes.Order(Pipe::V, Pipe::S, store.site);
    if (!plan.result.unwritten) {
        store.pipe = Pipe::S;
        core.Issue(store);
    }
    core.pipes.Order(Pipe::S, Pipe::V, store.site);
    core.pipes.Order(Pipe::S, Pipe::MTE3, store.site);
}

void ReportHalfIndex(Core& core, const VectorCall& call, uint32_t index)
{
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, call.site)) {
        finding
            ->Says(Text(call.api, ": the result stands at index ", index, ", but a half index holds at most ",
                        kMaxHalfIndex))
            .Help("reduce at most 65536 half elements in one call");
    }
}

}  // namespace

void rt::Accumulate(const VectorCall& call, const VectorOperand& src)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V)) return;
    Lanes lanes(core, call, BitsOf(src.tensor.type));
    if (lanes.Empty()) return;
    const Tree tree(core, lanes, ReduceType::SUM, src.tensor.type, lanes.Width());
    AddInRegister(lanes, src, {core, tree, core.State<ReduceRegisters>().sum, 0});
}

void rt::ReduceTensor(const VectorCall& call, ReduceType type, Local dst, Local src, Local work, int64_t srcRepStride,
                      bool withIndex)
{
    Core& core = Core::Current(call.site);
    if (!core.Has(Pipe::V)) return;
    const bool sum = type == ReduceType::SUM;
    const bool counted = call.form == MaskForm::Count || call.form == MaskForm::CountInRegister;
    const bool accumulates = sum && counted && NumberModes::Of(core).Supports(core, "ReduceSum.traits", "accumulates");
    VectorCall effective = call;
    if (counted && !accumulates) effective.form = MaskForm::Count;  // These chips ignore isSetMask
    Lanes lanes(core, effective, BitsOf(src.type));
    if (lanes.Empty()) return;
    if (accumulates) return SumThroughRegister(core, lanes, dst, src);

    ResultRegister unread;
    const uint32_t size = BitsOf(src.type) / 8, dstBytes = withIndex ? 2 * size : size;
    const Plan plan{core, Tree(core, lanes, type, src.type, lanes.Width()),
                    sum ? unread : core.State<ReduceRegisters>().extreme,
                    static_cast<uint16_t>(srcRepStride) * kBlockBytes / size};
    // The manual rounds a count down to whole repeats when it sizes the work tensor.
    const uint32_t sizedRepeats = counted ? std::max(lanes.Total() / lanes.Width(), 1U) : lanes.Repeats();
    const uint32_t resultBytes = sum ? size : 2 * size;
    const ByteRange spoiled{work.address, work.address + WorkBytes(sizedRepeats, resultBytes, withIndex)};
    Piece pieces[2];

    Op op = lanes.NewOp();
    op.Add("dst", Access::Write, dst, Region::Run(dst.address, dstBytes)).alignment = static_cast<uint16_t>(dstBytes);
    lanes.Add(op, "src", Access::Read, {src, {1, 16}, {srcRepStride, 16}});
    op.Add("sharedTmpBuffer", Access::Write, work, Without(spoiled, {dst.address, dst.address + dstBytes}, pieces))
        .role = Role::Scratch;
    op.repeats = RepeatsOfAllRounds(lanes.Repeats(), resultBytes);
    op.compute = sum ? ComputeSum : ComputeExtreme;
    op.taint = TaintResult;
    op.parameters = &plan;
    plan.result.Begin(op, src.type);
    core.Issue(op);
    const uint32_t index = plan.result.bits.index;
    if (withIndex && src.type == DType::Half && index > kMaxHalfIndex) ReportHalfIndex(core, call, index);
}

}  // namespace glasscore
