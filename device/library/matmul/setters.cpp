// The calls that tell a Matmul object what to compute.
#include "glasscore/abi/cube.h"
#include "library/matmul/forms.h"
#include "library/matmul/limits.h"
#include "library/matmul/object.h"
#include "library/matmul/staging.h"
#include "library/matmul/tscm.h"

namespace glasscore {
namespace matmul {
namespace {

constexpr const char* kSetters[] = {"SetTensorA", "SetTensorB", "SetBias", "SetQuantVector"};

void CheckPosition(Core& core, const MatrixType& type, const Endpoint& data, const char* api, Site site)
{
    const Space declared = SpaceOf(type.position, core.chip()), actual = SpaceOf(data, core.chip());
    if (declared == actual) return;
    Refuse(core, site, Text(api, " is given a tensor in ", actual, ", but its MatmulType has position ", type.position),
           "declare GM for a GlobalTensor, VECOUT for a tensor in UB, and TSCM for one in L1");
}

// Where the core that multiplies finds a tensor of the calling core.
Endpoint Reachable(Object& object, const void* owner, const Endpoint& data, const char* api, Site site)
{
    Core& core = object.core;
    if (data.inGm) return data;
    const bool inL1 = SpaceOf(data, core.chip()) == Space::L1;
    if (!object.Served()) {
        if (!inL1) core.pipes.Order(Pipe::V, Pipe::MTE3, site);
        return data;
    }
    object.RequireClient(api, site);
    if (inL1) return PlaceInL1(core, data.local, site).tensor;
    return Staging::Of(core).Put(core, owner, data.local, data.local.bytes, site);
}

void CheckTranspose(Core& core, const MatrixType& type, bool transposed, const char* api, Site site)
{
    if (transposed == type.mayTranspose) return;
    if (transposed) {
        if (Finding* finding = core.Report("bad-parameter", Severity::Error, site)) {
            finding->Says(Text(api, " asks for a transpose, but the MatmulType's ISTRANS is false"))
                .Help("give the MatmulType `true` as its fourth argument, and the host's tiling `isTrans` too");
        }
        return;
    }
    // Only 16-bit lanes make square fractals, which take the same room in L1 either way round.
    if (type.type == DType::Half || type.type == DType::BFloat16) return;
    if (Finding* finding = core.Report("bad-parameter", Severity::Warning, site)) {
        finding
            ->Says(Text(api, " asks for no transpose of ", type.type, ", but the MatmulType's ISTRANS is true"),
                   "this runs here, but the chip may give wrong results")
            .Help("except for half and bfloat16_t, ISTRANS, this argument and the tiling's `isTrans` must agree");
    }
}

void SetMatrix(Object& object, Side side, const Endpoint& data, bool transposed, const char* api, Site site)
{
    Core& core = object.core;
    const MatrixType& type = object.job.TypeOf(side);
    CheckPosition(core, type, data, api, site);
    if (transposed && side == Side::A &&
        (type.type == DType::Int4 || (type.type == DType::Int8 && !HasFixpipe(core.chip())))) {
        core.Fatal("not-on-chip", site)
            .Says(Text("Matmul on ", core.chip().name, " cannot transpose an A of ", type.type));
        core.Stop();
    }
    CheckTranspose(core, type, transposed, api, site);
    Input& input = side == Side::A ? object.job.a : object.job.b;
    input = {Reachable(object, &input, data, api, site), transposed, !data.inGm};
    if (side == Side::A) object.job.scalarA.reset();
    object.Restart();
}

void SetBias(Object& object, const Endpoint& data, Site site)
{
    Job& job = object.job;
    if (job.tiling.isBias == 0) {
        if (Finding* finding = object.core.Report("bad-parameter", Severity::Warning, site)) {
            finding->Says("SetBias has no effect, since the tiling's `isBias` is 0")
                .Help("call `EnableBias(true)` on the host's tiling object");
        }
        return;
    }
    CheckBiasType(object.core, job, site);
    job.bias = Reachable(object, &job.bias, data, "SetBias", site);
}

}  // namespace
}  // namespace matmul

namespace rt {

using namespace matmul;

void SetMatmulInput(MatmulHandle& handle, MatmulInput which, const Endpoint& data, bool transposed, Site site)
{
    Object& object = Object::Of(handle, site);
    if (!object.Served() && !object.core.Has(Pipe::M)) return;
    Job& job = object.job;
    const char* api = kSetters[static_cast<size_t>(which)];
    if (which == MatmulInput::Bias) {
        RequireEnabled(object.core, job.Config().enableSetBias, api, "enableSetBias", site);
        SetBias(object, data, site);
    } else if (which == MatmulInput::Scales) {
        RequireEnabled(object.core, job.Config().enableQuantVector, api, "enableQuantVector", site);
        job.scales = Reachable(object, &job.scales, data, api, site);
        job.walk++;  // They need room in L1
    } else {
        SetMatrix(object, which == MatmulInput::A ? Side::A : Side::B, data, transposed, api, site);
    }
}

void SetMatmulScalarA(MatmulHandle& handle, uint64_t bits, Site site)
{
    Object& object = Object::Of(handle, site);
    const DType type = handle.traits->a.type;
    if (!object.core.chip().splitCores || (type != DType::Half && type != DType::Float)) {
        object.core.Fatal("not-on-chip", site)
            .Says(Text("Matmul on ", object.core.chip().name, " takes no scalar A of ", type));
        object.core.Stop();
    }
    object.job.a = {};
    object.job.scalarA = bits;
    object.Restart();
}

void ClearMatmulBias(MatmulHandle& handle, Site site) { Object::Of(handle, site).job.bias.reset(); }

void SetMatmulScale(MatmulHandle& handle, uint64_t scale, Site site)
{
    Object& object = Object::Of(handle, site);
    RequireEnabled(object.core, object.job.Config().enableQuantVector, "SetQuantScalar", "enableQuantVector", site);
    object.job.scale = scale;
    object.job.scales.reset();
}

void SetMatmulOriginal(MatmulHandle& handle, int32_t m, int32_t n, int32_t ka, int32_t kb, int32_t kc, Site site)
{
    Object& object = Object::Of(handle, site);
    Job& job = object.job;
    RequireEnabled(object.core, job.Config().enableSetOrgShape, "SetOrgShape", "enableSetOrgShape", site);
    job.original = {m, n, ka};
    job.originalKb = kb;
    job.cPitch = kc;
    job.originalGiven = true;
    job.walk++;
}

void SetMatmulShape(MatmulHandle& handle, int32_t m, int32_t n, int32_t k, Site site)
{
    Object& object = Object::Of(handle, site);
    Shape& single = object.job.single;
    RequireEnabled(object.core, object.job.Config().enableSetTail, "SetTail", "enableSetTail", site);
    single = {m != -1 ? m : single.m, n != -1 ? n : single.n, k != -1 ? k : single.k};
    object.Restart();
}

void SetMatmulBatches(MatmulHandle& handle, int32_t a, int32_t b, Site site)
{
    Object& object = Object::Of(handle, site);
    object.batchA = static_cast<uint32_t>(std::max(a, 0));
    object.batchB = static_cast<uint32_t>(std::max(b, 0));
}

void SetMatmulWorkspace(MatmulHandle& handle, const Endpoint& workspace, Site site)
{
    Object& object = Object::Of(handle, site);
    if (workspace.inGm) {
        object.workspace = Retyped(workspace.global, handle.traits->c.type);
    } else {
        object.job.localWorkspace = workspace.local;
    }
}

void SetMatmulHf32(MatmulHandle& handle, bool on, bool tiesAway, Site site)
{
    const Object& object = Object::Of(handle, site);
    if (object.Served()) object.RequireClient("SetHF32", site);
    if (!object.Served() && !object.core.Has(Pipe::M)) return;
    if (on) ExpectForm(object.core, "hf32", "HF32", site);
    const Work work = [=](Engine& /*engine*/, const Reply& /*reply*/) {
        SetHf32(on, site);
        SetHf32TiesAway(tiesAway, site);
    };
    object.Run(work, 0, Turn::Holds, site);
}

void SetMatmulUserInfo(MatmulHandle& handle, uint64_t info, Site site) { Object::Of(handle, site).job.userInfo = info; }

void SetMatmulUserData(MatmulHandle& handle, uint64_t data, Site site)
{
    Object& object = Object::Of(handle, site);
    RequireEnabled(object.core, object.job.Config().enableSetDefineData, "SetSelfDefineData", "enableSetDefineData",
                   site);
    object.job.userData = data;
}

}  // namespace rt
}  // namespace glasscore
