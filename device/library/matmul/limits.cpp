#include "library/matmul/limits.h"

#include "library/matmul/forms.h"

#include "machine/allocation.h"

namespace glasscore::matmul {
namespace {

constexpr int64_t kLongestRow = 65535;
constexpr int64_t kLargestField = 65535;  // Of those that count tiles or give a tile's side
constexpr const char* kAskTheHost =
    "take the tiling from `GetTiling`, check that it did not return -1, and copy all of it to the kernel";

void RequireField(Core& core, const Job& job, const char* name, int64_t value, int64_t least, int64_t most,
                  int64_t unit = 1)
{
    if (value >= least && value <= most && value % unit == 0) return;
    const std::string rule = value < least  ? Text("at least ", least)
                             : value > most ? Text("at most ", most)
                                            : Text("a multiple of ", unit);
    Refuse(core, job.tilingSite, Text("the Matmul tiling's `", name, "` is ", value, ", but must be ", rule),
           kAskTheHost);
}

int64_t Clamped(int64_t field) { return std::clamp<int64_t>(field, 0, kLargestField); }

void RequireRoom(Core& core, const Job& job, Space space, const char* formula, int64_t bytes)
{
    const int64_t capacity = core.chip().capacity[static_cast<size_t>(space)];
    if (bytes <= capacity) return;
    core.Fatal("capacity-exceeded", job.tilingSite)
        .Says(Text("the Matmul tiling needs ", bytes, " bytes of ", space, " (", formula, "), but ", core.chip().name,
                   " has ", capacity))
        .Help("make those fields smaller, or let `GetTiling` choose them for this chip and these types");
    core.Stop();
}

void CheckDepth(Core& core, const Job& job, const char* name, int64_t depth, const char* steps, int64_t tiles)
{
    if (depth % tiles == 0) return;
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, job.tilingSite)) {
        finding
            ->Says(Text("the Matmul tiling's `", name, "` is ", depth, ", but must be a multiple of ", steps,
                        ", which is ", tiles))
            .Help(Text("set it to ", tiles, ", or to ", 2 * tiles, " for a double buffer"));
    }
}

void CheckBulkLoads(Core& core, const Job& job)
{
    const TCubeTiling& tiling = job.tiling;
    const int64_t aRounds = CeilDiv(tiling.singleCoreK, int64_t{tiling.baseK} * tiling.stepKa);
    const int64_t bRounds = CeilDiv(tiling.singleCoreK, int64_t{tiling.baseK} * tiling.stepKb);
    const int64_t mostStepN = job.Config().doSpecialMDL ? 2 : 1;
    std::string fault;
    if (aRounds > 1 && tiling.stepM > 1) {
        fault = Text("`stepM` is ", tiling.stepM, ", but must be 1 unless stepKa * baseK covers singleCoreK");
    } else if (bRounds > 1 && tiling.stepN > mostStepN) {
        fault = Text("`stepN` is ", tiling.stepN, ", but must be at most ", mostStepN,
                     " unless stepKb * baseK covers singleCoreK");
    } else if (aRounds % bRounds != 0 && bRounds % aRounds != 0) {
        fault = Text("`stepKa` and `stepKb` cut K into ", aRounds, " and ", bRounds,
                     " parts, but one count must divide the other");
    } else {
        return;
    }
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, job.tilingSite))
        finding->Says("with the MDL template, the tiling's " + fault).Help(kAskTheHost);
}

void RequireOnChip(Core& core, Site site, const char* key, const char* what, DType type)
{
    if (core.settings().Supports(key, NameOf(type))) return;
    core.Fatal("not-on-chip", site).Says(Text("Matmul on ", core.chip().name, " has no ", what, " of type ", type));
    core.Stop();
}

// Each copy reports its own overrun, but with a shape of garbage there would be no end to the copies.
void RequireNearItsMemory(Core& core, const Job& job, Side side, Site site)
{
    constexpr double kSlackBytes = 1 << 20;
    const Endpoint& data = *job.InputOf(side).data;
    const MatmulCallbacks& callbacks = job.traits->callbacks;
    if ((side == Side::A ? callbacks.copyA : callbacks.copyB) != nullptr) return;
    const Allocation* allocation =
        data.inGm ? core.AllocationAt(reinterpret_cast<uint64_t>(data.global.base)) : nullptr;
    const uint64_t room = allocation != nullptr ? allocation->bytes : 0;
    const int64_t breadth = side == Side::A ? job.single.m : job.single.n;
    const double bytes = static_cast<double>(breadth * job.single.k) * BitsOf(job.TypeOf(side).type) / 8;
    if (bytes <= static_cast<double>(room) + kSlackBytes) return;
    core.Fatal(data.inGm ? "gm-out-of-bounds" : "local-out-of-bounds", site)
        .Says(Text("`singleCore", side == Side::A ? "M" : "N", "` is ", breadth, " and `singleCoreK` is ", job.single.k,
                   ", which is far more than the memory of ", side == Side::A ? "A" : "B", " holds"))
        .Help(kAskTheHost);
    core.Stop();
}

void CheckInput(Core& core, const Job& job, Side side, Site site)
{
    const char* name = side == Side::A ? "A" : "B";
    const Stored stored = job.StorageOf(side);
    const int64_t breadth = side == Side::A ? job.single.m : job.single.n;
    const int64_t base = side == Side::A ? job.tiling.baseM : job.tiling.baseN;
    const int64_t columns = stored.depthInRows ? breadth : job.single.k;
    if (stored.pitch <= 0) {
        Refuse(core, site, Text("the original shape gives ", name, " rows of ", stored.pitch, " elements"),
               "set the tiling's M, N, Ka and Kb, or call `SetOrgShape`");
    }
    if (stored.bits == 4 && (columns % 2 != 0 || stored.pitch % 2 != 0)) {
        Refuse(core, site, Text("the rows of ", name, " hold an odd number of int4 elements"),
               "pad the inner axis to an even length");
    }
    const int64_t baseColumns = stored.depthInRows ? base : job.tiling.baseK;
    if (stored.fractal && columns > baseColumns && baseColumns % C0(stored.bits) != 0) {
        const char* field = !stored.depthInRows ? "baseK" : side == Side::A ? "baseM" : "baseN";
        RequireField(core, job, field, baseColumns, 1, kLargestField, C0(stored.bits));
    }
    if (stored.fractal || stored.pitch <= kLongestRow || job.Config().intrinsicsCheck) return;
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, site)) {
        finding->Says(Text("the rows of ", name, " are ", stored.pitch, " elements apart; the limit is ", kLongestRow))
            .Help("lift the limit with `intrinsicsCheck`, as in `GetNormalConfig(true)`");
    }
}

}  // namespace

void Refuse(Core& core, Site site, const std::string& message, const std::string& help)
{
    core.Fatal("bad-parameter", site).Says(message).Help(help);
    core.Stop();
}

void CheckTypes(Core& core, const Job& job)
{
    const MatmulTraits& traits = *job.traits;
    const MatmulConfig& config = job.Config();
    const Site site = job.tilingSite;
    if (config.enableMixDualMaster) core.Unsupported(site, "Matmul with enableMixDualMaster");
    if (config.intraBlockPartSum || config.isCO1Shared || config.enableRelu || config.enableStaticPadZeros)
        core.Unsupported(site, "Matmul with intraBlockPartSum, isCO1Shared, enableRelu or enableStaticPadZeros");
    if (traits.a.type == DType::Half && traits.b.type == DType::Int8)
        core.Unsupported(site, "Matmul of half by int8, with anti-quantisation");
    for (const MatrixType* input : {&traits.a, &traits.b}) {
        const bool vector =
            input == &traits.a && (input->format == CubeFormat::VECTOR || input->format == CubeFormat::SCALAR);
        if (input->format != CubeFormat::ND && input->format != CubeFormat::NZ && !vector)
            core.Unsupported(site, "a Matmul input whose format is neither ND nor NZ");
    }
    if (traits.c.format != CubeFormat::ND && traits.c.format != CubeFormat::NZ &&
        traits.c.format != CubeFormat::ND_ALIGN)
        core.Unsupported(site, "a Matmul result whose format is not ND, ND_ALIGN or NZ");

    if (job.LoadsInBulk()) ExpectForm(core, "mdl", "MDL template", site);
    if (config.doBasicBlock) ExpectForm(core, "basic-block", "BasicBlock template", site);
    if (config.doBasicBlock && job.AccumulatorType() == DType::Int32)
        Refuse(core, site, Text("the BasicBlock template takes no ", traits.a.type), "use CFG_NORM or CFG_MDL");
    RequireOnChip(core, site, "Matmul.c", "result", traits.c.type);
    const bool integers = job.AccumulatorType() == DType::Int32;
    const bool fits =
        integers ? traits.c.type != DType::Float && traits.c.type != DType::BFloat16 : traits.c.type != DType::Int32;
    if (traits.a.type != traits.b.type || !fits) {
        Refuse(core, site,
               Text("Matmul cannot multiply ", traits.a.type, " by ", traits.b.type, " into ", traits.c.type),
               "give A and B one type; integers give int32_t, half or int8_t, and the others any type but int32_t");
    }
}

void CheckBiasType(Core& core, const Job& job, Site site)
{
    RequireOnChip(core, site, "Matmul.bias", "bias", job.traits->bias.type);
}

int64_t NominalL1Bytes(const Job& job, Side side)
{
    if (job.IsInL1(side)) return 0;
    const TCubeTiling& tiling = job.tiling;
    const bool left = side == Side::A;
    const int64_t tile = Clamped(left ? tiling.baseM : tiling.baseN) * Clamped(tiling.baseK);
    return tile * BitsOf(job.TypeOf(side).type) / 8 * Clamped(left ? tiling.depthA1 : tiling.depthB1);
}

int64_t NominalL1Bytes(const Job& job, const Chip& chip)
{
    const bool holdsBias = job.tiling.isBias != 0 && HasFixpipe(chip);
    const int64_t bias = holdsBias ? Clamped(job.tiling.baseN) * BitsOf(job.traits->bias.type) / 8 : 0;
    return NominalL1Bytes(job, Side::A) + NominalL1Bytes(job, Side::B) + bias;
}

void CheckTiling(Core& core, const Job& job)
{
    const TCubeTiling& tiling = job.tiling;
    const int64_t bits = BitsOf(job.traits->a.type);
    const auto require = [&](const char* name, int64_t value, int64_t least, int64_t most, int64_t unit = 1) {
        RequireField(core, job, name, value, least, most, unit);
    };
    require("baseM", tiling.baseM, 1, kLargestField, job.traits->a.format == CubeFormat::VECTOR ? 1 : kFractalRows);
    require("baseN", tiling.baseN, 1, kLargestField, kFractalRows);
    require("baseK", tiling.baseK, 1, kLargestField, std::min(kFractalRows, C0(bits)));
    require("depthA1", tiling.depthA1, 1, kLargestField);
    require("depthB1", tiling.depthB1, 1, kLargestField);
    require("stepM", tiling.stepM, 1, kLargestField);
    require("stepN", tiling.stepN, 1, kLargestField);
    require("stepKa", tiling.stepKa, 1, kLargestField);
    require("stepKb", tiling.stepKb, 1, kLargestField);
    require("dbL0A", tiling.dbL0A, 1, 2);
    require("dbL0B", tiling.dbL0B, 1, 2);
    require("dbL0C", tiling.dbL0C, 1, 2);
    require("iterateOrder", tiling.iterateOrder, 0, 1);
    require("isBias", tiling.isBias, 0, 1);

    const int64_t m = tiling.baseM, n = tiling.baseN, k = tiling.baseK;
    RequireRoom(core, job, Space::L0A, "baseM * baseK * dbL0A elements", m * k * tiling.dbL0A * bits / 8);
    RequireRoom(core, job, Space::L0B, "baseN * baseK * dbL0B elements", n * k * tiling.dbL0B * bits / 8);
    RequireRoom(core, job, Space::L0C, "baseM * baseN * dbL0C elements", m * n * tiling.dbL0C * kSumBytes);
    RequireRoom(core, job, Space::L1, "depthA1 tiles of A and depthB1 of B", NominalL1Bytes(job, core.chip()));
    if (tiling.isBias != 0 && HasFixpipe(core.chip()))
        RequireRoom(core, job, Space::BiasTable, "baseN elements", n * kSumBytes);

    CheckDepth(core, job, "depthA1", tiling.depthA1, "stepM * stepKa", int64_t{tiling.stepM} * tiling.stepKa);
    CheckDepth(core, job, "depthB1", tiling.depthB1, "stepN * stepKb", int64_t{tiling.stepN} * tiling.stepKb);
    if (job.LoadsInBulk() && tiling.singleCoreK > 0) CheckBulkLoads(core, job);
}

void CheckInputs(Core& core, const Job& job, const char* api, Site site)
{
    for (const auto& [name, size] : {std::pair{"M", job.single.m}, {"N", job.single.n}, {"K", job.single.k}}) {
        if (size > 0) continue;
        Refuse(core, site, Text(api, " has a `singleCore", name, "` of ", size, ", which must be at least 1"),
               "it comes from the tiling, `SetTail` or `SetSingleShape`: let a core with no share of the work return");
    }
    for (const Side side : {Side::A, Side::B}) {
        if (side == Side::A && job.scalarA) continue;
        const char* setter = side == Side::A ? "SetTensorA" : "SetTensorB";
        if (!job.InputOf(side).data) Refuse(core, site, Text(api, " comes before ", setter), "set both matrices first");
        RequireNearItsMemory(core, job, side, site);
        CheckInput(core, job, side, site);
    }
    // K runs along the rows of fractals only where neither input is transposed on its way to L0.
    const Stored a = job.StorageOf(Side::A), b = job.StorageOf(Side::B);
    RequireField(core, job, "baseK", job.tiling.baseK, 1, kLargestField,
                 a.depthInRows || b.depthInRows ? kFractalRows : C0(a.bits));
    const DType result = job.traits->c.type;
    const bool quantises = result == DType::Int8 || (job.AccumulatorType() == DType::Int32 && result == DType::Half);
    if (quantises && !job.scale && !job.scales) {
        Refuse(core, site, Text(api, " has no scale to turn ", job.AccumulatorType(), " sums into ", result),
               "call `SetQuantScalar` or `SetQuantVector` first");
    }
    if (job.bias && (job.traits->bias.type == DType::Int32) != (job.AccumulatorType() == DType::Int32)) {
        Refuse(core, site,
               Text("a bias of ", job.traits->bias.type, " cannot be added to ", job.AccumulatorType(), " sums"),
               "give the bias its own MatmulType, as the fourth template argument");
    }
}

}  // namespace glasscore::matmul
