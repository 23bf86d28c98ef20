#include "library/matmul/feed.h"

#include <tuple>

#include "glasscore/abi/cube.h"

namespace glasscore::matmul {
namespace {

constexpr int64_t kLargestStride = 65535;

Space L0Of(Side side) { return side == Side::A ? Space::L0A : Space::L0B; }

// What the rows of a chunk are padded to, and its columns.
int64_t RowUnit(const Stored& stored) { return stored.depthInRows ? SquareSide(stored.bits) : kFractalRows; }
int64_t ColumnUnit(const Stored& stored) { return stored.depthInRows ? SquareSide(stored.bits) : C0(stored.bits); }

// A run of fractals in L0 for each of `runs`, taken from L1 at two strides, which count fractals.
struct Runs {
    int64_t runs, runStride;
    int64_t length, stride;
};

// One instruction: an img2col load with a 1 x 1 filter, which only picks fractals.
void LoadRuns(Core& core, Local dst, Local src, const Runs& shape, Site site)
{
    Op op("LoadData", Pipe::MTE1, site);
    op.repeats = static_cast<uint32_t>(shape.runs * shape.length);
    op.Add("dst", Access::Write, dst, Region::Run(dst.address, op.repeats * kFractalBytes));
    op.Add("src", Access::Read, src,
           Region::Run(src.address, kFractalBytes)
               .Repeat(shape.length, shape.stride * kFractalBytes)
               .Repeat(shape.runs, shape.runStride * kFractalBytes));
    core.Issue(op);
}

void TransposeRuns(Local dst, Local src, const Runs& shape, Site site)
{
    for (int64_t run = 0; run < shape.runs; run++) {
        rt::LoadFractals("LoadData", Advanced(dst, run * shape.length * kFractalBytes), src,
                         {run * shape.runStride, shape.length, shape.stride, 0, 0, true, 0}, site);
    }
}

}  // namespace

FeedPlan::FeedPlan(const Job& job, Side side, bool hasCallback, const Chip& chip)
{
    const TCubeTiling& tiling = job.tiling;
    const bool left = side == Side::A;
    const Stored stored = job.StorageOf(side);
    const int64_t base = left ? tiling.baseM : tiling.baseN, depth = left ? tiling.depthA1 : tiling.depthB1;
    const int64_t broadUnit = stored.depthInRows ? ColumnUnit(stored) : RowUnit(stored);
    const int64_t deepUnit = stored.depthInRows ? RowUnit(stored) : ColumnUnit(stored);
    const int64_t tileBytes = RoundUp(base, broadUnit) * RoundUp(tiling.baseK, deepUnit) * stored.bits / 8;

    const int64_t step = left ? tiling.stepM : tiling.stepN, stepK = left ? tiling.stepKa : tiling.stepKb;
    const bool tilesAbut = base % broadUnit == 0 && tiling.baseK % deepUnit == 0;
    if (job.LoadsInBulk() && tilesAbut && !hasCallback && step * stepK <= depth) {
        tilesBroad = step;
        tilesDeep = stepK;
    }
    chunkBytes = tileBytes * tilesBroad * tilesDeep;
    chunks = job.IsInL1(side) ? 0 : depth / (tilesBroad * tilesDeep);
    const bool twoFit = 2 * tileBytes <= chip.capacity[static_cast<size_t>(L0Of(side))];
    l0Buffers = twoFit ? (left ? tiling.dbL0A : tiling.dbL0B) : 1;
}

bool FeedPlan::operator==(const FeedPlan& other) const
{
    const auto fields = [](const FeedPlan& plan) {
        return std::tie(plan.tilesBroad, plan.tilesDeep, plan.chunkBytes, plan.chunks, plan.l1Address, plan.l0Buffers);
    };
    return fields(*this) == fields(other);
}

void Feed::Arrange(const FeedPlan& plan)
{
    plan_ = plan;
    chunks_.assign(plan.chunks, {});
    l0Buffer_ = 0;
}

void Feed::Bind(const Job& job, MatmulCallbacks::CopyIn callback)
{
    const Input& input = job.InputOf(side_);
    stored_ = job.StorageOf(side_);
    base_ = side_ == Side::A ? job.tiling.baseM : job.tiling.baseN;
    baseK_ = job.tiling.baseK;
    callback_ = callback;

    const bool shared = job.TypeOf(side_).sharedInBlock && input.data && !input.fromCore;
    const Source before = source_;
    source_ = {shared ? AddressOf(*input.data) : 0, side_ == Side::A ? job.single.m : job.single.n, job.single.k,
               stored_.pitch, stored_.depthInRows};
    const auto fields = [](const Source& of) {
        return std::tie(of.address, of.breadth, of.depth, of.pitch, of.depthInRows);
    };
    // A core that comes back to the same address may have put new data there.
    const bool forSibling = std::exchange(object_, job.object) != job.object;
    if (shared && forSibling && fields(before) == fields(source_)) return;
    for (Chunk& chunk : chunks_) chunk.index = -1;
}

int64_t Feed::HeightOf(const Block& chunk) const
{
    return RoundUp(stored_.depthInRows ? chunk.depth : chunk.breadth, RowUnit(stored_));
}

Feed::Block Feed::BlockAt(int64_t line, int64_t step, int64_t lines, int64_t steps) const
{
    const int64_t broad = line * base_, deep = step * baseK_;
    return {broad, deep, std::min(lines * base_, source_.breadth - broad),
            std::min(steps * baseK_, source_.depth - deep)};
}

int64_t Feed::IndexOf(int64_t chunkLine, int64_t chunkStep) const
{
    return chunkLine * CeilDiv(source_.depth, plan_.tilesDeep * baseK_) + chunkStep;
}

Feed::Chunk& Feed::Require(const Job& job, int64_t chunkLine, int64_t chunkStep, Site site)
{
    const int64_t index = IndexOf(chunkLine, chunkStep);
    const int64_t slot = index % plan_.chunks;
    Chunk& chunk = chunks_[slot];
    if (std::exchange(chunk.index, index) == index) return chunk;
    chunk.block = BlockAt(chunkLine * plan_.tilesBroad, chunkStep * plan_.tilesDeep, plan_.tilesBroad, plan_.tilesDeep);
    chunk.tensor = LocalAt(Space::L1, plan_.l1Address + slot * plan_.chunkBytes, job.TypeOf(side_).type);
    Fetch(job, chunk, site);
    return chunk;
}

void Feed::ToL1(const Job& job, int64_t line, int64_t step, Site site)
{
    chunk_ = chunks_.empty() ? nullptr : &Require(job, line / plan_.tilesBroad, step / plan_.tilesDeep, site);
    if (chunk_ != nullptr) chunk_->loaded.Await(core_, Pipe::MTE1, site);
}

void Feed::Prefetch(const Job& job, int64_t line, int64_t step, int64_t nextLine, Site site)
{
    if (!job.LoadsInBulk() || chunk_ == nullptr || step % plan_.tilesDeep != 0) return;
    const bool isLast = (step + plan_.tilesDeep) * baseK_ >= source_.depth;
    if (isLast && nextLine < 0) return;
    const int64_t chunkLine = (isLast ? nextLine : line) / plan_.tilesBroad;
    const int64_t chunkStep = isLast ? 0 : step / plan_.tilesDeep + 1;
    if (&chunks_[IndexOf(chunkLine, chunkStep) % plan_.chunks] != chunk_) Require(job, chunkLine, chunkStep, site);
}

Local Feed::Load(const Job& job, int64_t line, int64_t step, Site site)
{
    const Space l0 = L0Of(side_);
    l0Buffer_ = (l0Buffer_ + 1) % plan_.l0Buffers;
    const Local dst = LocalAt(l0, l0Buffer_ * core_.memory.Capacity(l0) / 2, job.TypeOf(side_).type);
    l0Uses_[l0Buffer_].Await(core_, Pipe::MTE1, site);
    Block tile = BlockAt(line, step, 1, 1);
    if (chunk_ == nullptr) {
        ToL0(dst, job.InputOf(side_).data->local, stored_.pitch, tile, site);
        return dst;
    }
    tile.firstBroad -= chunk_->block.firstBroad;
    tile.firstDeep -= chunk_->block.firstDeep;
    ToL0(dst, chunk_->tensor, HeightOf(chunk_->block), tile, site);
    return dst;
}

void Feed::NoteUse()
{
    if (chunk_ != nullptr) chunk_->read.Note(core_, Pipe::MTE1);
    l0Uses_[l0Buffer_].Note(core_, Pipe::M);
}

void Feed::Fetch(const Job& job, Chunk& chunk, Site site)
{
    const Block& block = chunk.block;
    Local dst = chunk.tensor;
    const std::optional<Endpoint>& matrix = job.InputOf(side_).data;
    const Pipe pipe = matrix && !matrix->inGm ? Pipe::MTE3 : Pipe::MTE2;
    chunk.read.Await(core_, pipe, site);
    if (!matrix) {
        const int64_t blocks = HeightOf(block) * CeilDiv(block.depth, C0(stored_.bits));
        rt::FillMatrix("Fill", dst, {1, blocks, 0}, *job.scalarA, site);
    } else if (callback_ != nullptr && matrix->inGm) {
        const auto line = static_cast<int>(block.firstBroad / base_), step = static_cast<int>(block.firstDeep / baseK_);
        const auto breadth = static_cast<int>(block.breadth), depth = static_cast<int>(block.depth);
        dst.bytes = static_cast<uint32_t>(plan_.chunkBytes);
        if (side_ == Side::A) {
            callback_(dst, matrix->global.address, line, step, breadth, depth, job.userInfo, job.userData);
        } else {
            callback_(dst, matrix->global.address, step, line, depth, breadth, job.userInfo, job.userData);
        }
    } else {
        CopyIn(*matrix, block, dst, site);
    }
    chunk.loaded.Note(core_, pipe);
}

// L1 gets the block as NZ, whichever way it is stored, with zeros up to whole fractals.
void Feed::CopyIn(const Endpoint& matrix, const Block& block, Local dst, Site site)
{
    const bool down = stored_.depthInRows;
    const int64_t row = down ? block.firstDeep : block.firstBroad, rows = down ? block.depth : block.breadth;
    const int64_t column = down ? block.firstBroad : block.firstDeep, columns = down ? block.breadth : block.depth;
    const int64_t height = HeightOf(block), strips = CeilDiv(columns, C0(stored_.bits));

    if (stored_.fractal) {
        const Endpoint src = Advanced(matrix, (column / C0(stored_.bits) * stored_.pitch + row) * kBlockBytes);
        const int64_t together = stored_.pitch - rows <= kLargestStride ? strips : 1;
        for (int64_t strip = 0; strip < strips; strip += together) {
            rt::CopyBlocks("DataCopy", Advanced(dst, strip * height * kBlockBytes),
                           Advanced(src, strip * stored_.pitch * kBlockBytes),
                           {together, rows, stored_.pitch - rows, height - rows}, site);
        }
    } else {
        // A pair of int4 travels as one byte.
        const int64_t packed = stored_.bits == 4 ? 2 : 1;
        const DType carried = packed == 2 ? DType::Int8 : dst.type;
        const int64_t together = stored_.pitch / packed <= kLargestStride ? rows : 1;
        for (int64_t first = 0; first < rows; first += together) {
            const Endpoint src = Advanced(matrix, ((row + first) * stored_.pitch + column) * stored_.bits / 8);
            rt::CopyNdToNz(Retyped(Advanced(dst, first * kBlockBytes), carried), Retyped(src, carried),
                           {1, together, columns / packed, 0, stored_.pitch / packed, height, 1, 0}, site);
        }
    }
    // Older chips can fill only whole fractals. There the zeros of A's rows hide the padding along K.
    if (rows == height || !HasFixpipe(core_.chip())) return;
    rt::FillMatrix("Fill", Retyped(Advanced(dst, rows * kBlockBytes), DType::Half), {strips, height - rows, rows}, 0,
                   site);
}

// L0A is rows of fractals along K, and L0B rows of fractals along N. `tile` counts from the start of `matrix`.
void Feed::ToL0(Local dst, Local matrix, int64_t height, const Block& tile, Site site)
{
    const bool down = stored_.depthInRows, left = side_ == Side::A;
    const int64_t c0 = C0(stored_.bits), fractalsDown = height / kFractalRows;
    const Local strips = Advanced(matrix, (down ? tile.firstBroad : tile.firstDeep) / c0 * height * kBlockBytes);
    if (down && stored_.bits == 32) return TransposeFloats(dst, strips, height, tile, site);

    const Local src = Advanced(strips, (down ? tile.firstDeep : tile.firstBroad) * kBlockBytes);
    const int64_t deep = CeilDiv(tile.depth, c0);
    if (!down || stored_.bits == 16) {
        const int64_t broad = CeilDiv(tile.breadth, kFractalRows);
        const int64_t broadStride = down ? fractalsDown : 1, deepStride = down ? 1 : fractalsDown;
        const Runs runs =
            left ? Runs{broad, broadStride, deep, deepStride} : Runs{deep, deepStride, broad, broadStride};
        return down ? TransposeRuns(dst, src, runs, site) : LoadRuns(core_, dst, src, runs, site);
    }
    // Narrow integers are transposed in squares, each of which gives several fractals along the breadth.
    const int64_t parts = c0 / kFractalRows, squares = CeilDiv(tile.breadth, c0), squaresDown = height / c0;
    for (int64_t i = 0; i < (left ? squares : deep); i++) {
        const LoadData2dTransposeParams params = left
                                                     ? LoadData2dTransposeParams(i * squaresDown, deep, 1, 0, deep - 1)
                                                     : LoadData2dTransposeParams(i, squares, squaresDown, parts - 1, 0);
        rt::LoadTransposed(Advanced(dst, i * parts * (left ? deep : squares) * kFractalBytes), src, params, site);
    }
}

// Only an img2col load can transpose floats that lie as NZ. It takes the rows for the pixels of one line.
void Feed::TransposeFloats(Local dst, Local strips, int64_t height, const Block& tile, Site site)
{
    FeatureMap map;
    map.l1H = 1;
    map.l1W = height;
    rt::SetFeatureMap(map, false, site);
    Img2ColParams params;
    params.enTranspose = side_ == Side::A;
    params.mStartPt = tile.firstDeep;
    params.mExtension = tile.depth;

    // Into L0A it writes an even number of fractals along K. If that is one too many, each row overwrites the spare.
    const int64_t c0 = C0(stored_.bits), deep = CeilDiv(tile.depth, c0);
    const int64_t together = side_ == Side::A && deep % 2 != 0 ? kFractalRows : tile.breadth;
    for (int64_t first = 0; first < tile.breadth; first += together) {
        if (first != 0) core_.pipes.Barrier(Pipe::MTE1, site);
        params.channelSize = params.kExtension = RoundUp(std::min(together, tile.breadth - first), c0);
        rt::LoadImg2Col(Advanced(dst, first / kFractalRows * deep * kFractalBytes),
                        Advanced(strips, first / c0 * height * kBlockBytes), params, site);
    }
}

}  // namespace glasscore::matmul
