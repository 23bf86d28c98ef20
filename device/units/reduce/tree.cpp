#include "units/reduce/tree.h"

#include <cmath>
#include <cstring>

#include "glasscore/abi/floats.h"
#include "units/vector/convert.h"
#include "units/vector/simd.h"

namespace glasscore {
namespace {

// Each level of the tree runs over this many lanes at once, so that even its last level fills the host's vectors.
constexpr uint32_t kBatchLanes = 2048;

// A NaN beats any number, and the left of two equals stays.
bool Above(float right, float left) { return !(right <= left) & (left == left); }
bool Below(float right, float left) { return !(right >= left) & (left == left); }

template <typename Join>
void JoinPairs(const float* pairs, float* results, size_t count, Join join)
{
    Vectorized([=] {
        for (size_t i = 0; i < count; i++) results[i] = join(pairs[2 * i], pairs[2 * i + 1]);
    });
}

float Neutral(ReduceType type)
{
    if (type == ReduceType::SUM) return 0;
    return type == ReduceType::MAX ? -INFINITY : INFINITY;
}

bool AnySet(const uint8_t* bytes, ByteRange range)
{
    return std::any_of(bytes + range.begin, bytes + range.end, [](uint8_t byte) { return byte != 0; });
}

}  // namespace

void RoundAsHalf(float* values, size_t count, Saturation saturation)
{
    if (!saturation.floats) return RoundToHalf(values, count);
    ForEachChunk(count, [=](size_t first, size_t lanes) {
        uint16_t halves[kChunkLanes];
        FromFloats(DType::Half, RoundMode::CAST_RINT, saturation, values + first, halves, lanes);
        HalfToFloat(halves, values + first, lanes);
    });
}

Tree::Tree(Core& core, const Lanes& lanes, ReduceType type, DType element, uint32_t groupLanes)
    : lanes_(lanes),
      type_(type),
      half_(element == DType::Half),
      saturation_(NumberModes::Of(core).saturation()),
      groupLanes_(groupLanes)
{
}

ByteRange Tree::PackedBytes(uint32_t group) const
{
    const uint64_t firstLane = uint64_t{group} * groupLanes_;
    const auto inRepeat = static_cast<uint32_t>(firstLane & (lanes_.Width() - 1));
    const uint64_t before = (firstLane >> __builtin_ctz(lanes_.Width())) * lanes_.PerRepeat();
    const auto packedAt = [&](uint32_t lane) {
        return std::min<uint64_t>(before + lanes_.SelectedBelow(lane), lanes_.Total()) * ElementBytes();
    };
    return {packedAt(inRepeat), packedAt(inRepeat + groupLanes_)};
}

void Tree::Widen(const uint8_t* packed, float* values, uint32_t count) const
{
    if (half_) {
        HalfToFloat(reinterpret_cast<const uint16_t*>(packed), values, count);
    } else {
        std::memcpy(values, packed, count * sizeof(float));
    }
}

// Gives every lane of some repeats a float.
void Tree::Unpack(const uint8_t* packed, uint32_t firstRepeat, uint32_t repeats, float* values) const
{
    const uint32_t width = lanes_.Width(), perRepeat = lanes_.PerRepeat();
    const uint32_t first = firstRepeat * perRepeat;
    const uint32_t count = std::min(repeats * perRepeat, lanes_.Total() - first);
    packed += size_t{first} * ElementBytes();
    const float neutral = Neutral(type_);
    if (perRepeat == width) {
        Widen(packed, values, count);
        std::fill(values + count, values + size_t{repeats} * width, neutral);
        return;
    }

    float selected[kBatchLanes];
    Widen(packed, selected, count);
    for (const float* next = selected; next != selected + count; values += width) {
        if (lanes_.Leading()) {
            std::fill(std::copy_n(next, perRepeat, values), values + width, neutral);
            next += perRepeat;
        } else {
            for (uint32_t lane = 0; lane < width; lane++) values[lane] = lanes_.Selects(lane) ? *next++ : neutral;
        }
    }
}

void Tree::RoundSums(float* sums, uint32_t count) const
{
    if (half_) RoundAsHalf(sums, count, saturation_);
}

void Tree::Combine(const float* pairs, float* results, uint32_t count) const
{
    if (type_ == ReduceType::MAX) {
        JoinPairs(pairs, results, count, [](float left, float right) { return Above(right, left) ? right : left; });
    } else if (type_ == ReduceType::MIN) {
        JoinPairs(pairs, results, count, [](float left, float right) { return Below(right, left) ? right : left; });
    } else {
        JoinPairs(pairs, results, count, [](float left, float right) { return left + right; });
        RoundSums(results, count);
    }
}

float* Tree::Reduce(const uint8_t* packed, Scratch::Scope& scope) const
{
    auto* const results = scope.Take<float>(Groups());
    auto* const wide = scope.Take<float>(kBatchLanes);
    auto* const narrow = scope.Take<float>(kBatchLanes / 2);
    const uint32_t width = lanes_.Width(), batch = kBatchLanes / width;
    for (uint32_t first = 0; first < lanes_.Repeats(); first += batch) {
        const uint32_t repeats = std::min(batch, lanes_.Repeats() - first);
        const float* level = wide;
        if (!half_ && lanes_.PerRepeat() == width && (first + repeats) * width <= lanes_.Total()) {
            level = reinterpret_cast<const float*>(packed) + size_t{first} * width;
        } else {
            Unpack(packed, first, repeats, wide);
        }
        for (uint32_t span = 2, count = repeats * width / 2; span <= groupLanes_; span *= 2, count /= 2) {
            float* next = level == narrow ? wide : narrow;
            if (span == groupLanes_) next = results + size_t{first} * GroupsPerRepeat();
            Combine(level, next, count);
            level = next;
        }
    }
    return results;
}

float Tree::AddInTurn(const float* results) const
{
    float total = results[0];
    for (uint32_t group = 1, groups = Groups(); group < groups; group++) {
        total += results[group];
        RoundSums(&total, 1);
    }
    return total;
}

float Tree::AddInPairs(float* results) const
{
    for (size_t count = Groups(); count > 1; count = (count + 1) / 2) {
        for (size_t i = 0; i < count / 2; i++) results[i] = results[2 * i] + results[2 * i + 1];
        if (count % 2 != 0) results[count / 2] = results[count - 1];
        RoundSums(results, static_cast<uint32_t>(count / 2));
    }
    return results[0];
}

uint32_t Tree::Winner(const float* results) const
{
    uint32_t winner = 0;
    for (uint32_t group = 1, groups = Groups(); group < groups; group++) {
        const float best = results[winner];
        if (type_ == ReduceType::MAX ? Above(results[group], best) : Below(results[group], best)) winner = group;
    }
    return winner;
}

uint32_t Tree::LaneOf(float result, uint32_t repeat, const uint8_t* packed) const
{
    const ByteRange bytes = PackedBytes(repeat);
    const auto count = static_cast<uint32_t>(bytes.end - bytes.begin) / ElementBytes();
    float values[Lanes::kMaxWidth];
    Widen(packed + bytes.begin, values, count);
    const float* found =
        std::find_if(values, values + count, [=](float value) { return value == result || value != value; });
    return lanes_.SelectedLane(static_cast<uint32_t>(found - values));
}

uint32_t Tree::BitsOfResult(float result) const
{
    result = Canonical(result);
    return half_ ? FloatToHalfBits(result) : FloatToBits(result);
}

void Tree::Store(float* results, uint8_t* packed) const
{
    const size_t count = Groups();
    float* const canonical = half_ ? results : reinterpret_cast<float*>(packed);
    Vectorized([=] {
        for (size_t i = 0; i < count; i++) canonical[i] = Canonical(results[i]);
    });
    if (half_) FloatToHalf(results, reinterpret_cast<uint16_t*>(packed), count);
}

bool Tree::HasUnwritten(uint32_t group, const uint8_t* unwritten) const
{
    return AnySet(unwritten, PackedBytes(group));
}

bool Tree::HasUnwritten(const uint8_t* unwritten) const
{
    return AnySet(unwritten, {0, uint64_t{lanes_.Total()} * ElementBytes()});
}

}  // namespace glasscore
