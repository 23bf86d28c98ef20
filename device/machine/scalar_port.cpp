#include "machine/scalar_port.h"

#include <cstring>

#include "machine/core.h"
#include "machine/launch.h"
#include "machine/lender.h"
#include "machine/skipped_data.h"

namespace glasscore {
namespace {

// A loop that reads one GM address is looked at this often, in case it is waiting for another core.
constexpr uint32_t kRereadsPerLook = 1024;

bool IsRaw(Route route) { return route >= Route::Pointer; }

Op OpFor(const ScalarAccess& element)
{
    static constexpr std::array kReads{"GetValue", "ReadGmByPassDCache", "a pointer read", "a pointer read"};
    static constexpr std::array kWrites{"SetValue", "WriteGmByPassDCache", "a pointer write", "a pointer write"};
    Op op((element.access == Access::Read ? kReads : kWrites)[static_cast<size_t>(element.route)], Pipe::S,
          element.site);
    op.uncached = element.route == Route::Uncached;
    return op;
}

bool OnHostHeap(const Allocation& allocation)
{
    return allocation.kind == Allocation::Kind::Borrowed && !IsDeviceAddress(allocation.address);
}

void NoteUnguarded(Core& core, const Allocation& allocation, Site site)
{
    if (Finding* finding = core.Report("gm-out-of-bounds", Severity::Note, site)) {
        finding
            ->Says(Text("a raw pointer that strays far from ", allocation.Label(), " may go unseen"),
                   "this array is too large to be moved away from the host's other memory")
            .Help(Text("run the kernel once on arrays of ", Lender::kMaxCopiedBytes >> 20, " MiB or less"));
    }
}

// Sizes known while compiling become single moves.
void CopyElement(uint8_t* to, const uint8_t* from, uint32_t bytes)
{
    if (bytes == 4) return static_cast<void>(std::memcpy(to, from, 4));
    if (bytes == 2) return static_cast<void>(std::memcpy(to, from, 2));
    std::memcpy(to, from, bytes);
}

}  // namespace

inline ScalarPort::Run* ScalarPort::Extend(uint64_t owner, const ScalarAccess& element)
{
    const uint64_t address = element.address;
    for (Run* run = runs_.data(); run != open_; run++) {
        if (!run->Admits(owner, element) || address + element.bytes > run->limit) continue;
        const uint64_t last = run->Last();
        if (run->count == 1 && address >= last + element.bytes) {
            run->stride = address - last;
            run->next = address;
        }
        if (address == run->next) {
            if (run->operand.global && element.access == Access::Write) {
                const uint32_t saved = run->count * element.bytes;
                if (saved + element.bytes > kMaxStoreBytes) continue;
                CopyElement(&run->before[saved], run->host + address, element.bytes);
            }
            run->next += run->stride;
            run->count++;
            return run;
        }
        if (address != last && (run->stride != element.bytes || address < run->first.address || address > last))
            continue;
        if (run->operand.global && run->revisits >= kRereadsPerLook) {
            CommitRuns();
            return nullptr;
        }
        run->revisits++;
        return run;
    }
    return nullptr;
}

ScalarPort::Run& ScalarPort::Open(const Op& op, uint64_t owner, const ScalarAccess& element, bool alone)
{
    if (open_ == runs_.data() + kMaxRuns || alone) Commit();
    alone_ = alone;
    Run& run = *open_++;
    run.first = element;
    run.owner = owner;
    run.next = element.address + element.bytes;
    run.stride = element.bytes;
    run.limit = run.definedEnd = 0;
    run.count = 1;
    run.revisits = 0;
    run.polls = false;
    run.operand = op.operands[0];
    run.host = run.operand.host;
    run.call = op.call;
    if (core_.settings().timingOnly) {
        // No element may join the run unseen.
        run.owner = ~0ULL;
        NoteScalarAccess(core_, op);
    }
    return run;
}

uint8_t* ScalarPort::ToLocal(Local tensor, const ScalarAccess& element)
{
    const Run* const run = Extend(OwnerOf(tensor), element);
    if (__builtin_expect(run == nullptr, 0)) return OpenLocal(tensor, element);
    const uint64_t end = element.address + element.bytes;
    LocalShadow& shadow = core_.definedness.Shadow(Space::UB);
    if (core_.Checks() && shadow.Suspect(element.address, end)) {
        uint32_t origin = 0;
        if (element.access == Access::Write) {
            shadow.Define(element.address, end);
        } else if (element.bytes > cell_.size() || shadow.Read(element.address, end, cell_.data(), origin)) {
            return OpenLocal(tensor, element);
        }
    }
    return run->host + element.address;
}

uint8_t* ScalarPort::OpenLocal(Local tensor, const ScalarAccess& element)
{
    if (!core_.Has(Space::UB) && !IsRaw(element.route)) {
        cell_.fill(0);
        return cell_.data();
    }
    if (alone_) Commit();
    Op op = OpFor(element);
    Operand& operand = op.Add("index", element.access, tensor, Region::Run(element.address, element.bytes));
    operand.alignment = 1;
    core_.Prepare(op);
    if (element.access == Access::Read) core_.polling.ReadLocalScalar();
    if (core_.Checks())
        element.access == Access::Read ? core_.definedness.CheckScalarRead(op) : core_.definedness.Define(op);
    Run& run = Open(op, OwnerOf(tensor), element, false);
    if (!operand.strays)
        run.limit =
            std::min<uint64_t>({operand.valid.end, core_.memory.Capacity(Space::UB), operand.end + kPageBytes / 8});
    // Only an op can undefine bytes, and that ends the run.
    run.definedEnd =
        core_.Checks() ? core_.definedness.Shadow(Space::UB).DefinedUntil(element.address, run.limit) : run.limit;
    return core_.memory.Base(Space::UB, run.limit) + element.address;
}

uint8_t* ScalarPort::ToGlobal(uint8_t* base, const ScalarAccess& element)
{
    const Run* const run = Extend(reinterpret_cast<uint64_t>(base), element);
    if (__builtin_expect(run == nullptr, 0)) return OpenGlobal(base, element);
    if (element.access == Access::Write || IsRaw(element.route)) return run->host + element.address;
    // The value first: a flag is posted before it is stored.
    CopyElement(cell_.data(), run->host + element.address, element.bytes);
    std::atomic_thread_fence(std::memory_order_acquire);
    return *run->flagVersion == run->flagVersionSeen ? cell_.data() : (Commit(), OpenGlobal(base, element));
}

uint8_t* ScalarPort::OpenGlobal(uint8_t* base, const ScalarAccess& element)
{
    if (alone_) Commit();
    Op op = OpFor(element);
    const Global tensor{reinterpret_cast<uint8_t*>(element.address), base, DType::UInt8};
    const Operand& operand = op.Add("index", element.access, tensor, Region::Run(element.address, element.bytes));
    core_.Prepare(op);
    if (operand.strays) return Stray(op, element);
    if (IsRaw(element.route) && OnHostHeap(*operand.allocation)) NoteUnguarded(core_, *operand.allocation, op.site);
    const auto owner = reinterpret_cast<uint64_t>(base);
    if (element.access == Access::Read) return OpenGlobalRead(op, owner, element);
    const bool flag = core_.polling.WillStore(op, operand);
    Run& run = Open(op, owner, element, flag || op.uncached);
    if (!alone_) run.limit = operand.valid.end;
    if (element.bytes <= kMaxStoreBytes) CopyElement(run.before.data(), run.host + element.address, element.bytes);
    return run.host + element.address;
}

// The end of the defined bytes that start at the operand, looking only so far.
uint64_t ScalarPort::DefinedUntil(const Operand& operand) const
{
    const Allocation& allocation = *operand.allocation;
    if (!core_.Checks() || allocation.contents.AllDefined()) return operand.valid.end;
    const uint64_t offset = operand.region.address - allocation.address;
    uint64_t end = std::min(allocation.bytes, offset + operand.region.bytes + kMaxStoreBytes);
    allocation.contents.ForEachUndefined({offset, end},
                                         [&](ByteRange part, uint32_t) { end = std::min(end, part.begin); });
    return allocation.address + end;
}

uint8_t* ScalarPort::OpenGlobalRead(const Op& op, uint64_t owner, const ScalarAccess& element)
{
    const Operand& operand = op.operands[0];
    const bool polls = core_.polling.WillRead(op, operand, element.route == Route::VolatilePointer);
    uint64_t limit = DefinedUntil(operand);
    if (limit < operand.end) {
        // The core's own latest stores may be what defines it.
        Commit();
        core_.definedness.CheckScalarRead(op);
    }
    const FlagBoard& board = core_.launch().flags;
    const uint64_t version = board.Version(operand.allocation);
    if (version != 0 && !polls) {
        board.ForEach({operand.end, std::min(limit, operand.end + kMaxStoreBytes)},
                      [&](uint64_t address, const auto& stores) {
                          const bool foreign = stores.size() > 1 || stores.front().core != core_.Index();
                          if (foreign && address + stores.front().bytes > operand.end) limit = address;
                          return limit > address;
                      });
        limit = std::min(limit, operand.end + kMaxStoreBytes);
    }
    Run& run = Open(op, owner, element, polls || op.uncached);
    run.polls = polls;
    run.flagVersion = &board.Version(operand.allocation);
    run.flagVersionSeen = version;
    if (IsRaw(element.route) || element.bytes > cell_.size()) {
        if (!alone_ && IsRaw(element.route)) run.limit = limit;
        return run.host + element.address;
    }
    CopyElement(cell_.data(), run.host + element.address, element.bytes);
    std::atomic_thread_fence(std::memory_order_acquire);
    const bool stale = !polls && core_.polling.MakeStale(operand, cell_.data());
    // A stale value must stay so when it is read again, which the run's next element would not see to.
    if (!alone_ && !stale) run.limit = limit;
    return cell_.data();
}

uint8_t* ScalarPort::Stray(const Op& op, const ScalarAccess& element)
{
    const Operand& operand = op.operands[0];
    if (element.access == Access::Read && core_.Checks()) core_.definedness.CheckScalarRead(op);
    if (!IsRaw(element.route) && element.bytes <= cell_.size()) {
        FillPoison(cell_.data(), cell_.size(), 0);
        return cell_.data();
    }
    // The kernel will touch the address itself, so it may go on only where that harms nothing.
    const Allocation* allocation = operand.allocation;
    const bool inPadding = allocation != nullptr && !operand.valid.Empty() && element.address >= operand.valid.begin &&
                           operand.end <= operand.valid.end + allocation->padding;
    if (!inPadding) core_.Stop();
    if (element.access == Access::Write && OnHostHeap(*allocation)) {
        core_.Fatal("gm-out-of-bounds", op.site)
            .Says(Text("a pointer writes just past the end of ", allocation->Label()),
                  "the core stops here, to protect the host's memory");
        core_.Stop();
    }
    return operand.host + element.address;
}

void ScalarPort::CommitRuns()
{
    const Run* const end = open_;
    const bool alone = alone_;
    open_ = runs_.data();
    alone_ = false;
    // A line that is read and then stored must reach the data cache in that order.
    for (const Access access : {Access::Read, Access::Write}) {
        for (const Run* run = runs_.data(); run != end; run++) {
            if (run->first.access == access) CommitRun(*run);
        }
    }
    const Run& run = runs_[0];
    if (alone && run.polls) core_.polling.Polled({run.Last(), run.Last() + run.first.bytes}, run.first.site);
}

void ScalarPort::CommitRun(const Run& run)
{
    Op op = OpFor(run.first);
    op.call = run.call;
    op.repeats = run.count + run.revisits;
    Operand& operand = op.operands[op.operandCount++] = run.operand;
    operand.region.Repeat(run.count, run.stride);
    operand.end = run.Last() + run.first.bytes;
    if (operand.global && operand.Writes() && core_.Checks()) {
        const uint8_t* before = run.first.bytes <= kMaxStoreBytes ? run.before.data() : nullptr;
        operand.region.ForEachRun([&](uint64_t at, uint64_t bytes) {
            const uint64_t offset = at - operand.allocation->address;
            operand.allocation->contents.Stored({offset, offset + bytes}, before, core_.CurrentPhase());
            if (before != nullptr) before += bytes;
        });
    }
    core_.Observe(op);
}

}  // namespace glasscore
