#include "library/matmul/job.h"

namespace glasscore::matmul {

bool Job::IsInL1(Side side) const
{
    const Position position = TypeOf(side).position;
    return position == Position::TSCM || position == Position::A1 || position == Position::B1;
}

Stored Job::StorageOf(Side side) const
{
    const Input& input = InputOf(side);
    const MatrixType& type = TypeOf(side);
    const bool inL1 = IsInL1(side);
    Stored stored{input.transposed == (side == Side::A), inL1 || type.format == CubeFormat::NZ, input.pitch,
                  BitsOf(type.type)};
    if (stored.pitch != 0) return stored;

    const bool ownPart = inL1 || (input.fromCore && !originalGiven);
    const Shape& whole = ownPart ? single : original;
    const int64_t breadth = side == Side::A ? whole.m : whole.n;
    const int64_t depth = side == Side::B && !ownPart ? originalKb : whole.k;
    if (!stored.fractal) {
        stored.pitch = stored.depthInRows ? breadth : depth;
    } else if (stored.depthInRows) {
        stored.pitch = RoundUp(depth, inL1 ? SquareSide(stored.bits) : kFractalRows);
    } else {
        stored.pitch = RoundUp(breadth, kFractalRows);
    }
    return stored;
}

int64_t Job::TileCount() const
{
    const int64_t tiles = CeilDiv(single.m, tiling.baseM) * CeilDiv(single.n, tiling.baseN);
    return Config().isPartialOutput ? tiles * CeilDiv(single.k, tiling.baseK) : tiles;
}

// In order 0, the walk goes down a band of stepN columns of tiles, across the band at each level, and then on to the
// next band. Order 1 is the same with M and N exchanged.
Tile Job::TileAt(int64_t index) const
{
    Tile tile{};
    tile.endStep = CeilDiv(single.k, tiling.baseK);
    if (Config().isPartialOutput) {
        tile.firstStep = index % tile.endStep;
        index /= tile.endStep;
        tile.endStep = tile.firstStep + 1;
    }
    const bool downFirst = tiling.iterateOrder == 0;
    const int64_t down = CeilDiv(single.m, tiling.baseM), across = CeilDiv(single.n, tiling.baseN);
    const int64_t length = downFirst ? down : across, lines = downFirst ? across : down;
    const int64_t step = downFirst ? tiling.stepN : tiling.stepM;
    const int64_t firstLine = index / (step * length) * step;
    const int64_t width = std::min(step, lines - firstLine), inBand = index - firstLine * length;
    const int64_t level = inBand / width, line = firstLine + inBand % width;

    tile.down = downFirst ? level : line;
    tile.across = downFirst ? line : level;
    tile.row = tile.down * tiling.baseM;
    tile.column = tile.across * tiling.baseN;
    tile.rows = std::min<int64_t>(tiling.baseM, single.m - tile.row);
    tile.columns = std::min<int64_t>(tiling.baseN, single.n - tile.column);
    return tile;
}

Tile Job::TileInRun(int64_t index) const
{
    Tile tile = TileAt(index);
    if (index + 1 == TileCount() || traits->tiles != MatmulTiles::All || Config().isPartialOutput) return tile;
    const Tile next = TileAt(index + 1);
    tile.nextDown = next.down;
    tile.nextAcross = next.across;
    return tile;
}

bool Job::Skips(const Tile& tile) const
{
    if (traits->tiles == MatmulTiles::Upper) return tile.across < tile.down;
    return traits->tiles == MatmulTiles::Lower && tile.across > tile.down;
}

int64_t Job::ColumnUnit() const
{
    const int64_t bits = BitsOf(traits->c.type);
    if (traits->c.format == CubeFormat::NZ) return Config().isEnableChannelSplit ? C0(bits) : SquareSide(bits);
    return traits->c.format == CubeFormat::ND_ALIGN ? C0(bits) : 1;
}

int64_t Job::DensePitch(int64_t rows, int64_t columns) const
{
    return traits->c.format == CubeFormat::NZ ? RoundUp(rows, kFractalRows) : RoundUp(columns, ColumnUnit());
}

int64_t Job::DenseBytes(int64_t rows, int64_t columns) const
{
    const bool fractal = traits->c.format == CubeFormat::NZ;
    return CBytes(DensePitch(rows, columns) * (fractal ? RoundUp(columns, ColumnUnit()) : rows));
}

int64_t Job::PitchOfC(bool inGm) const
{
    const Shape& whole = inGm ? original : single;
    return DensePitch(whole.m, cPitch != 0 ? cPitch : whole.n);
}

ByteRange Job::BytesOf(const Tile& tile, int64_t pitch) const
{
    const int64_t unit = ColumnUnit(), columns = RoundUp(tile.columns, unit);
    const bool fractal = traits->c.format == CubeFormat::NZ;
    const int64_t first = fractal ? tile.column * pitch + tile.row * unit : tile.row * pitch + tile.column;
    const int64_t span = fractal ? (columns - unit) * pitch + tile.rows * unit : (tile.rows - 1) * pitch + columns;
    return {static_cast<uint64_t>(CBytes(first)), static_cast<uint64_t>(CBytes(first + span))};
}

}  // namespace glasscore::matmul
