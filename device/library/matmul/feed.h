// One input on its way to the cube: into L1 a chunk at a time, and from there into L0 a tile at a time.
#pragma once

#include <vector>

#include "library/matmul/job.h"
#include "library/matmul/memory.h"

namespace glasscore::matmul {

// How an input uses L1 and L0. A chunk is one tile with the Norm template, and step x stepK tiles with MDL.
struct FeedPlan {
    FeedPlan() = default;
    FeedPlan(const Job& job, Side side, bool hasCallback, const Chip& chip);

    int64_t L1Bytes() const { return chunkBytes * chunks; }
    bool operator==(const FeedPlan& other) const;

    int64_t tilesBroad = 1, tilesDeep = 1;  // Of a chunk
    int64_t chunkBytes = 0, chunks = 0;
    int64_t l1Address = 0;
    int64_t l0Buffers = 1;
};

// "Breadth" is M for A and N for B; "depth" is K.
class Feed {
public:
    Feed(Core& core, Side side) : core_(core), side_(side) {}

    // Everything that L1 and L0 hold must have been used by now.
    void Arrange(const FeedPlan& plan);
    // Starts a walk. L1 keeps its chunks only for a matrix that the block's vector cores share.
    void Bind(const Job& job, MatmulCallbacks::CopyIn callback);

    // The stages of tile `step` along K of the row or column of tiles `line`, in order.
    void ToL1(const Job& job, int64_t line, int64_t step, Site site);
    // With MDL, starts on the next chunk while this one is in use. `nextLine` is -1 if no tile is known to follow.
    void Prefetch(const Job& job, int64_t line, int64_t step, int64_t nextLine, Site site);
    Local Load(const Job& job, int64_t line, int64_t step, Site site);
    // After the Mmad that reads it.
    void NoteUse();

private:
    // Part of the input, in elements.
    struct Block {
        int64_t firstBroad, firstDeep, breadth, depth;
    };
    struct Chunk {
        int64_t index = -1;
        Block block{};
        Local tensor;
        LastUse loaded, read;
    };
    struct Source {
        uint64_t address = 0;
        int64_t breadth = 0, depth = 0, pitch = 0;
        bool depthInRows = false;
    };

    int64_t HeightOf(const Block& chunk) const;
    Block BlockAt(int64_t line, int64_t step, int64_t lines, int64_t steps) const;
    int64_t IndexOf(int64_t chunkLine, int64_t chunkStep) const;
    Chunk& Require(const Job& job, int64_t chunkLine, int64_t chunkStep, Site site);
    void Fetch(const Job& job, Chunk& chunk, Site site);
    void CopyIn(const Endpoint& matrix, const Block& block, Local dst, Site site);
    void ToL0(Local dst, Local matrix, int64_t height, const Block& tile, Site site);
    void TransposeFloats(Local dst, Local strips, int64_t height, const Block& tile, Site site);

    Core& core_;
    Side side_;
    FeedPlan plan_;
    Source source_;
    uint64_t object_ = 0;  // Whose walk L1 holds
    Stored stored_{};
    int64_t base_ = 0, baseK_ = 0;
    MatmulCallbacks::CopyIn callback_ = nullptr;
    std::vector<Chunk> chunks_;
    Chunk* chunk_ = nullptr;  // Of the present tile; null for an input that the kernel keeps in L1
    std::array<LastUse, 2> l0Uses_;
    int64_t l0Buffer_ = 0;
};

}  // namespace glasscore::matmul
