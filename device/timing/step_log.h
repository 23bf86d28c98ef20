// What one core did, with all that its time depends on and nothing else.
#pragma once

#include <array>
#include <vector>

#include "machine/allocation.h"
#include "machine/clock.h"
#include "machine/op.h"

namespace glasscore::timing {

enum class Kind : uint8_t {
    Work,      // Keeps its pipe busy for a known time
    Transfer,  // To or from GM, whose time depends on L2 and on the other cores
    Wait,      // The scalar unit waits for other pipes
    Poll,      // A spinning loop has read GM. StepLog::spins counts these.
    Release,   // Other cores may learn of the next clock in StepLog::releases
    Acquire    // The core waits for the next group in StepLog::needs
};

// What the steps of one instruction in a loop have in common.
struct Shape {
    Kind kind = Kind::Work;
    Pipe pipe = Pipe::S;
    bool continues = false;
    bool writes = false;  // To GM
    bool bypassesL2 = false;
    DType type = DType::Other;  // Of the widest operand
    Space from = Space::UB;
    Space to = Space::UB;
    uint32_t call = 0;
    uint32_t repeats = 0;
    float issue = 0;     // Scalar cycles
    float cycles = 0;    // For which it holds its pipe; a Transfer's come on top
    float conflict = 0;  // The part of `cycles` that bank conflicts add
    float latency = 0;   // After that, until its result is there
    uint64_t bytes = 0;  // That it writes; for a Transfer, those in GM

    // The rows of a Transfer in GM. Further axes count as more rows.
    const Allocation* allocation = nullptr;
    uint64_t rows = 0;
    uint64_t stride = 0;
};

// For each pipe, a byte: how many instructions before its latest lies the one to wait for, plus one; 0 for none.
using Lags = uint64_t;
constexpr uint16_t kMaxLag = 63;

struct Step {
    uint32_t shape;
    uint16_t queueCalls;  // Since the step before
    uint16_t flagCalls;
    Lags lags;
    int64_t advance;  // Of the address in GM, since the last step of this shape

    bool operator==(const Step& other) const
    {
        // Not with &&, which g++ turns into one wide load that stalls behind the narrow stores.
        const uint32_t head = (shape ^ other.shape) | (queueCalls ^ other.queueCalls) | (flagCalls ^ other.flagCalls);
        return head == 0 && lags == other.lags && advance == other.advance;
    }
};

struct Need {
    uint32_t core;
    Pipe pipe;  // Pipe::All ends a group
    uint32_t tick;
};

// The steps after poll number `first`, up to poll `last`, only waited for another core. How many there are depends on
// the host's threads, so they take no time: the Acquire among or after them does.
struct Spin {
    uint64_t first;
    uint64_t last;
};

// Steps are stored as in LZ77, so a loop takes the room of one iteration.
struct StepLog {
    static constexpr uint32_t kWindow = 4096;

    // After `literals` further steps from `steps`, `length` steps repeat those `distance` before them.
    struct Repeat {
        uint64_t literals;
        uint64_t length;
        uint32_t distance;
    };

    std::vector<Shape> shapes;
    std::vector<Step> steps;
    std::vector<Repeat> repeats;
    std::vector<Clock> releases;
    std::vector<Need> needs;
    std::vector<Spin> spins;
    uint64_t length = 0;    // Steps that the log stands for
    uint32_t farthest = 0;  // The longest distance of a repeat
    uint64_t dropped = 0;   // Steps that came after it was full

    // What did not fit is taken to be like what did, so times grow by this factor.
    double Stretch() const { return dropped == 0 ? 1 : 1 + static_cast<double>(dropped) / static_cast<double>(length); }

    size_t Bytes() const
    {
        return shapes.size() * sizeof(Shape) + steps.size() * sizeof(Step) + repeats.size() * sizeof(Repeat) +
               releases.size() * sizeof(Clock) + needs.size() * sizeof(Need) + spins.size() * sizeof(Spin);
    }
};

class StepWriter {
public:
    void Start(StepLog& log);

    // Adds a step that goes on with the open repeat, which takes no room. False, with nothing done, for any other.
    [[gnu::always_inline]] bool Repeat(const Step& step)
    {
        const uint64_t position = log_->length;
        if (open_ == nullptr || !(window_[(position - open_->distance) % StepLog::kWindow] == step)) return false;
        log_->length++;
        open_->length++;
        window_[position % StepLog::kWindow] = step;
        return true;
    }

    void AddNew(const Step& step);

    // False if the step took room.
    bool Add(const Step& step)
    {
        if (Repeat(step)) return true;
        AddNew(step);
        return false;
    }

private:
    static constexpr uint32_t kHashBits = 10;

    static size_t Hash(const Step& step)
    {
        const uint64_t mixed = step.lags * 31 + step.advance * 127 + step.shape + (uint64_t{step.queueCalls} << 24);
        return mixed * 0x9E3779B97F4A7C15U >> (64 - kHashBits);
    }

    StepLog* log_ = nullptr;
    StepLog::Repeat* open_ = nullptr;
    uint64_t literals_ = 0;  // Since the last repeat
    std::array<uint32_t, 1U << kHashBits> seenAt_;
    std::array<Step, StepLog::kWindow> window_;
};

class StepReader {
public:
    // A log that `grows` while it is read needs a wider window.
    explicit StepReader(const StepLog& log, bool grows = false) : log_(log), grows_(grows) {}

    bool Done() const { return position_ + skipped_ == log_.length; }

    const Step& Next()
    {
        if (__builtin_expect(left_ == 0, 0)) return NextAfterRun();
        left_--;
        const Step& step = window_[(position_ - distance_) & mask_];
        return window_[position_++ & mask_] = step;
    }

    uint64_t Position() const { return position_; }

    // Of the loop that is being read: where it began, its steps, and how many more turns may be left out.
    uint64_t LoopStart() const { return runStart_; }
    uint64_t Period() const { return distance_; }
    const Step& Earlier(uint64_t back) const { return window_[(position_ - 1 - back) & mask_]; }
    // None of a short loop. Enough must remain to fill the window for what follows, and to show how the loop ends.
    uint64_t SpareTurns() const
    {
        constexpr uint32_t kLastSteps = 512;
        return left_ > StepLog::kWindow ? (left_ - std::max(log_.farthest, kLastSteps)) / distance_ : 0;
    }

    void SkipTurns(uint64_t turns)
    {
        left_ -= turns * distance_;
        skipped_ += turns * distance_;
    }

private:
    const Step& NextAfterRun();

    const StepLog& log_;
    bool grows_;
    uint64_t position_ = 0;
    uint64_t left_ = 0;  // Of the run of repeated steps that is being read
    uint64_t distance_ = 0;
    uint64_t runStart_ = 0;
    uint64_t skipped_ = 0;
    uint64_t mask_ = 0;
    size_t literal_ = 0;
    size_t repeat_ = 0;
    uint64_t literalsRead_ = 0;  // Of that repeat
    uint64_t repeatedRead_ = 0;
    std::vector<Step> window_;
};

}  // namespace glasscore::timing
