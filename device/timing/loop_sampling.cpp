// The part of CoreReplay that lets a sample of a long loop stand in for more of it.
#include "timing/core_replay.h"

namespace glasscore::timing {
namespace {

constexpr double kLeastTurns = 16, kSkippedPerSampled = 15;
constexpr uint64_t kStretchBytes = 8 << 10;

}  // namespace

void CoreReplay::StartSample()
{
    sample_.position = reader_.Position();
    sample_.time = frontier_;
    for (size_t pipe = 0; pipe < kPipeCount; pipe++) sample_.busy[pipe] = pipes_[pipe].busy;
}

double CoreReplay::SkippableCycles() const
{
    const bool alone = log_.releases.empty() && log_.needs.empty();
    if (!alone || reader_.SpareTurns() == 0 || reader_.LoopStart() > sample_.position || SampledTurns() < kLeastTurns)
        return 0;
    const double share = std::min(kSkippedPerSampled, static_cast<double>(reader_.SpareTurns()) / SampledTurns());
    return share * (frontier_ - sample_.time);
}

// L2 sees every access even so, since what it holds decides the pace of later samples.
void CoreReplay::TouchL2(uint64_t turns)
{
    std::vector<Step> transfers;
    // The step last read has yet to run.
    for (uint64_t i = 0; i < reader_.Period(); i++) {
        const Step& step = reader_.Earlier((reader_.Period() - i) % reader_.Period());
        if (log_.shapes[step.shape].kind == Kind::Transfer) transfers.push_back(step);
    }
    // If each transfer goes on where the last of its shape ended, several turns make one long transfer.
    uint64_t together = turns;
    for (const Step& step : transfers) {
        const Shape& shape = log_.shapes[step.shape];
        const bool goesOn = shape.rows == 1 && step.advance == static_cast<int64_t>(shape.bytes);
        together = std::min(together, goesOn ? std::max<uint64_t>(kStretchBytes / shape.bytes, 1) : 1);
    }
    L2Cache& l2 = memory_.l2();
    for (uint64_t done = 0; done < turns; done += together) {
        const uint64_t count = std::min(together, turns - done);
        for (const Step& step : transfers) {
            const Shape& shape = log_.shapes[step.shape];
            Cursor& cursor = cursors_[step.shape];
            if (!shape.bypassesL2) l2.Touch(cursor.stamps, shape, cursor.offset + step.advance, count);
            cursor.offset += count * step.advance;
        }
    }
}

void CoreReplay::Skip(double cycles)
{
    const double perTurn = (frontier_ - sample_.time) / SampledTurns();
    const uint64_t turns = std::min(static_cast<uint64_t>(cycles / perTurn), reader_.SpareTurns());
    const double shift = static_cast<double>(turns) * perTurn, share = static_cast<double>(turns) / SampledTurns();
    TouchL2(turns);
    reader_.SkipTurns(turns);
    scalar_ += shift;
    frontier_ += shift;
    link_.Postpone(shift);
    for (size_t index = 0; index < kPipeCount; index++) {
        PipeState& pipe = pipes_[index];
        pipe.busy += (pipe.busy - sample_.busy[index]) * share;
        pipe.free += shift;
        pipe.finish += shift;
        for (double& time : pipe.starts) time += shift;
        for (double& time : pipe.finishes) time += shift;
    }
}

}  // namespace glasscore::timing
