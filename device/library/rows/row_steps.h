// The steps of a function that works on the rows of a matrix, and the checks of its tensors.
#pragma once

#include <array>

#include "glasscore/abi/reduce.h"
#include "library/toolkit/workspace.h"

namespace glasscore::library {

// A tensor that the call does not have.
inline bool Absent(Local tensor) { return tensor.type == DType::Other; }

class RowSteps : public Steps {
public:
    using Steps::Steps;

    // Checks one of the user's tensors. After a fault here or in Require, the call must do nothing: see Ready.
    Span Use(Access access, const char* name, Local tensor, uint64_t count);
    Grid Use(Access access, const char* name, Local tensor, uint64_t rows, uint32_t columns);
    Span Input(const char* name, Local tensor, uint64_t count) { return Use(Access::Read, name, tensor, count); }
    Span Output(const char* name, Local tensor, uint64_t count) { return Use(Access::Write, name, tensor, count); }
    Grid Input(const char* name, Local tensor, uint64_t rows, uint32_t columns)
    {
        return Use(Access::Read, name, tensor, rows, columns);
    }
    Grid Output(const char* name, Local tensor, uint64_t rows, uint32_t columns)
    {
        return Use(Access::Write, name, tensor, rows, columns);
    }

    bool Require(bool holds) { return (ready_ = ready_ && holds); }
    bool Ready() const { return ready_; }
    // Reports each tensor in use that overlaps what has been taken from the workspace.
    void CheckApartFrom(const Workspace& workspace) const;
    // Reports `bad-parameter`, as an error that leaves the call not ready.
    void Refuse(const std::string& what, const std::string& help);
    void Warn(const std::string& what, const std::string& help) const;
    // For an overlap that the manual forbids. Starting at one address is only a warning, since the result is right
    // here.
    void ShouldBeApart(const char* dstName, Span dst, const char* srcName, Span src) const;
    // The kernel has let the call overwrite a source: unless an output lies there, it counts as unwritten from now.
    void GiveUp(const char* name, Span source);
    void CheckBasicBlock(uint64_t rows, uint32_t columns, uint32_t leastColumns = 64) const;

    // Whether the chip's support entry lists the word. Both must be literals.
    bool ChipHas(const char* key, const char* word) const;

    // Columns [first, end) of every row, wherever they lie in their blocks.
    void FillColumns(Grid dst, uint32_t first, uint32_t end, uint64_t bits);

    // Gives each value a block of its own. `blocks` needs room for a multiple of eight.
    Grid Spread(Span blocks, Span values);
    // One element of `dst` for each repeat of a row of `src`. `dst` needs no alignment.
    void ReduceRepeats(ReduceType type, Grid dst, Grid src);

    // The scalar unit's view of an element. Order it after the vector pipe first.
    uint32_t ReadBits(Span span, uint32_t index) const;
    float ReadNumber(Span span, uint32_t index) const;

private:
    static constexpr size_t kMaxTensors = 8;

    struct Used {
        const char* name;
        Span span;
        Access access;
    };

    std::array<Used, kMaxTensors> used_{};
    size_t usedCount_ = 0;
    bool ready_ = true;
};

}  // namespace glasscore::library
