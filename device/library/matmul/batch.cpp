// IterateBatch and IterateNBatch: many products of one shape in one call.
#include "library/matmul/forms.h"
#include "library/matmul/limits.h"
#include "library/matmul/object.h"

namespace glasscore {
namespace matmul {
namespace {

// Where the matrices of a batch lie, in elements.
struct Series {
    int64_t pitch;
    int64_t stride;         // From one matrix to the next
    int64_t perRow = 0;     // BSNGD: after this many, the next value of B begins...
    int64_t rowStride = 0;  // ...this far on

    int64_t OffsetOf(int64_t index) const
    {
        return perRow == 0 ? index * stride : index / perRow * rowStride + index % perRow * stride;
    }
};

struct Axes {
    int64_t b, s, n, g, d;
};

// `dense` is how NORMAL and BNGS1S2 lie.
Series SeriesOf(LayoutMode layout, const Axes& axes, const Series& dense)
{
    const int64_t heads = axes.n * axes.g;
    if (layout == LayoutMode::BSNGD) return {heads * axes.d, axes.d, heads, axes.s * heads * axes.d};
    return layout == LayoutMode::SBNGD ? Series{axes.b * heads * axes.d, axes.d} : dense;
}

Series InputSeries(Job job, Side side, int64_t givenStride)
{
    const TCubeTiling& t = job.tiling;
    job.original = job.single;
    job.originalKb = job.single.k;
    const Stored stored = job.StorageOf(side);
    const int64_t breadth = side == Side::A ? job.single.m : job.single.n;
    const int64_t rows = stored.depthInRows ? job.single.k : breadth,
                  columns = stored.depthInRows ? breadth : job.single.k;
    const Series dense{stored.pitch, stored.pitch * (stored.fractal ? RoundUp(columns, C0(stored.bits)) : rows)};
    const Axes axes = side == Side::A
                          ? Axes{t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD}
                          : Axes{t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD};
    const Series series = SeriesOf(job.TypeOf(side).layout, axes, dense);
    return givenStride != 0 ? Series{series.pitch, givenStride} : series;
}

class Batch {
public:
    Batch(const Object& object, const MatmulBatches& given, const char* api, Site site);

    // For one call of IterateBatch, which is one round of IterateNBatch.
    int64_t Results() const { return products_ / summed_; }
    int64_t OffsetOfResult(int64_t index) const { return job_.CBytes(c_.OffsetOf(index)); }
    int64_t BytesOfRound() const;
    int64_t Walks() const { return products_; }

    void Run(Engine& engine, const Output& output, int64_t round, Site site) const;

private:
    void Check(Core& core, const char* api, Site site) const;
    Job JobOf(int64_t round, int64_t product) const;

    Job job_;
    int64_t countA_, countB_, products_;
    int64_t summed_ = 1;  // Products that add up to each result, where C has no G axis
    bool partialSum_;
    Series a_, b_, c_{};
};

Batch::Batch(const Object& object, const MatmulBatches& given, const char* api, Site site)
    : job_(object.job),
      countA_(given.a != 0 || given.b != 0 ? given.a : object.batchA),
      countB_(given.a != 0 || given.b != 0 ? given.b : object.batchB),
      products_(std::max(countA_, countB_)),
      partialSum_(given.partialSum),
      a_(InputSeries(job_, Side::A, given.strideA)),
      b_(InputSeries(job_, Side::B, given.strideB))
{
    const TCubeTiling& t = job_.tiling;
    const int64_t denseStride = job_.DenseBytes(job_.single.m, job_.single.n) / job_.CBytes(1);
    c_ = SeriesOf(job_.traits->c.layout,
                  {t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2},
                  {job_.DensePitch(job_.single.m, job_.single.n), denseStride});
    if (t.CLayoutInfoG == 1) summed_ = std::max({t.ALayoutInfoG, t.BLayoutInfoG, 1});
    Check(object.core, api, site);
}

void Batch::Check(Core& core, const char* api, Site site) const
{
    const MatmulTraits& traits = *job_.traits;
    if (traits.a.layout == LayoutMode::NONE || traits.a.layout != traits.b.layout)
        Refuse(core, site, Text(api, " needs A and B in one batch layout"),
               "give both MatmulTypes the same LayoutMode, such as NORMAL");
    if (job_.LoadsInBulk()) Refuse(core, site, Text(api, " works only with the Norm template"), "use CFG_NORM");
    if (traits.a.type == DType::Int4 || job_.scale || job_.scales || job_.scalarA)
        Refuse(core, site, Text(api, " takes no int4, no scalar A and no quantisation"),
               "loop over `IterateAll` instead");
    if (countA_ == 0 || countB_ == 0 || products_ % std::min(countA_, countB_) != 0) {
        Refuse(core, site,
               Text("`batchA` is ", countA_, " and `batchB` is ", countB_, ", but one must be a multiple of the other"),
               "in a cube-only kernel, give them with `SetBatchNum`");
    }
    if (a_.pitch <= 0 || b_.pitch <= 0 || c_.pitch <= 0)
        Refuse(core, site, Text(api, " finds no layout in the tiling"),
               "call SetALayout, SetBLayout and SetCLayout on the host");
    if (products_ % summed_ != 0) core.Unsupported(site, Text(api, " that sums only part of the G axis"));
    if (partialSum_ && Results() * job_.TileCount() != 1)
        core.Unsupported(site, Text(api, " with enPartialSum over several tiles"));

    if (traits.a.layout == LayoutMode::NORMAL && job_.Config().batchMode != BatchMode::BATCH_LESS_THAN_L1) return;
    const auto bytesOf = [&](Side side, int64_t breadth, int64_t count) {
        const int64_t bits = BitsOf(traits.a.type);
        return job_.IsInL1(side) ? 0
                                 : count * RoundUp(breadth, kFractalRows) * RoundUp(job_.single.k, C0(bits)) * bits / 8;
    };
    const int64_t bytes = bytesOf(Side::A, job_.single.m, countA_) + bytesOf(Side::B, job_.single.n, countB_);
    const int64_t capacity = core.chip().capacity[static_cast<size_t>(Space::L1)];
    if (bytes <= capacity) return;
    if (Finding* finding = core.Report("capacity-exceeded", Severity::Error, site)) {
        finding
            ->Says(Text(api, " keeps `batchA` matrices of A and `batchB` of B in L1, which takes ", bytes, " bytes of ",
                        capacity))
            .Help("use smaller batches, or the NORMAL layout with BatchMode::BATCH_LARGE_THAN_L1");
    }
}

int64_t Batch::BytesOfRound() const
{
    const ByteRange last = job_.BytesOf({0, 0, 0, 0, job_.single.m, job_.single.n, 0, 0}, c_.pitch);
    return OffsetOfResult(Results() - 1) + static_cast<int64_t>(last.end);
}

Job Batch::JobOf(int64_t round, int64_t product) const
{
    Job job = job_;
    job.walk += round * products_ + product;
    const auto place = [&](Input& input, const Series& series, int64_t count) {
        const int64_t index = round * count + product / (products_ / count);
        input.data = Advanced(*input.data, series.OffsetOf(index) * BitsOf(job.traits->a.type) / 8);
        input.pitch = series.pitch;
    };
    place(job.a, a_, countA_);
    place(job.b, b_, countB_);
    if (job.bias && job.Config().isBiasBatch) {
        const int64_t result = round * Results() + product / summed_;
        job.bias = Advanced(*job.bias, result * job.single.n * BitsOf(job.traits->bias.type) / 8);
    }
    return job;
}

void Batch::Run(Engine& engine, const Output& output, int64_t round, Site site) const
{
    for (int64_t result = 0; result < Results(); result++) {
        for (int64_t index = 0; index < job_.TileCount(); index++) {
            const Tile tile = job_.TileAt(index);
            for (int64_t part = 0; part < summed_; part++)
                engine.Compute(JobOf(round, result * summed_ + part), tile, partialSum_ || part != 0, nullptr, site);
            const int64_t offset =
                OffsetOfResult(round * Results() + result) + static_cast<int64_t>(job_.BytesOf(tile, c_.pitch).begin);
            engine.Store(job_, tile, output.At(offset, c_.pitch), site);
        }
    }
}

}  // namespace
}  // namespace matmul

namespace rt {

using namespace matmul;

void IterateMatmulBatch(MatmulHandle& handle, const MatmulOutput& output, const MatmulBatches& batches, bool waited,
                        Site site)
{
    constexpr const char* kApi = "IterateBatch";
    Object& object = Object::Of(handle, site);
    if (!object.Ready(kApi, site)) return;
    RequireIterateMode(object.core, object.job, ITERATE_MODE_BATCH, kApi, site);
    object.Restart();
    const Batch batch(object, batches, kApi, site);
    object.job.walk += batch.Walks();
    const Output results(object, output, batch.BytesOfRound(), kApi, site);
    const Work work = [batch, results, site](Engine& engine, const Reply& reply) {
        batch.Run(engine, results, 0, site);
        reply(Pipe::FIX);
    };
    const uint64_t reply = object.Run(work, 1, Turn::Ends, site);
    if (waited) object.awaited.push_back(reply);
    if (!output.sync && !results.IsStaged()) return;
    object.Await(reply, site);
    results.Deliver(object, {0, static_cast<uint64_t>(batch.BytesOfRound())}, site);
}

void IterateMatmulBatches(MatmulHandle& handle, uint32_t rounds, const MatmulBatches& batches, bool sync, bool waited,
                          Site site)
{
    constexpr const char* kApi = "IterateNBatch";
    Object& object = Object::Of(handle, site);
    if (!object.Ready(kApi, site)) return;
    RequireIterateMode(object.core, object.job, ITERATE_MODE_N_BATCH, kApi, site);
    if (!object.job.Config().isNBatch)
        Refuse(object.core, site, "IterateNBatch needs the MatmulConfig's `isNBatch`",
               "use `GetNormalConfig(false, true)`");
    if (!object.workspace)
        Refuse(object.core, site, "IterateNBatch has no workspace for its results", "call `SetWorkspace` first");
    object.Restart();
    const Batch batch(object, batches, kApi, site);
    object.job.walk += rounds * batch.Walks();
    const Output results(object, {*object.workspace, 0, false, sync}, 0, kApi, site);
    const Work work = [batch, results, rounds, site](Engine& engine, const Reply& reply) {
        for (int64_t round = 0; round < rounds; round++) {
            batch.Run(engine, results, round, site);
            reply(Pipe::FIX);
        }
    };
    object.core.pipes.Order(Pipe::MTE2, Pipe::MTE3, site);  // Earlier results may still be on their way from there
    const uint64_t last = object.Run(work, rounds, Turn::Ends, site);
    object.stream = {last + 1 - rounds, rounds};
    object.roundAt = [batch](int64_t round) {
        const auto first = static_cast<uint64_t>(batch.OffsetOfResult(round * batch.Results()));
        return ByteRange{first, first + batch.BytesOfRound()};
    };
    if (waited) object.awaited.push_back(last);
    if (!sync) return;
    object.Await(last, site);
    results.Deliver(object, {}, site);
}

Global GetMatmulBatch(MatmulHandle& handle, const Local* copy, Site site)
{
    Object& object = Object::Of(handle, site);
    Stream& stream = object.stream;
    if (!object.roundAt || stream.fetched >= stream.count) {
        Refuse(object.core, site, Text("GetBatchTensorC is called once more than `batchLoop`, which is ", stream.count),
               "call it once for each round of an `IterateNBatch<false>`");
    }
    object.Await(stream.firstReply + stream.fetched, site);
    const ByteRange bytes = object.roundAt(stream.fetched++);
    const Global results = Advanced(*object.workspace, static_cast<int64_t>(bytes.begin));
    if (copy == nullptr) return results;
    if (handle.traits->c.layout == LayoutMode::BSNGD || handle.traits->c.layout == LayoutMode::SBNGD)
        object.core.Unsupported(site, "GetBatchTensorC into UB with a C in BSNGD or SBNGD");
    FetchResults(object.core, *copy, results, {1, bytes.Bytes(), 0, 0, 0}, true, site);
    return results;
}

}  // namespace rt
}  // namespace glasscore
