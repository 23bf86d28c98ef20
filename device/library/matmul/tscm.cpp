#include "library/matmul/tscm.h"

#include "glasscore/abi/cube.h"
#include "library/matmul/limits.h"
#include "library/matmul/service.h"
#include "library/matmul/staging.h"

namespace glasscore::matmul {

PlacedInL1 PlaceInL1(Core& core, Local tensor, Site site)
{
    const Buffer& buffer = core.buffers[tensor.buffer];
    const CoreIdentity& identity = core.Identity();
    const int64_t fromTop = int64_t{identity.subBlocks} * buffer.end,
                  capacity = core.chip().capacity[static_cast<size_t>(Space::L1)];
    if (fromTop > capacity) {
        core.Fatal("capacity-exceeded", site)
            .Says(Text("the TSCM buffers of ", identity.subBlocks, " vector cores take ", fromTop,
                       " bytes, but L1 has ", capacity))
            .Help("each vector core has buffers of its own in the cube core's L1: make them smaller");
        core.Stop();
    }
    const int64_t begin = capacity - fromTop + int64_t{identity.subBlock} * (buffer.end - buffer.begin);
    Local placed = LocalAt(Space::L1, begin + tensor.address - buffer.begin, tensor.type);
    placed.bytes = tensor.bytes;
    return {placed, fromTop};
}

void ForwardCopy(Core& core, const Op& op)
{
    Client& client = Client::Of(core);
    Op copy(op.name, Pipe::MTE2, op.site);
    copy.repeats = op.repeats;
    copy.compute = op.compute;
    copy.taint = op.taint;
    copy.parameters = op.parameters;

    const Operand &dst = op.operands[0], &src = op.operands[1];
    const Buffer& buffer = core.buffers[dst.local.buffer];
    if (dst.region.address < buffer.begin || dst.region.End() > buffer.end) {
        if (Finding* finding = core.Report("local-out-of-bounds", Severity::Error, op.site)) {
            finding->Says(Text(op.name, " writes up to byte ", dst.region.End() - buffer.begin, " of ",
                               buffer.NameIn(*finding), ", which has ", buffer.end - buffer.begin));
        }
        return;
    }
    const PlacedInL1 placed = PlaceInL1(core, dst.local, op.site);
    copy.Add(dst.name, Access::Write, placed.tensor, dst.region).region.address +=
        uint64_t{placed.tensor.address} - dst.local.address;
    Global from{reinterpret_cast<uint8_t*>(src.region.address), src.base, src.type,
                src.hint};  // NOLINT(*-no-int-to-ptr)
    if (!src.global) {
        const auto bytes = static_cast<int64_t>(src.region.End() - src.local.address);
        from = Staging::Of(core).Put(core, &client, src.local, bytes, op.site);
    }
    Operand& source = copy.Add(src.name, Access::Read, from, src.region);
    source.region.address = AddressOf(from);
    source.alignment = 1;

    // The op refers to this core's stack, so this core waits.
    const Work work = [&](Engine& engine, const Reply& reply) {
        Core& cube = Core::Current(op.site);
        engine.ReserveAllBut(placed.bytesFromTop);
        cube.pipes.Order(Pipe::MTE1, Pipe::MTE2, op.site);
        cube.pipes.Barrier(Pipe::MTE2, op.site);
        Op own = copy;
        cube.Issue(own);
        cube.pipes.Order(Pipe::MTE2, Pipe::MTE1, op.site);
        reply(Pipe::MTE2);
    };
    client.Await(client.Post(work, 1, client.holds ? Turn::Holds : Turn::Ends, op.site), op.site);
}

}  // namespace glasscore::matmul

void glasscore::rt::CopyPaddedToL1(Local dst, Local src, const DataCopyExtParams& rows, const Nd2NzParams& layout,
                                   Site site)
{
    using namespace matmul;
    constexpr const char* kApi = "DataCopyPad";
    Core& core = Core::Current(site);
    if (!core.Has(Pipe::V) || !core.InRange(layout.ndNum.given, 1, 1, kApi, "ndNum", site)) return;
    Client& client = Client::Of(core);
    if (!client.open || SpaceOf(dst, core.chip()) != Space::L1) {
        Refuse(core, site, "this form of DataCopyPad goes to TSCM, through the cube core that serves a Matmul",
               "call REGIST_MATMUL_OBJ first, in a MIX kernel, and take dst from a TSCM queue");
    }
    const uint64_t lastRow = std::max<uint64_t>(layout.nValue, 1) - 1;
    const auto reach = static_cast<int64_t>(BytesOf(src.type, lastRow * layout.srcDValue + layout.dValue));
    if (reach > BytesInGm(rows)) {
        Refuse(core, site,
               Text(kApi, "'s nd2nzParams read ", reach, " bytes, but its dataCopyParams move ", BytesInGm(rows)),
               "srcDValue counts the elements from row to row after the first step: blockLen and dstStride, which are "
               "bytes");
    }
    CopyNdToNz(dst, Staging::Of(core).PutRows(core, &client, src, rows, site), layout, site);
}
