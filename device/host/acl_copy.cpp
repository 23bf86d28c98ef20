// ACL: copying and filling memory.
#include <cstring>

#include "host/acl_call.h"

using namespace glasscore;

namespace {

// One end of a copy: rows of bytes in GM, in pinned memory, or in any other host memory.
class Side {
public:
    // Refuses the call if the rows leave their allocation.
    Side(const AclCall& call, const char* role, const void* pointer, uint64_t pitch, uint64_t width, uint64_t rows)
        : address_(AddressOf(pointer)), pitch_(pitch), width_(width), block_(call.process.memories.Find(address_))
    {
        if (pointer == nullptr) call.Refuse(ACL_ERROR_INVALID_PARAM, Text("the ", role, " is null"));
        uint64_t end = 0;
        const bool wraps = __builtin_mul_overflow(pitch, rows - 1, &end) || __builtin_add_overflow(end, width, &end) ||
                           __builtin_add_overflow(end, address_, &end);
        call.Require(!wraps, "the size is too large for any memory");
        if (block_ != nullptr && block_->allocator == Allocator::Device) call.CurrentContext();
        if (block_ == nullptr && IsDeviceAddress(address_)) ReportStray(call, role);
        if (block_ != nullptr && end > block_->range.end) CheckOverrun(call, role, end);
    }

    Allocation* Global() const { return block_ != nullptr ? block_->global.get() : nullptr; }
    bool OnDevice() const { return Global() != nullptr && block_->allocator != Allocator::Pinned; }
    bool Pageable() const { return block_ == nullptr; }
    void NoteRead() const
    {
        if (block_ != nullptr) block_->unread = false;
    }

    // Less any part in the allocation's padding.
    ByteRange Row(uint64_t row) const
    {
        const uint64_t begin = address_ + row * pitch_;
        return {begin, block_ != nullptr ? std::clamp(block_->range.end, begin, begin + width_) : begin + width_};
    }
    ByteRange Offsets(uint64_t row, uint64_t bytes) const
    {
        const uint64_t begin = Row(row).begin - block_->range.begin;
        return {begin, begin + bytes};
    }
    void* Data(uint64_t row) const
    {
        return Global() != nullptr ? Global()->host + Offsets(row, 0).begin : PointerTo(Row(row).begin);
    }

private:
    void ReportStray(const AclCall& call, const char* role) const
    {
        const Memories::Freed* freed = call.process.memories.FindFreed(address_);
        const std::string why =
            Text("the ", role, freed != nullptr ? " has been freed" : " is in no live device allocation");
        if (Finding* finding = call.process.Report("gm-out-of-bounds", Severity::Error, call.site)) {
            finding->Says(Text(call.name, ": ", why));
            if (freed != nullptr) finding->Also(freed->freedAt, "freed here").Help("free it after its last use");
        }
        call.Fail(ACL_ERROR_RT_PARAM_INVALID, why);
    }

    // The chip's padding makes a small overrun harmless.
    void CheckOverrun(const AclCall& call, const char* role, uint64_t end) const
    {
        const uint64_t begin = block_->range.begin, bytes = block_->range.end - begin;
        const bool inPadding = end - begin <= bytes + (Global() != nullptr ? Global()->padding : UsualPadding(bytes));
        const std::string why =
            Text("the ", role, " runs to byte ", end - begin, " of an allocation of ", bytes, " bytes");
        if (Finding* finding = call.process.Report(Global() != nullptr ? "gm-out-of-bounds" : "bad-parameter",
                                                   inPadding ? Severity::Warning : Severity::Error, call.site)) {
            finding->Says(Text(call.name, ": ", why)).Also(block_->site, "allocated here");
            finding->Help("both sizes are in bytes: check each for a missing or extra `sizeof`");
        }
        if (!inPadding) call.Fail(ACL_ERROR_RT_PARAM_INVALID, why);
    }

    uint64_t address_;
    uint64_t pitch_;
    uint64_t width_;
    Block* block_;
};

struct Copy {
    void* destination;
    uint64_t destinationPitch;
    const void* source;
    uint64_t sourcePitch;
    uint64_t width;
    uint64_t rows;
    aclrtMemcpyKind kind;
};

// The stream of an asynchronous call, where null is the default one.
using Queue = std::optional<aclrtStream>;

// A call that uses ordinary host memory returns only when it is done, even if it is asynchronous.
void WaitFor(const AclCall& call, const Task& task)
{
    if (task.stream != Task::kHost) call.process.order.HostWaits(call.process.order.Mark(task.stream));
}

// A synchronous copy takes its direction from the pointers, whatever the kind says.
void CheckDirection(const AclCall& call, aclrtMemcpyKind kind, const Side& to, const Side& from)
{
    if (kind == ACL_MEMCPY_DEFAULT || call.process.settings.chip.hostSharesMemory) return;
    if (kind == ACL_MEMCPY_HOST_TO_HOST)
        call.Refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a stream cannot copy from host to host");
    const bool fromDevice = kind != ACL_MEMCPY_HOST_TO_DEVICE && kind != ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE;
    const bool toDevice = kind != ACL_MEMCPY_DEVICE_TO_HOST;
    if (fromDevice == (from.Global() != nullptr) && toDevice == (to.Global() != nullptr)) return;
    const auto place = [](const Side& side) { return side.Global() != nullptr ? "DEVICE" : "HOST"; };
    const std::string real = Text("ACL_MEMCPY_", place(from), "_TO_", place(to));
    if (Finding* finding = call.process.Report("bad-parameter", Severity::Error, call.site)) {
        finding->Says(Text(call.name, ": the kind does not match the pointers, which are those of ", real));
        finding->Help("the destination comes first; swap the pointers, or change the kind");
    }
    call.Fail(ACL_ERROR_RT_PARAM_INVALID, "the kind does not match the pointers");
}

void CopyRow(const Side& to, const Side& from, uint64_t row)
{
    const uint64_t bytes = std::min(to.Row(row).Bytes(), from.Row(row).Bytes());
    if (bytes == 0) return;
    std::memmove(to.Data(row), from.Data(row), bytes);
    if (to.Global() != nullptr && from.Global() != nullptr) {
        to.Global()->CopiedFrom(*from.Global(), from.Offsets(row, bytes), to.Offsets(row, bytes).begin);
    } else if (to.Global() != nullptr) {
        to.Global()->HostWrote(to.Offsets(row, bytes));
    }
}

void Run(const AclCall& call, const Copy& copy, Queue queue)
{
    Process& process = call.process;
    call.Require(copy.kind >= ACL_MEMCPY_HOST_TO_HOST && copy.kind <= ACL_MEMCPY_INTER_DEVICE_TO_DEVICE,
                 "there is no such aclrtMemcpyKind");
    if (copy.width == 0) return;
    const Side to(call, "destination", copy.destination, copy.destinationPitch, copy.width, copy.rows);
    const Side from(call, "source", copy.source, copy.sourcePitch, copy.width, copy.rows);
    if (queue) CheckDirection(call, copy.kind, to, from);

    const Task task = queue ? call.OnStream(*queue) : call.OnHost();
    const bool staged = copy.kind == ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE;
    for (uint64_t row = 0; row < copy.rows; row++) {
        if (!from.Pageable()) process.Use(staged ? call.OnHost() : task, from.Row(row), Usage::Read);
        if (!to.Pageable()) process.Use(task, to.Row(row), Usage::Write);
    }
    if (from.Global() != nullptr && process.settings.check) {
        if (from.Global()->kind == Allocation::Kind::HostVisible) {
            process.guard.Open(from.Global()->Range());
            from.Global()->FindHostWrites();
        }
        for (uint64_t row = 0; row < copy.rows && !to.OnDevice(); row++) {
            from.Global()->HostReads(from.Offsets(row, from.Row(row).Bytes()), call.site, process.findings);
        }
        from.NoteRead();
    }
    for (uint64_t row = 0; row < copy.rows; row++) CopyRow(to, from, row);
    if (to.Pageable() || (from.Pageable() && !staged)) WaitFor(call, task);
}

void RequireRoom(const AclCall& call, size_t count, size_t room)
{
    if (count > room)
        call.Refuse(ACL_ERROR_INVALID_PARAM,
                    Text("the count, ", count, ", is more than the destination's stated size, ", room));
}

void Run1d(const AclCall& call, void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
           Queue queue)
{
    RequireRoom(call, count, destMax);
    Run(call, {dst, count, src, count, count, 1, kind}, queue);
}

void Run2d(const AclCall& call, const Copy& copy, Queue queue)
{
    call.Require(copy.width != 0 && copy.rows != 0, "the width or the height is 0");
    call.Require(copy.width <= copy.destinationPitch && copy.width <= copy.sourcePitch,
                 "the width is more than a pitch");
    Run(call, copy, queue);
}

void Fill(const AclCall& call, void* pointer, size_t room, int32_t value, size_t count, Queue queue)
{
    RequireRoom(call, count, room);
    if (count == 0) return;
    const Side to(call, "destination", pointer, count, count, 1);
    const Task task = queue ? call.OnStream(*queue) : call.OnHost();
    const uint64_t bytes = to.Row(0).Bytes();
    if (to.Pageable()) {
        WaitFor(call, task);
    } else {
        call.process.Use(task, to.Row(0), Usage::Write);
    }
    std::memset(to.Data(0), value, bytes);
    if (to.Global() != nullptr) to.Global()->HostWrote(to.Offsets(0, bytes));
}

}  // namespace

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind)
{
    return AclCall::Run([&](AclCall& call) { Run1d(call, dst, destMax, src, count, kind, std::nullopt); });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream)
{
    return AclCall::Run([&](AclCall& call) { Run1d(call, dst, destMax, src, count, kind, stream); });
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                       aclrtMemcpyKind kind)
{
    return AclCall::Run(
        [&](AclCall& call) { Run2d(call, {dst, dpitch, src, spitch, width, height, kind}, std::nullopt); });
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream)
{
    return AclCall::Run([&](AclCall& call) { Run2d(call, {dst, dpitch, src, spitch, width, height, kind}, stream); });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count)
{
    return AclCall::Run([&](AclCall& call) { Fill(call, devPtr, maxCount, value, count, std::nullopt); });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream)
{
    return AclCall::Run([&](AclCall& call) { Fill(call, devPtr, maxCount, value, count, stream); });
}
