#include "units/resources/queue_faults.h"

namespace glasscore::resources {
namespace {

const char* Describe(SlotState state)
{
    switch (state) {
        case SlotState::Free: return "freed here";
        case SlotState::Allocated: return "allocated here, and neither enqueued nor freed";
        case SlotState::Queued: return "enqueued here, and not dequeued";
        default: return "dequeued here, and not freed";
    }
}

void ListHolders(Finding& finding, const QueueRecord& queue)
{
    for (size_t i = 0; i < queue.slots.size(); i++) {
        const Slot& slot = queue.slots[i];
        if (slot.state != SlotState::Free) finding.Also(slot.lastCall, Text("buffer ", i, ": ", Describe(slot.state)));
    }
}

}  // namespace

void StopUnusable(Core& core, const char* api, Site site)
{
    auto& resources = core.State<Resources>();
    if (resources.overflow) {
        ReportOverflow(core, resources);
    } else {
        core.Fatal("queue-misuse", site)
            .Says(Text(api, " is called on a queue or TBuf that has no memory"))
            .Help("call `pipe.InitBuffer(queue, count, bytes)` or `pipe.InitBuffer(buf, bytes)` first");
    }
    core.Stop();
}

void StopExhausted(Core& core, const QueueRecord& queue, Site site)
{
    Finding& finding = core.Fatal("queue-misuse", site);
    const size_t count = queue.slots.size();
    finding.Says(Text("AllocTensor finds no free buffer in ", NameIn(finding, queue), ": ",
                      count == 1 ? "its only buffer is" : Text("all ", count, " are"), " in use"),
                 "waits for ever on the chip");
    ListHolders(finding, queue);
    finding.Help("call `FreeTensor` on each tensor after its last use, or give InitBuffer more buffers");
    core.Stop();
}

void StopEmpty(Core& core, const QueueRecord& queue, Site site)
{
    Finding& finding = core.Fatal("queue-misuse", site);
    finding.Says(Text("DeQue finds ", NameIn(finding, queue), " empty"), "the chip hangs or returns a stale tensor");
    ListHolders(finding, queue);
    finding.Help("each DeQue needs an earlier `EnQue` on the same queue");
    core.Stop();
}

void StopFull(Core& core, const QueueRecord& queue, Site site)
{
    Finding& finding = core.Fatal("queue-misuse", site);
    finding.Says(Text("EnQue finds ", NameIn(finding, queue), " full: its depth is ", queue.type.depth),
                 "an earlier tensor is lost on the chip");
    ListHolders(finding, queue);
    finding.Help(Text("call `DeQue` first, or raise the depth, the number in TQue<position, depth>, to at least ",
                      queue.type.depth + 1));
    core.Stop();
}

void StopForeign(Core& core, const char* api, Local tensor, Site site)
{
    Finding& finding = core.Fatal("queue-misuse", site);
    finding.Says(core.buffers.Knows(tensor.buffer)
                     ? Text(api, " is given a tensor of ", core.buffers[tensor.buffer].NameIn(finding),
                            ", which is not a queue's buffer")
                     : Text(api, " is given a tensor that has no storage"));
    finding.Help("pass a tensor that `AllocTensor` or `DeQue` returned; one from a TBuf is never freed");
    core.Stop();
}

void ReportState(Core& core, const char* api, const QueueRecord& owner, const Slot& slot, Site site)
{
    Finding* finding = core.Report("queue-misuse", Severity::Error, site);
    if (finding == nullptr) return;
    const char* state = slot.state == SlotState::Free     ? "has been freed already"
                        : slot.state == SlotState::Queued ? "is in the queue already"
                                                          : "is not in the queue";
    finding->Says(Text(api, " is given a tensor of ", NameIn(*finding, owner), " that ", state));
    finding->Also(slot.lastCall, Describe(slot.state));
    finding->Help("each tensor goes through AllocTensor, EnQue, DeQue and FreeTensor once, in that order");
}

void ReportWrongQueue(Core& core, const QueueRecord& owner, const QueueRecord& used, Site site)
{
    Finding* finding = core.Report("queue-misuse", Severity::Error, site);
    if (finding == nullptr) return;
    const std::string name = NameIn(*finding, owner);
    finding->Says(Text("a tensor of ", name, " is freed through ", NameIn(*finding, used), ", so the ",
                       owner.forward.Reversed().Name(), " event that its own queue waits for never comes"),
                  Text("sets ", used.forward.Reversed().Name()));
    finding->Help(Text("call FreeTensor on ", name));
}

void ReportWrongEvent(Core& core, const Slot& slot, Handover awaited, Site site)
{
    if (Finding* finding = core.Report("queue-misuse", Severity::Error, site)) {
        finding->Says(Text("DeQue waits for ", awaited.Name(), ", but the tensor's EnQue set ", slot.queuedWith.Name()))
            .Also(slot.lastCall, "enqueued here")
            .Help("give EnQue and DeQue the same positions");
    }
}

void ReportLeaks(Core& core, const QueueRecord& queue)
{
    if (queue.type.plain || !queue.active) return;
    for (const Slot& slot : queue.slots) {
        if (slot.state == SlotState::Free && !slot.filled.raised) continue;
        // An event that nobody waits for outlives the kernel; a buffer that nobody frees does no harm.
        const bool leavesFlag = slot.filled.raised;
        Finding* finding = core.Report("queue-misuse", leavesFlag ? Severity::Warning : Severity::Note, slot.lastCall);
        if (finding == nullptr) continue;
        finding->Says(Text("a tensor of ", NameIn(*finding, queue), " is never ", leavesFlag ? "dequeued" : "freed"),
                      Describe(slot.state));
        finding->Help(leavesFlag ? Text("its ", slot.queuedWith.Name(), " flag stays set for the next kernel: ",
                                        "DeQue and free every tensor that is enqueued")
                                 : "this is harmless here, but in a loop the queue would run out: call `FreeTensor`");
    }
}

}  // namespace glasscore::resources
