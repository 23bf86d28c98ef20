// One core's matrix product, as its Matmul object has been told it, and the tiles that it falls into.
#pragma once

#include <optional>
#include <utility>

#include "glasscore/abi/matmul.h"
#include "library/matmul/sizes.h"
#include "units/transfer/instruction.h"

namespace glasscore::matmul {

using AscendC::tiling::TCubeTiling;

enum class Side : uint8_t { A, B };

struct Shape {
    int64_t m = 0, n = 0, k = 0;
};

// A baseM x baseN piece of C, or a smaller one at an edge.
struct Tile {
    int64_t down, across;  // In tiles
    int64_t row, column;
    int64_t rows, columns;
    int64_t firstStep, endStep;              // Along K, in tiles
    int64_t nextDown = -1, nextAcross = -1;  // Of the tile that is sure to follow, if any
};

// Where a tile goes. `pitch` is the elements between rows for ND, and the rows of a strip for NZ.
struct Target {
    Endpoint start;
    int64_t pitch;
    Atomic atomic = Atomic::None;
};

struct Input {
    std::optional<Endpoint> data;
    bool transposed = false;
    bool fromCore = false;  // The kernel gave a LocalTensor, which holds only this core's part
    int64_t pitch = 0;      // As in Target, where a batch's layout sets it
};

// An input as it lies in memory.
struct Stored {
    bool depthInRows;  // K runs down the rows, so the tile is transposed on its way to L0
    bool fractal;
    int64_t pitch;
    int64_t bits;
};

struct Job {
    const MatmulTraits* traits = nullptr;
    uint64_t object = 0;        // See ObjectId
    uint64_t walk = 0;          // Counts the object's passes over its tiles; L1 is reused only within one
    int32_t registration = -1;  // Its place in REGIST_MATMUL_OBJ
    TCubeTiling tiling;
    Site tilingSite = Site::None();
    Shape single;
    Shape original;  // `k` is that of A
    int64_t originalKb = 0;
    int64_t cPitch = 0;  // 0 unless SetOrgShape gave one
    bool originalGiven = false;
    Input a, b;
    std::optional<uint64_t> scalarA;
    std::optional<Endpoint> bias, scales;
    std::optional<uint64_t> scale;
    std::optional<Local> localWorkspace;
    bool accumulated = false;  // The present tile holds the sums of several Iterate calls
    uint64_t userInfo = 0, userData = 0;

    const MatmulConfig& Config() const { return traits->constants.cfg; }
    bool IsInL1(Side side) const;
    bool LoadsInBulk() const { return Config().doMultiDataLoad || Config().doSpecialMDL; }
    bool SharesBothInputs() const { return traits->a.sharedInBlock && traits->b.sharedInBlock; }
    const Input& InputOf(Side side) const { return side == Side::A ? a : b; }
    const MatrixType& TypeOf(Side side) const { return side == Side::A ? traits->a : traits->b; }
    Stored StorageOf(Side side) const;
    DType AccumulatorType() const { return BitsOf(traits->a.type) <= 8 ? DType::Int32 : DType::Float; }

    // Tiles are numbered in the order that Iterate visits them.
    int64_t TileCount() const;
    Tile TileAt(int64_t index) const;
    // The same, for a call that goes on to the next.
    Tile TileInRun(int64_t index) const;
    bool Skips(const Tile& tile) const;

    // The elements that C's format rounds a row up to.
    int64_t ColumnUnit() const;
    int64_t CBytes(int64_t elements) const { return elements * BitsOf(traits->c.type) / 8; }
    int64_t DensePitch(int64_t rows, int64_t columns) const;
    int64_t DenseBytes(int64_t rows, int64_t columns) const;
    // The pitch of C as a whole, in GM or in a core's own memory.
    int64_t PitchOfC(bool inGm) const;
    // A tile's bytes, from its first to its last, as offsets into a matrix of that pitch.
    ByteRange BytesOf(const Tile& tile, int64_t pitch) const;
};

// Unique in the launch, and never 0.
constexpr uint64_t ObjectId(uint32_t core, uint32_t handle) { return uint64_t{core} << 32 | handle; }
constexpr uint64_t CoreOfObject(uint64_t object) { return object >> 32; }

inline Local Advanced(Local tensor, int64_t bytes)
{
    tensor.address += static_cast<uint32_t>(bytes);
    return tensor;
}

inline Global Advanced(Global tensor, int64_t bytes)
{
    tensor.address = reinterpret_cast<uint8_t*>(AddressOf(tensor) + bytes);  // NOLINT(*-no-int-to-ptr)
    return tensor;
}

inline Endpoint Advanced(const Endpoint& end, int64_t bytes)
{
    return end.inGm ? Endpoint(Advanced(end.global, bytes)) : Endpoint(Advanced(end.local, bytes));
}

template <typename Tensor>
Tensor Retyped(Tensor tensor, DType type)
{
    tensor.type = type;
    return tensor;
}

inline Endpoint Retyped(const Endpoint& end, DType type)
{
    return end.inGm ? Endpoint(Retyped(end.global, type)) : Endpoint(Retyped(end.local, type));
}

inline bool HasFixpipe(const Chip& chip) { return chip.capacity[static_cast<size_t>(Space::FixpipeBuffer)] != 0; }

}  // namespace glasscore::matmul
