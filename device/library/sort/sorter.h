// Sorts scores with their indices, highest first, in whichever kind of record the chip's instructions take.
#pragma once

#include "glasscore/abi/sort.h"
#include "library/rows/row_steps.h"

namespace glasscore::library {

// Spans of records have the type of the scores.
class Sorter {
public:
    Sorter(RowSteps& steps, DType type);

    bool UsesProposals() const { return record_ == SortRecord::Proposal; }
    uint32_t GroupSize() const { return UsesProposals() ? 16 : 32; }  // What one repeat sorts
    uint32_t Elements(uint32_t records) const { return records * recordElements_; }

    // Only for proposals. Splitting the indices for half ones takes a `spare` of as many bytes as they have.
    void PutScores(Span proposals, Span scores);
    void PutIndices(Span proposals, Span indices, Span spare);

    // Sorts each group. The source is bare scores or, with proposals, those.
    void SortGroups(Span sorted, Span source, Span indices);
    // Merges sorted groups into one list, which ends in whichever of the two spans is returned.
    Span MergeGroups(Span sorted, Span spare, uint32_t records);
    // Of whole groups.
    void Extract(Span scores, Span indices, Span sorted);

private:
    void MergeRuns(Span dst, Span src, uint32_t records, uint32_t run);
    void FillField(Span proposals, Span values, uint32_t field);
    void TakeField(Span values, Span proposals, uint32_t field);
    // Keeps what a built-in GatherMask pattern picks.
    void Pick(Span dst, Span src, int64_t pattern);

    RowSteps& steps_;
    DType type_;
    SortRecord record_;
    uint32_t recordElements_;
};

}  // namespace glasscore::library
