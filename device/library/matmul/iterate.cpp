// Iterate, GetTensorC and IterateAll.
#include "library/matmul/forms.h"
#include "library/matmul/limits.h"
#include "library/matmul/object.h"

namespace glasscore {
namespace matmul {
namespace {

void RequireServed(const Object& object, const char* api, Site site)
{
    if (object.Served()) return;
    Refuse(object.core, site, Text(api, " is asynchronous, which needs a vector core that a cube core serves"),
           "use the synchronous form in a cube-only kernel, and on a chip whose cores are not split");
}

// A tile at the start of its destination, or in its place in C.
struct Placement {
    Placement(const Job& job, const Tile& tile, const MatmulOutput& wanted)
    {
        Tile placed = tile;
        if (wanted.sequential) placed.row = placed.column = 0;
        pitch = wanted.sequential ? job.DensePitch(tile.rows, tile.columns) : job.PitchOfC(wanted.destination.inGm);
        bytes = job.BytesOf(placed, pitch);
    }

    int64_t pitch;
    ByteRange bytes;
};

int64_t BytesOfWhole(const Job& job, int64_t pitch)
{
    return static_cast<int64_t>(job.BytesOf({0, 0, 0, 0, job.single.m, job.single.n, 0, 0}, pitch).end);
}

// `computes`: the tile is not in L0C yet.
void StoreTile(Object& object, const Tile& tile, const MatmulOutput& wanted, bool computes, Site site)
{
    const Job& job = object.job;
    const Placement place(job, tile, wanted);
    const int64_t reach = wanted.sequential ? static_cast<int64_t>(place.bytes.end) : BytesOfWhole(job, place.pitch);
    const Output output(object, wanted, reach, "GetTensorC", site);
    const Target target = output.At(static_cast<int64_t>(place.bytes.begin), place.pitch);
    const Work work = [job, tile, target, computes, site](Engine& engine, const Reply& reply) {
        if (computes) engine.Compute(job, tile, false, nullptr, site);
        engine.Store(job, tile, target, site);
        reply(Pipe::FIX);
    };
    object.Await(object.Run(work, 1, object.next < job.TileCount() ? Turn::Holds : Turn::Ends, site), site);
    output.Deliver(object, place.bytes, site);
}

// Each tile starts on a block.
int64_t StreamedBytes(const Job& job, const Tile& tile)
{
    return RoundUp(job.DenseBytes(tile.rows, tile.columns), kBlockBytes);
}

// With a C in UB, the cube core runs ahead and leaves every tile in the workspace.
void IterateAhead(Object& object, Site site)
{
    RequireServed(object, "Iterate<false>", site);
    object.Restart();
    object.iteratesAhead = true;
    object.stream = {};
    const Job& job = object.job;
    if (job.traits->c.position == Position::GM) return;
    if (!object.workspace) {
        Refuse(object.core, site, "Iterate<false> has no workspace for its results",
               "call `SetWorkspace` first, with room in GM for singleCoreM * singleCoreN elements");
    }
    const Work work = [job, workspace = *object.workspace, site](Engine& engine, const Reply& reply) {
        Global place = workspace;
        for (int64_t index = 0; index < job.TileCount(); index++) {
            const Tile tile = job.TileInRun(index);
            engine.Compute(job, tile, false, nullptr, site);
            engine.Store(job, tile, {place, job.DensePitch(tile.rows, tile.columns)}, site);
            reply(Pipe::FIX);
            place = Advanced(place, StreamedBytes(job, tile));
        }
    };
    object.core.pipes.Order(Pipe::MTE2, Pipe::MTE3, site);  // Earlier tiles may still be on their way from there
    object.stream.count = job.TileCount();
    object.stream.firstReply = object.Run(work, job.TileCount(), Turn::Ends, site) + 1 - job.TileCount();
}

Tile NextTileAhead(Object& object, Site site)
{
    const int64_t count = object.job.TileCount();
    if (object.next < count) return object.job.TileAt(object.next++);
    Refuse(object.core, site, Text("GetTensorC is called once more than there are tiles, which is ", count),
           "call it once for each baseM x baseN tile of singleCoreM x singleCoreN");
}

// Waits for the tile that NextTileAhead gave.
Global AwaitStreamed(Object& object, const Tile& tile, Site site)
{
    Stream& stream = object.stream;
    object.Await(stream.firstReply + stream.fetched++, site);
    const int64_t offset = std::exchange(stream.offset, stream.offset + StreamedBytes(object.job, tile));
    return Advanced(*object.workspace, offset);
}

void FetchStreamed(Object& object, const Tile& tile, const Global& src, const MatmulOutput& wanted, Site site)
{
    const Job& job = object.job;
    const Placement place(job, tile, wanted);
    const Local dst = Advanced(wanted.destination.local, static_cast<int64_t>(place.bytes.begin));
    const int64_t bytes = job.DenseBytes(tile.rows, tile.columns), dense = job.DensePitch(tile.rows, tile.columns);
    if (place.pitch == dense) return FetchResults(object.core, dst, src, {1, bytes, 0, 0, 0}, wanted.sync, site);

    const int64_t lineUnit = job.traits->c.format == CubeFormat::NZ ? job.ColumnUnit() : 1;
    const int64_t line = job.CBytes(dense * lineUnit), stride = job.CBytes(place.pitch * lineUnit);
    if (stride % kBlockBytes != 0)
        object.core.Unsupported(site, "an asynchronous GetTensorC into rows of UB that are not whole blocks");
    FetchResults(object.core, dst, src, {bytes / line, line, 0, (stride - line) / kBlockBytes, 0}, wanted.sync, site);
}

}  // namespace
}  // namespace matmul

namespace rt {

using namespace matmul;

bool IterateMatmul(MatmulHandle& handle, bool sync, bool partialSum, const Local* accumulator, Site site)
{
    Object& object = Object::Of(handle, site);
    if (!object.Ready("Iterate", site)) return false;
    Core& core = object.core;
    Job& job = object.job;
    RequireIterateMode(core, job, ITERATE_MODE_NORMAL, "Iterate", site);
    if (partialSum) ExpectForm(core, "partial-sum", "enPartialSum", site);
    if (accumulator != nullptr) ExpectForm(core, "own-l0c", "Iterate into the kernel's own L0C", site);
    if (object.Served() && job.SharesBothInputs())
        Refuse(core, site, "Iterate does not work with IBShare on both A and B", "use `IterateAll`");
    if (job.Config().scheduleType == ScheduleType::OUTER_PRODUCT) core.Unsupported(site, "Iterate with OUTER_PRODUCT");
    if (job.traits->tiles != MatmulTiles::All) core.Unsupported(site, "Iterate with a triangular MatmulPolicy");
    if (accumulator != nullptr && object.Served()) core.Unsupported(site, "Iterate into L0C from a vector core");
    if (partialSum && job.TileCount() != 1) {
        Refuse(core, site, Text("enPartialSum needs a C of one tile, but this one has ", job.TileCount()),
               "make singleCoreM at most baseM, and singleCoreN at most baseN");
    }
    if (!sync) {
        if (partialSum) core.Unsupported(site, "Iterate<false> with enPartialSum");
        IterateAhead(object, site);
        return true;
    }
    if (object.next == job.TileCount()) {
        object.Restart();
        return false;
    }
    const Tile tile = job.TileAt(object.next++);
    object.tile = tile;
    job.accumulated = partialSum;
    const Work work = [job, tile, partialSum, accumulator, site](Engine& engine, const Reply& reply) {
        engine.Compute(job, tile, partialSum, accumulator, site);
        reply(Pipe::MTE2);  // The inputs have been read; the sums need not be ready
    };
    object.Await(object.Run(work, 1, Turn::Holds, site), site);
    return true;
}

void GetMatmulTile(MatmulHandle& handle, const MatmulOutput& output, const Local* copy, Site site)
{
    Object& object = Object::Of(handle, site);
    if (!object.Ready("GetTensorC", site)) return;
    RequireEnabled(object.core, object.job.Config().enableGetTensorC, "GetTensorC", "enableGetTensorC", site);
    if (output.sequential) ExpectForm(object.core, "sequential", "enSequentialWrite", site);
    if (!output.sync) RequireServed(object, "GetTensorC<false>", site);
    const bool ahead = object.iteratesAhead;
    if (!ahead && !object.tile)
        Refuse(object.core, site, "GetTensorC comes before any Iterate", "call `Iterate` first, or use `IterateAll`");
    const Tile tile = ahead ? NextTileAhead(object, site) : *object.tile;
    const std::optional<Global> streamed =
        ahead && object.stream.count != 0 ? std::optional(AwaitStreamed(object, tile, site)) : std::nullopt;

    bool computes = ahead;
    const auto deliver = [&](const MatmulOutput& wanted) {
        if (streamed && !wanted.destination.inGm) return FetchStreamed(object, tile, *streamed, wanted, site);
        StoreTile(object, tile, wanted, std::exchange(computes, false), site);
    };
    deliver(output);
    if (copy != nullptr) deliver({*copy, 0, output.sequential, output.sync});
}

Global FindMatmulTile(MatmulHandle& handle, Site site)
{
    Object& object = Object::Of(handle, site);
    if (!object.iteratesAhead || object.stream.count == 0) {
        Refuse(object.core, site, "GetTensorC with no destination finds no results in the workspace",
               "give C the position VECIN, and call `SetWorkspace` and `Iterate<false>` first");
    }
    return AwaitStreamed(object, NextTileAhead(object, site), site);
}

void WaitMatmulTile(MatmulHandle& handle, Site site)
{
    Object::Of(handle, site).core.pipes.Order(Pipe::MTE2, Pipe::V, site);
}

void IterateMatmulAll(MatmulHandle& handle, const MatmulOutput& output, bool waited, bool fake, Site site)
{
    Object& object = Object::Of(handle, site);
    if (fake) RequireServed(object, "IterateAll with fakeMsg", site);
    if (fake) object.RequireClient("IterateAll", site);
    if (!fake && !object.Ready("IterateAll", site)) return;
    if (!output.sync) RequireServed(object, "IterateAll<false>", site);
    object.Restart();
    object.tile.reset();
    const Job& job = object.job;
    RequireIterateMode(object.core, job, ITERATE_MODE_ALL, "IterateAll", site);
    if (output.sequential) ExpectForm(object.core, "sequential", "enSequentialWrite", site);
    if (!output.destination.inGm) ExpectForm(object.core, "all-into-ub", "IterateAll into a LocalTensor", site);
    const int64_t tiles = fake ? 0 : job.TileCount();
    if (job.Config().isPartialOutput)
        Refuse(object.core, site, "IterateAll does not work with isPartialOutput", "use `Iterate` and `GetTensorC`");
    if (output.sequential && tiles > 1)
        object.core.Unsupported(site, "IterateAll of several tiles with enSequentialWrite");

    const int64_t pitch =
        output.sequential ? job.DensePitch(job.single.m, job.single.n) : job.PitchOfC(output.destination.inGm);
    const int64_t bytes = BytesOfWhole(job, pitch);
    const Output results(object, output, bytes, "IterateAll", site);
    const Work work = [job, results, pitch, tiles, site](Engine& engine, const Reply& reply) {
        for (int64_t index = 0; index < tiles; index++) {
            const Tile tile = job.TileInRun(index);
            if (job.Skips(tile)) continue;
            engine.Compute(job, tile, false, nullptr, site);
            engine.Store(job, tile, results.At(static_cast<int64_t>(job.BytesOf(tile, pitch).begin), pitch), site);
        }
        reply(Pipe::FIX);
    };
    const bool joint = job.SharesBothInputs();
    if (joint && results.IsStaged())
        Refuse(object.core, site, "with IBShare on both A and B, IterateAll writes only to GM", "pass a GlobalTensor");
    const uint64_t reply = object.Run(work, 1, joint ? Turn::Joint : Turn::Ends, site);
    if (waited) object.awaited.push_back(reply);
    if (!output.sync && !results.IsStaged()) return;
    object.Await(reply, site);
    results.Deliver(object, {0, static_cast<uint64_t>(bytes)}, site);
}

void WaitMatmul(MatmulHandle& handle, const char* api, Site site)
{
    Object& object = Object::Of(handle, site);
    if (!object.Served()) return;
    if (object.awaited.empty()) {
        object.core.Fatal("deadlock", site)
            .Says(Text(api, " waits for a signal that no call has asked for"), "waits for ever")
            .Help("make one asynchronous call for each wait, with `waitIterateAll` or `waitIterateBatch` set to true");
        object.core.Stop();
    }
    object.Await(object.awaited.front(), site);
    object.awaited.pop_front();
}

}  // namespace rt
}  // namespace glasscore
