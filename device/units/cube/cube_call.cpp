#include "units/cube/cube_call.h"

#include <algorithm>

#include "machine/launch.h"
#include "machine/operands.h"
#include "units/vector/number_modes.h"

namespace glasscore {
namespace {

const char* PositionsOf(Space space)
{
    switch (space) {
        case Space::L1: return "A1, B1 or C1";
        case Space::L0A: return "A2";
        case Space::L0B: return "B2";
        case Space::L0C: return "CO1";
        case Space::BiasTable: return "C2";
        case Space::FixpipeBuffer: return "C2PIPE2GM";
        default: return "VECIN, VECCALC or VECOUT";
    }
}

}  // namespace

Local rt::CubeTensorAt(Position position, const volatile void* pointer, DType type, Site site)
{
    const auto number = reinterpret_cast<uint64_t>(pointer);
    if (number < LocalMemory::kSpan) pointer = LocalPointer(position, static_cast<uint32_t>(number));
    return LocalAt(pointer, type, site);
}

void CubeCall::SkipOnVectorCore()
{
    runs_ = false;
    if (core.launch().CubesPerBlock() != 0) return;
    if (Finding* finding = core.Report("bad-parameter", Severity::Error, op.site)) {
        finding
            ->Says(Text(op.name, " needs a cube core, but the kernel's type gives it only vector cores"),
                   "this call does nothing")
            .Help("set the kernel type to KERNEL_TYPE_AIC_ONLY, KERNEL_TYPE_MIX_AIC_1_1 or KERNEL_TYPE_MIX_AIC_1_2");
    }
}

Space CubeCall::Place(const char* parameter, const Endpoint& tensor, std::initializer_list<Space> spaces)
{
    const Space space = SpaceOf(tensor, core.chip());
    const bool isReal = tensor.inGm || space != Space::GM;
    if (!runs_ || (isReal && std::find(spaces.begin(), spaces.end(), space) != spaces.end())) return space;
    if (!tensor.inGm && !core.buffers.Knows(tensor.local.buffer)) {
        StopForNoStorage(core, op, op.Add(parameter, Access::Read, tensor.local, Region::Run(0, 0)));
    }
    std::string allowed;
    for (const Space each : spaces) {
        allowed += Text(allowed.empty() ? "" : " or ", each);
        if (each != Space::GM) allowed += Text(" (", PositionsOf(each), ")");
    }
    Refuse(Text(op.name, " needs `", parameter, "` in ", allowed, ", but it is ",
                tensor.inGm ? "in GM" : Text("at position ", tensor.local.position)),
           "check the TPosition of the tensor's queue or buffer, and the order of the arguments");
    return space;
}

bool CubeCall::Supports(const char* key, const char* word, const char* first, const char* second) const
{
    return NumberModes::Of(core).Supports(core, key, word, first, second);
}

void CubeCall::RequireMultiple(const char* parameter, uint64_t value, uint64_t unit, const char* help)
{
    if (!runs_ || value % unit == 0) return;
    Refuse(Text(op.name, "'s ", parameter, " is ", value, ", but must be a multiple of ", unit), help);
}

void CubeCall::Warn(const std::string& message, const std::string& help) const
{
    if (Finding* finding = core.Report("bad-parameter", Severity::Warning, op.site)) finding->Says(message).Help(help);
}

}  // namespace glasscore
