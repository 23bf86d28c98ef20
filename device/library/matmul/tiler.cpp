// Chooses a tiling on the host: tries each way to share the product among the cores and each tile shape, and keeps the
// one that a rough count of cycles favours.
#include <limits>
#include <stdexcept>
#include <tuple>
#include <utility>
#include <vector>

#include "glasscore/tiling/matmul_request.h"
#include "library/matmul/sizes.h"
#include "library/platform/platforms.h"
#include "machine/text.h"

namespace glasscore::matmul {
namespace {

using AscendC::tiling::TCubeTiling;
using matmul_tiling::DataType;
using matmul_tiling::MatrixTraverse;
using matmul_tiling::TPosition;

constexpr int64_t kLongestBaseSide = 512;
constexpr int64_t kLongestBaseK = 512;
constexpr int64_t kBiasTableBytes = 1024;
constexpr int64_t kMostCores = 1024;
constexpr int64_t kLineBytes = 256;  // GM is read in whole lines

// Only the ratios of these matter.
constexpr double kLoadBytesPerCycle = 64;
constexpr double kL0aBytesPerCycle = 256;
constexpr double kL0bBytesPerCycle = 128;
constexpr double kCyclesPerStep = 200;

// A tail costs little time, but kernels that count tiles themselves often assume that there is none.
constexpr double kTailPenalty = 1.1;
constexpr double kTailPenaltyWhereCounted = 2;

struct Shape {
    int64_t m, n, k;
};

struct Plan {
    Shape single;
    Shape base;
    double cost = std::numeric_limits<double>::infinity();
};

template <typename... Parts>
[[noreturn]] void Refuse(const Parts&... why)
{
    throw std::invalid_argument(Text(why...));
}

int64_t OrElse(int64_t given, int64_t fallback) { return given > 0 ? given : fallback; }

int64_t BitsIn(const MatmulRequest::Matrix& matrix, const char* name)
{
    switch (matrix.type) {
        case DataType::DT_INT4: return 4;
        case DataType::DT_INT8:
        case DataType::DT_UINT8: return 8;
        case DataType::DT_FLOAT16:
        case DataType::DT_BF16:
        case DataType::DT_BFLOAT16: return 16;
        case DataType::DT_FLOAT:
        case DataType::DT_INT32: return 32;
        default: Refuse("the cube unit has no data type ", static_cast<int32_t>(matrix.type), ", given for ", name);
    }
}

// One axis of the product, and the rules for cutting it.
struct Extent {
    const char* name;
    int64_t length;
    int64_t fixedSingle, leastSingle, mostSingle, singleUnit;
    int64_t fixedBase, baseUnit;

    std::vector<int64_t> Singles(int64_t cores) const
    {
        if (fixedSingle > 0) return {std::min(fixedSingle, length)};
        std::vector<int64_t> singles;
        for (int64_t parts = 1; parts <= cores; parts++) {
            int64_t single = RoundUp(std::max({CeilDiv(length, parts), leastSingle, fixedBase}), singleUnit);
            single = std::min(single, length);
            if (single > mostSingle || (!singles.empty() && singles.back() == single)) continue;
            singles.push_back(single);
        }
        if (singles.empty()) singles.push_back(std::max(mostSingle / singleUnit * singleUnit, int64_t{1}));
        return singles;
    }

    // For each count of tiles, the shortest tile that reaches it.
    std::vector<int64_t> Bases(int64_t single) const
    {
        if (fixedBase > 0) return {fixedBase};
        std::vector<int64_t> bases;
        for (int64_t base = baseUnit; base <= std::min(RoundUp(single, baseUnit), kLongestBaseSide); base += baseUnit) {
            if (base == baseUnit || CeilDiv(single, base) < CeilDiv(single, base - baseUnit)) bases.push_back(base);
        }
        return bases;
    }
};

class Tiler {
public:
    explicit Tiler(const MatmulRequest& request);
    TCubeTiling Choose() const;

private:
    Extent MakeExtent(const char* name, int32_t MatmulRequest::Shape::* axis, int64_t baseUnit) const;
    void CheckFixedTile() const;
    Plan BestPlan() const;
    void TryTiles(const Shape& single, Plan& best) const;
    int64_t DepthOfTile(int64_t baseM, int64_t baseN, int64_t singleK) const;
    double Cost(const Shape& single, const Shape& base) const;
    void FillL1(const Plan& plan, TCubeTiling& tiling) const;
    void FillLayouts(TCubeTiling& tiling) const;

    int64_t BytesOfA(const Shape& tile) const { return tile.m * tile.k * aBits_ / 8; }
    int64_t BytesOfB(const Shape& tile) const { return tile.n * tile.k * bBits_ / 8; }
    // Of the bias and the scales, in L1.
    int64_t RowBytes(int64_t baseN) const
    {
        return baseN * ((request_.hasBias ? kSumBytes : 0) + (request_.scalesByColumn ? kScaleBytes : 0));
    }
    int64_t CoresFor(const Shape& single) const
    {
        return CeilDiv(m_.length, single.m) * CeilDiv(n_.length, single.n) * CeilDiv(k_.length, single.k);
    }

    const MatmulRequest& request_;
    int64_t aBits_, bBits_, cBits_;
    int64_t cores_;
    int64_t l1_, l0c_, ub_, biasTable_;
    bool throughUb_;  // The chip has no Fixpipe, so results pass through UB
    Extent m_, n_, k_;
};

int64_t Allowed(int64_t given, uint64_t capacity)
{
    return std::min(OrElse(given, static_cast<int64_t>(capacity)), static_cast<int64_t>(capacity));
}

Tiler::Tiler(const MatmulRequest& request)
    : request_(request),
      aBits_(BitsIn(request.a, "A")),
      bBits_(BitsIn(request.b, "B")),
      cBits_(BitsIn(request.c, "C")),
      cores_(std::min(OrElse(request.cores, 1), kMostCores)),
      l1_(Allowed(request.l1Bytes, request.chip.l1Size)),
      l0c_(Allowed(request.l0cBytes, request.chip.l0CSize)),
      ub_(Allowed(request.ubBytes, request.chip.ubSize)),
      biasTable_(Allowed(request.biasTableBytes, kBiasTableBytes)),
      throughUb_(request.chip.socVersion == platform_ascendc::SocVersion::ASCEND310P),
      m_(MakeExtent("M", &MatmulRequest::Shape::m, request.a.transposed ? SquareSide(aBits_) : kFractalRows)),
      n_(MakeExtent("N", &MatmulRequest::Shape::n,
                    std::max(request.b.transposed ? kFractalRows : SquareSide(bBits_), C0(cBits_)))),
      k_(MakeExtent("K", &MatmulRequest::Shape::k, SquareSide(std::min(aBits_, bBits_))))
{
    if (request.microscaled) Refuse("MxMatmul needs an Ascend 950");
}

Extent Tiler::MakeExtent(const char* name, int32_t MatmulRequest::Shape::* axis, int64_t baseUnit) const
{
    const int64_t length = OrElse(request_.shape.*axis, OrElse(request_.original.*axis, request_.single.*axis));
    if (length <= 0) Refuse(name, " is ", request_.shape.*axis, "; give SetShape or SetOrgShape a size of at least 1");
    return {name,
            length,
            request_.single.*axis,
            request_.leastSingle.*axis,
            OrElse(request_.mostSingle.*axis, length),
            OrElse(request_.singleAlignment.*axis, baseUnit),
            request_.base.*axis,
            baseUnit};
}

void Tiler::CheckFixedTile() const
{
    for (const Extent* extent : {&m_, &n_, &k_}) {
        if (extent->fixedBase <= 0) continue;
        if (extent->fixedBase % kFractalRows != 0) {
            Refuse("base", extent->name, " is ", extent->fixedBase, "; it must be a multiple of ", kFractalRows);
        }
        const int64_t most = RoundUp(OrElse(extent->fixedSingle, extent->length), extent->baseUnit);
        if (extent != &k_ && extent->fixedBase > most) {
            Refuse("base", extent->name, " is ", extent->fixedBase, "; one core's ", extent->name, " allows ", most);
        }
    }
    const int64_t baseM = OrElse(m_.fixedBase, m_.baseUnit), baseN = OrElse(n_.fixedBase, n_.baseUnit);
    if (baseM * baseN > l0c_ / kSumBytes) {
        Refuse("baseM * baseN is ", baseM, " * ", baseN, "; L0C holds ", l0c_ / kSumBytes, " elements");
    }
    if (request_.hasBias && !throughUb_ && baseN * kSumBytes > biasTable_) {
        Refuse("baseN is ", baseN, "; the bias table holds ", biasTable_ / kSumBytes, " elements");
    }
}

// The baseK for a tile, or 0 if the tile does not fit.
int64_t Tiler::DepthOfTile(int64_t baseM, int64_t baseN, int64_t singleK) const
{
    if (baseM * baseN * kSumBytes > l0c_) return 0;
    if (request_.hasBias && !throughUb_ && baseN * kSumBytes > biasTable_) return 0;
    // Where the tile passes through UB, the kernel needs room there too.
    const bool inUb = throughUb_ || (request_.c.position != TPosition::GM && request_.c.position != TPosition::CO1);
    const bool fixed = m_.fixedBase > 0 && n_.fixedBase > 0;
    if (inUb && !fixed && baseM * baseN * cBits_ / 8 > ub_ / 2) return 0;

    const int64_t aBits = RoundUp(baseM, m_.baseUnit) * aBits_, bBits = RoundUp(baseN, n_.baseUnit) * bBits_;
    const int64_t inL0 = 8 * std::min(static_cast<int64_t>(request_.chip.l0ASize) / aBits,
                                      static_cast<int64_t>(request_.chip.l0BSize) / bBits);
    const int64_t once = std::min(inL0, 8 * (l1_ - RowBytes(baseN)) / (aBits + bBits));
    if (k_.fixedBase > 0) return k_.fixedBase <= once ? k_.fixedBase : 0;
    if (once < k_.baseUnit) return 0;
    // Half of L0 at most, for double buffers.
    if (2 * RoundUp(singleK, k_.baseUnit) <= once && singleK <= kLongestBaseK) return RoundUp(singleK, k_.baseUnit);
    int64_t baseK = k_.baseUnit;
    while (4 * baseK <= once && baseK < kLongestBaseK) baseK *= 2;
    return baseK;
}

double Tiler::Cost(const Shape& single, const Shape& base) const
{
    const auto real = [](int64_t value) { return static_cast<double>(value); };
    const double down = real(CeilDiv(single.m, base.m)), across = real(CeilDiv(single.n, base.n));
    const double steps = down * across * real(CeilDiv(single.k, base.k));
    const double aBytes = real(single.m) * real(single.k * aBits_) / 8;
    const double bBytes = real(single.n) * real(single.k * bBits_) / 8;

    const double cube =
        real(CeilDiv(single.m, kFractalRows) * CeilDiv(single.n, kFractalRows)) * real(CeilDiv(single.k, C0(aBits_)));
    const double toL0 = aBytes * across / kL0aBytesPerCycle + bBytes * down / kL0bBytesPerCycle;
    const bool bStays = bBytes / across + 2 * real(BytesOfA(base)) <= real(l1_);
    const bool aStays = aBytes + bBytes / across <= real(l1_);
    const double bWaste = real(RoundUp(base.n * bBits_ / 8, kLineBytes)) / real(base.n * bBits_ / 8);
    const double toL1 = (aBytes * (aStays ? 1 : across) + bBytes * bWaste * (bStays ? 1 : down)) / kLoadBytesPerCycle;
    const double out = real(single.m) * real(single.n * cBits_) / 8 / kLoadBytesPerCycle;
    // The pipes overlap, but never perfectly.
    const double work = std::max({cube, toL0, toL1, steps * kCyclesPerStep}) + (cube + toL0 + toL1) / 8 + out;

    const bool counted = m_.fixedBase > 0 || n_.fixedBase > 0 || request_.c.position != TPosition::GM;
    const bool hasTail = m_.length % single.m != 0 || n_.length % single.n != 0 || k_.length % single.k != 0 ||
                         single.m % base.m != 0 || single.n % base.n != 0;
    return !hasTail ? work : work * (counted ? kTailPenaltyWhereCounted : kTailPenalty);
}

void Tiler::TryTiles(const Shape& single, Plan& best) const
{
    const std::vector<int64_t> widths = n_.Bases(single.n);
    for (const int64_t baseM : m_.Bases(single.m)) {
        for (const int64_t baseN : widths) {
            const Shape base{baseM, baseN, DepthOfTile(baseM, baseN, single.k)};
            if (base.k == 0) continue;
            const double cost = Cost(single, base);
            if (cost < best.cost) best = {single, base, cost};
        }
    }
}

Plan Tiler::BestPlan() const
{
    // A fixed share may need more parts than there are cores: such a kernel loops over them.
    const int64_t fewest = CoresFor({m_.Singles(1)[0], n_.Singles(1)[0], k_.Singles(1)[0]});
    const int64_t cores = std::max(cores_, fewest);
    const std::vector<int64_t> widths = n_.Singles(cores_), depths = k_.Singles(request_.splitsK ? cores_ : 1);
    Plan best{};
    for (const int64_t singleM : m_.Singles(cores_)) {
        for (const int64_t singleN : widths) {
            for (const int64_t singleK : depths) {
                const Shape single{singleM, singleN, singleK};
                if (CoresFor(single) <= cores) TryTiles(single, best);
            }
        }
    }
    if (best.base.k == 0) {
        Refuse("no tile fits in ", l1_, " bytes of L1, ", request_.chip.l0ASize, " of L0A, ", request_.chip.l0BSize,
               " of L0B, ", l0c_, " of L0C and ", ub_, " of UB");
    }
    return best;
}

// Of the two inputs, one stays while the tiles of C go by and the other moves. L1 is spent first on keeping the one
// that stays, then on the whole of the other, and last on double buffers.
void Tiler::FillL1(const Plan& plan, TCubeTiling& tiling) const
{
    struct Input {
        int64_t tileBytes, tilesAcross;
        int64_t stepK = 1, step = 1, copies = 1;

        int64_t Depth() const { return stepK * step * copies; }
    };
    const Shape padded{RoundUp(plan.base.m, m_.baseUnit), RoundUp(plan.base.n, n_.baseUnit), plan.base.k};
    Input a{BytesOfA(padded), CeilDiv(plan.single.m, plan.base.m)};
    Input b{BytesOfB(padded), CeilDiv(plan.single.n, plan.base.n)};
    Input& staying = tiling.iterateOrder == 0 ? b : a;
    Input& moving = tiling.iterateOrder == 0 ? a : b;
    const int64_t tilesDeep = CeilDiv(plan.single.k, plan.base.k);
    const auto used = [&] { return a.Depth() * a.tileBytes + b.Depth() * b.tileBytes + RowBytes(plan.base.n); };
    const auto grow = [&](int64_t& count, int64_t wanted) {
        const int64_t before = std::exchange(count, wanted);
        if (used() > l1_) count = before;
        return count == wanted;
    };

    if (tilesDeep > 1) grow(moving.copies, 2);
    if (!grow(staying.stepK, tilesDeep)) grow(staying.copies, 2);
    if (staying.stepK == tilesDeep) {
        const int64_t copies = std::exchange(moving.copies, 1);
        const bool whole = grow(moving.stepK, tilesDeep) && grow(moving.step, moving.tilesAcross);
        if (!whole && !grow(moving.copies, 2)) {
            moving.stepK = 1;
            moving.copies = copies;
        }
    }
    // The MDL template needs the two counts of K steps to divide each other, so those that stream step alike.
    constexpr int64_t kLongestStream = 8;
    for (int64_t stepK = 2; stepK <= std::min(kLongestStream, tilesDeep / 2); stepK *= 2) {
        const Input aBefore = a, bBefore = b;
        for (Input* input : {&a, &b}) input->stepK = input->stepK == tilesDeep ? tilesDeep : stepK;
        if (used() <= l1_) continue;
        a = aBefore;
        b = bBefore;
        break;
    }
    if (staying.tilesAcross > 1) grow(staying.copies, 2);

    tiling.stepKa = static_cast<int32_t>(a.stepK);
    tiling.stepKb = static_cast<int32_t>(b.stepK);
    tiling.stepM = static_cast<int32_t>(a.step);
    tiling.stepN = static_cast<int32_t>(b.step);
    tiling.depthA1 = static_cast<int32_t>(a.Depth());
    tiling.depthB1 = static_cast<int32_t>(b.Depth());
    tiling.shareL1Size = static_cast<int32_t>(used());
    tiling.dbL0A = 2 * a.tileBytes <= static_cast<int64_t>(request_.chip.l0ASize) ? 2 : 1;
    tiling.dbL0B = 2 * b.tileBytes <= static_cast<int64_t>(request_.chip.l0BSize) ? 2 : 1;
}

void Tiler::FillLayouts(TCubeTiling& tiling) const
{
    const auto fields = [](const MatmulRequest::Layout& axes) {
        return std::tie(axes.b, axes.s, axes.n, axes.g, axes.d);
    };
    TCubeTiling& t = tiling;
    std::tie(t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD) = fields(request_.aLayout);
    std::tie(t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD) = fields(request_.bLayout);
    std::tie(t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, t.CLayoutInfoS2) =
        fields(request_.cLayout);
    t.BatchNum = request_.batches;
    t.batchM = t.batchN = t.singleBatchM = t.singleBatchN = 1;
}

TCubeTiling Tiler::Choose() const
{
    CheckFixedTile();
    const Plan plan = BestPlan();
    const auto narrow = [](int64_t value) { return static_cast<int32_t>(value); };

    TCubeTiling tiling;
    tiling.usedCoreNum = narrow(std::min(CoresFor(plan.single), cores_));
    tiling.M = narrow(OrElse(request_.original.m, m_.length));
    tiling.N = narrow(OrElse(request_.original.n, n_.length));
    tiling.Ka = narrow(OrElse(request_.original.k, k_.length));
    tiling.Kb = narrow(OrElse(request_.originalKb, k_.length));
    tiling.singleCoreM = narrow(plan.single.m);
    tiling.singleCoreN = narrow(plan.single.n);
    tiling.singleCoreK = narrow(plan.single.k);
    tiling.baseM = narrow(plan.base.m);
    tiling.baseN = narrow(plan.base.n);
    tiling.baseK = narrow(plan.base.k);
    tiling.isBias = request_.hasBias ? 1 : 0;
    tiling.iterateOrder = request_.traverse == MatrixTraverse::FIRSTN ? 1 : 0;

    const int64_t tileBytes = plan.base.m * plan.base.n * kSumBytes;
    tiling.dbL0C = 2 * tileBytes <= l0c_ ? 2 : 1;
    tiling.shareL0CSize = narrow(tileBytes * tiling.dbL0C);
    if (throughUb_) tiling.shareUbSize = tiling.transLength = narrow(plan.base.m * plan.base.n * cBits_ / 8);
    FillL1(plan, tiling);
    FillLayouts(tiling);
    return tiling;
}

}  // namespace
}  // namespace glasscore::matmul

bool glasscore::ChooseMatmulTiling(const MatmulRequest& request, AscendC::tiling::TCubeTiling& tiling, const char* file,
                                   uint32_t line)
{
    try {
        tiling = matmul::Tiler(request).Choose();
        return true;
    } catch (const std::invalid_argument& why) {
        WarnOnHost(Site(file, line), Text("GetTiling returns -1: ", why.what()));
        return false;
    }
}
