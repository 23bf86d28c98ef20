#include "library/matmul/engine.h"

#include "glasscore/abi/cube.h"
#include "library/matmul/limits.h"
#include "units/resources/resources.h"
#include "units/transfer/transfer.h"

namespace glasscore::matmul {
namespace {

constexpr int64_t kBiasTableUnit = 64;

int64_t ScalesBytes(const Job& job) { return job.scales ? job.tiling.baseN * kScaleBytes : 0; }

// B's tile is as wide in L0B as the squares that it was transposed in.
int64_t ColumnsInL0(const Job& job, int64_t columns)
{
    const Stored stored = job.StorageOf(Side::B);
    return RoundUp(columns, stored.depthInRows ? SquareSide(stored.bits) : kFractalRows);
}

int64_t BiasBytes(const Job& job)
{
    const int64_t bytes = ColumnsInL0(job, job.tiling.baseN) * BitsOf(job.traits->bias.type) / 8;
    return job.tiling.isBias != 0 ? RoundUp(bytes, kBiasTableUnit) : 0;
}

// For each input, what the manual counts, or if that is less, one tile padded to whole squares. The tiling has not been
// checked yet.
int64_t L1ToReserve(const Job& job, const Chip& chip)
{
    const TCubeTiling& tiling = job.tiling;
    const int64_t bits = BitsOf(job.traits->a.type);
    const auto padded = [&](int32_t size) { return RoundUp(std::clamp(size, 0, INT16_MAX), SquareSide(bits)); };
    const auto input = [&](Side side, int32_t base) {
        return job.IsInL1(side) ? 0
                                : std::max(NominalL1Bytes(job, side), padded(base) * padded(tiling.baseK) * bits / 8);
    };
    const bool mayScale = job.traits->c.type == DType::Int8 || job.AccumulatorType() == DType::Int32;
    const int64_t scales = mayScale ? padded(tiling.baseN) * kScaleBytes : 0;
    const bool holdsBias = tiling.isBias != 0 && HasFixpipe(chip);
    const int64_t bias = holdsBias ? padded(tiling.baseN) * BitsOf(job.traits->bias.type) / 8 : 0;
    return RoundUp(input(Side::A, tiling.baseM) + input(Side::B, tiling.baseN) + scales, kBiasTableUnit) +
           RoundUp(bias, kBiasTableUnit);
}

}  // namespace

Engine::Engine()
    : core_(Core::Current(Site::None())),
      copiesToBiasTable_(core_.settings().Supports("DataCopy.paths", "l1-bias")),
      a_(core_, Side::A),
      b_(core_, Side::B)
{
    AssumePath(core_, Space::GM, Space::L1);
}

void Engine::Reserve(const Job& job, Site site)
{
    Pool* const pipe = rt::CurrentPipe(site);
    if (pipe == nullptr) {
        Refuse(core_, site, "a Matmul needs a TPipe to take L1 from", "create the TPipe before `Init`");
    }
    const uint64_t next = pipe->next[static_cast<size_t>(Space::L1)], capacity = core_.memory.Capacity(Space::L1);
    const uint64_t wanted = L1ToReserve(job, core_.chip());
    // The objects share one stretch. It grows if nothing lies above it, and starts afresh after a reset of the pipe.
    if (next >= l1_.end && wanted <= l1_.Bytes()) return;
    const uint64_t begin = next == l1_.end ? l1_.begin : next;
    l1_ = {begin, std::max(next, std::min(begin + wanted, capacity))};
    resources::ClaimMemory(core_, *pipe, {pipe, Space::L1, 1, l1_.end - next, site});
    walk_ = {};
}

void Engine::ReserveAllBut(int64_t bytes)
{
    const auto end = static_cast<uint64_t>(std::max<int64_t>(core_.memory.Capacity(Space::L1) - bytes, 0));
    if (!l1_.Empty() && l1_.end <= end) return;
    l1_ = {0, end};
    walk_ = {};
    core_.pipes.Order(Pipe::MTE1, Pipe::MTE2, core_.LastSite());
}

const MatmulCallbacks& Engine::CallbacksOf(const Job& job) const
{
    const auto place = static_cast<size_t>(job.registration);
    return job.traits->served && place < registered_.size() ? registered_[place] : job.traits->callbacks;
}

Engine::Plan Engine::PlanFor(const Job& job) const
{
    const MatmulCallbacks& callbacks = CallbacksOf(job);
    Plan plan{{job, Side::A, callbacks.copyA != nullptr, core_.chip()},
              {job, Side::B, callbacks.copyB != nullptr, core_.chip()}};
    const int64_t rows = HasFixpipe(core_.chip()) ? BiasBytes(job) + ScalesBytes(job) : 0;
    const auto room = static_cast<int64_t>(l1_.Bytes());
    const int64_t nominal = NominalL1Bytes(job, core_.chip());
    // Padding to whole squares can take a little more than the manual counts; then L1 keeps fewer chunks.
    const auto needed = [&] { return plan.a.L1Bytes() + plan.b.L1Bytes() + rows; };
    while (needed() > room && std::max(plan.a.chunks, plan.b.chunks) > 1)
        (plan.a.chunks > plan.b.chunks ? plan.a : plan.b).chunks--;
    if (nominal > room || needed() > room) {
        core_.Fatal("capacity-exceeded", job.tilingSite)
            .Says(Text("the Matmul tiling needs ", std::max(nominal, needed()),
                       " bytes of L1 (depthA1 tiles of A and depthB1 of B), but the kernel's own buffers leave ", room))
            .Help("tell the host what is left with `SetBufferSpace`, or use less of L1");
        core_.Stop();
    }
    plan.a.l1Address = static_cast<int64_t>(l1_.begin);
    plan.b.l1Address = plan.a.l1Address + plan.a.L1Bytes();
    plan.biasAddress = plan.b.l1Address + plan.b.L1Bytes();
    plan.scalesAddress = plan.biasAddress + BiasBytes(job);
    const int64_t sumBytes = RoundUp(job.tiling.baseM, kFractalRows) * ColumnsInL0(job, job.tiling.baseN) * kSumBytes;
    plan.accumulators = 2 * sumBytes <= core_.memory.Capacity(Space::L0C) ? job.tiling.dbL0C : 1;
    return plan;
}

void Engine::Bind(const Job& job, Site site)
{
    if (walk_ == std::pair(job.object, job.walk)) return;
    walk_ = {job.object, job.walk};
    const Plan plan = PlanFor(job);
    if (!(plan.a == plan_.a && plan.b == plan_.b) || plan.accumulators != plan_.accumulators ||
        plan.scalesAddress != plan_.scalesAddress) {
        // The buffers move, so each writer waits for all that has been read.
        for (const Pipe loader : {Pipe::MTE2, Pipe::MTE3}) {
            core_.pipes.Order(Pipe::MTE1, loader, site);
        }
        scalesInL1_.Await(core_, Pipe::MTE2, site);
        biasInL1_.Await(core_, Pipe::MTE2, site);
        core_.pipes.Order(Pipe::M, Pipe::MTE1, site);
        core_.pipes.Order(HasFixpipe(core_.chip()) ? Pipe::FIX : Pipe::V, Pipe::M, site);
        a_.Arrange(plan.a);
        b_.Arrange(plan.b);
    }
    plan_ = plan;
    a_.Bind(job, CallbacksOf(job).copyA);
    b_.Bind(job, CallbacksOf(job).copyB);
    FollowEarlierResults(job, site);
}

// One product may read what the one before it wrote, or write there again.
void Engine::FollowEarlierResults(const Job& job, Site site)
{
    if (written_.Empty()) return;
    core_.pipes.Barrier(OutputPipe(), site);
    for (const Side side : {Side::A, Side::B}) {
        const std::optional<Endpoint>& data = job.InputOf(side).data;
        if (!data || !data->inGm) continue;
        const Stored stored = job.StorageOf(side);
        const int64_t breadth = side == Side::A ? job.single.m : job.single.n;
        const int64_t lines = stored.depthInRows != stored.fractal ? job.single.k : breadth;
        const uint64_t start = AddressOf(*data);
        if (!written_.Overlaps({start, start + RoundUp(lines, C0(stored.bits)) * stored.pitch * stored.bits / 8}))
            continue;
        core_.pipes.Order(OutputPipe(), Pipe::MTE2, site);
        written_ = {};
    }
}

Local Engine::Accumulator(const Job& job) const
{
    return LocalAt(Space::L0C, accumulator_ * core_.memory.Capacity(Space::L0C) / 2, job.AccumulatorType());
}

void Engine::ReportSwitch(Site site)
{
    Finding* finding = core_.Report("bad-parameter", Severity::Error, site, sums_.site);
    if (finding == nullptr) return;
    finding->Says("the sums that this call needs are no longer in L0C")
        .Also(sums_.site, "another Matmul object has used L0C here")
        .Help("fetch one object's result with `GetTensorC`, and call `End`, before iterating another");
}

Local Engine::LoadBias(const Job& job, const Tile& tile, Site site)
{
    const DType type = job.traits->bias.type;
    const int64_t element = BitsOf(type) / 8, columns = ColumnsInL0(job, tile.columns);
    const int64_t bytes = RoundUp(columns * element, kBiasTableUnit);
    const Endpoint src = Advanced(*job.bias, tile.column * element);
    Local inL1 = src.inGm ? LocalAt(Space::L1, plan_.biasAddress, type) : src.local;
    if (src.inGm) {
        biasInL1_.Await(core_, Pipe::MTE2, site);
        rt::CopyNdToNz(inL1, src, {1, 1, tile.columns, 0, 0, 1, 1, 0}, site);
        const int64_t copied = RoundUp(tile.columns * element, kBlockBytes);
        if (copied < bytes) {
            rt::FillMatrix("Fill", Retyped(Advanced(inL1, copied), DType::Half), {1, (bytes - copied) / kBlockBytes, 0},
                           0, site);
        }
        core_.pipes.Order(Pipe::MTE2, Pipe::MTE1, site);
    } else if (SpaceOf(src, core_.chip()) != Space::L1) {
        core_.Unsupported(site, Text("a Matmul bias in UB on ", core_.chip().name));
    }
    if (!copiesToBiasTable_) {
        if (type == DType::Half) core_.Unsupported(site, Text("a Matmul bias of half on ", core_.chip().name));
        return inL1;
    }
    const Local table = LocalAt(Space::BiasTable, 0, job.AccumulatorType());
    biasInTable_.Await(core_, Pipe::MTE1, site);
    rt::CopyBlocks("DataCopy", table, inL1, {1, bytes / kBiasTableUnit, 0, 0}, site);
    return table;
}

void Engine::Compute(const Job& job, const Tile& tile, bool accumulates, const Local* accumulator, Site site)
{
    Bind(job, site);
    if (accumulates && accumulator == nullptr && sums_.object != 0 && sums_.object != job.object) ReportSwitch(site);
    sums_ = {job.object, site};
    if (!accumulates) accumulator_ = (accumulator_ + 1) % plan_.accumulators;
    const Local sums = accumulator != nullptr ? *accumulator : Accumulator(job);

    const bool biased = job.bias && !accumulates && tile.firstStep == 0;
    const bool fromTable = biased && HasFixpipe(core_.chip());
    const Local bias = fromTable ? LoadBias(job, tile, site) : Local();
    if (biased && !fromTable) BroadcastBias(job, tile, sums, site);
    accumulatorUses_[accumulator_].Await(core_, Pipe::M, site);

    MmadParams params(RowsInL0C(tile), ColumnsInL0(job, tile.columns), 0, 0, false, !accumulates && !biased);
    const bool small = params.m.given * params.n.given < int64_t{kFractalsInFlight} * kFractalRows * kFractalRows;
    const bool isStatic = job.traits->constants.baseM > 0;
    for (int64_t step = tile.firstStep; step < tile.endStep; step++) {
        Op bookkeeping(isStatic ? "MatmulStaticStep" : "MatmulStep", Pipe::S, site);
        core_.Issue(bookkeeping);
        a_.ToL1(job, tile.down, step, site);
        b_.ToL1(job, tile.across, step, site);
        a_.Prefetch(job, tile.down, step, tile.nextDown, site);
        b_.Prefetch(job, tile.across, step, tile.nextAcross, site);
        const Local left = a_.Load(job, tile.down, step, site), right = b_.Load(job, tile.across, step, site);
        core_.pipes.Order(Pipe::MTE1, Pipe::M, site);
        if (small) core_.pipes.Barrier(Pipe::M, site);

        const bool addsBias = fromTable && step == tile.firstStep;
        params.k = std::min<int64_t>(job.tiling.baseK, job.single.k - step * job.tiling.baseK);
        rt::Mmad(sums, left, right, addsBias ? &bias : nullptr, params, site);
        params.cmatrixInitVal = false;
        a_.NoteUse();
        b_.NoteUse();
        if (!addsBias) continue;
        biasInTable_.Note(core_, Pipe::M);
        biasInL1_.Note(core_, copiesToBiasTable_ ? Pipe::MTE1 : Pipe::M);
    }
}

void Engine::Store(const Job& job, const Tile& tile, const Target& target, Site site)
{
    if (sums_.object != job.object) {
        // The other vector core's turn may come between Iterate and GetTensorC, through no fault of the kernel's.
        if (CoreOfObject(sums_.object) == CoreOfObject(job.object) || job.accumulated) ReportSwitch(site);
        Compute(job, tile, false, nullptr, site);
    }
    auto& mode = core_.State<AtomicMode>();
    const AtomicMode kernelsMode = mode;
    if (target.atomic != Atomic::None) {
        mode.type = job.traits->c.type;
        mode.operation = target.atomic;
        mode.site = site;
    }
    if (HasFixpipe(core_.chip())) {
        StoreByFixpipe(job, tile, target, site);
    } else {
        StoreThroughUb(job, tile, target, site);
    }
    mode = kernelsMode;
    if (!target.start.inGm) return;
    const uint64_t start = AddressOf(target.start);
    const ByteRange bytes = job.BytesOf(tile, target.pitch);
    written_.Include({start, start + bytes.Bytes()});
}

}  // namespace glasscore::matmul
