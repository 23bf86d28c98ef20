#include "library/matmul/object.h"

#include "library/matmul/limits.h"
#include "library/matmul/staging.h"
#include "machine/launch.h"

namespace glasscore::matmul {
namespace {

struct Objects : CoreState {
    std::deque<Object> all;
};

}  // namespace

Object& Object::Of(MatmulHandle& handle, Site site)
{
    Core& core = Core::Current(site);
    std::deque<Object>& all = core.State<Objects>().all;
    if (handle.id == 0 || handle.id > all.size()) {
        handle.id = static_cast<uint32_t>(all.size() + 1);
        all.emplace_back(core, *handle.traits, handle.id);
    }
    return all[handle.id - 1];
}

Object::Object(Core& owner, const MatmulTraits& traits, uint32_t id) : core(owner)
{
    job.traits = &traits;
    job.object = ObjectId(owner.Index(), id);
}

void Object::Init(const TCubeTiling* tiling, Site site)
{
    const MatmulApiStaticTiling& constants = job.traits->constants;
    if (tiling == nullptr && (constants.baseM <= 0 || constants.singleCoreM <= 0)) return;
    job.tiling = tiling != nullptr ? *tiling : TCubeTiling();
#define GLASSCORE_FIELD(name) job.tiling.name = constants.name >= 0 ? constants.name : job.tiling.name;
    GLASSCORE_CUBE_TILING_FIELDS(GLASSCORE_FIELD)
#undef GLASSCORE_FIELD
    job.single = {job.tiling.singleCoreM, job.tiling.singleCoreN, job.tiling.singleCoreK};
    if (tiling == nullptr) job.tiling.isBias = constants.cfg.enableSetBias ? 1 : 0;
    job.original = tiling != nullptr ? Shape{tiling->M, tiling->N, tiling->Ka} : job.single;
    job.originalKb = tiling != nullptr ? tiling->Kb : job.single.k;
    job.cPitch = 0;
    job.originalGiven = false;
    job.tilingSite = site;
    initialised_ = true;
    tilingChecked_ = false;
    Restart();
    if (!Served() && core.Has(Pipe::M)) Engine::Of(core).Reserve(job, site);
}

void Object::Restart()
{
    job.walk++;
    next = 0;
    iteratesAhead = false;
}

void Object::RequireCubeCore(const char* api, Site site) const
{
    if (core.launch().CubesPerBlock() != 0 || !core.chip().splitCores) return;
    Refuse(core, site, Text(api, " needs a cube core, but the kernel's type gives it only vector cores"),
           "set the kernel type to KERNEL_TYPE_MIX_AIC_1_2, or to KERNEL_TYPE_AIC_ONLY with ASCENDC_CUBE_ONLY defined");
}

Client& Object::RequireClient(const char* api, Site site) const
{
    RequireCubeCore(api, site);
    Client& client = Client::Of(core);
    if (client.open && job.registration >= 0) return client;
    Refuse(core, site, Text(api, " is called on a Matmul that is not registered"),
           "call REGIST_MATMUL_OBJ first, in a scope that lasts, on every core; to call a Matmul on the cube core "
           "itself, define ASCENDC_CUBE_ONLY before including lib/matmul_intf.h");
}

bool Object::Ready(const char* api, Site site)
{
    RequireCubeCore(api, site);
    if (Served()) RequireClient(api, site);
    if (!Served() && !core.Has(Pipe::M)) return false;
    if (!initialised_) {
        Refuse(core, site, Text(api, " is called on a Matmul that has no tiling"),
               "pass the tiling to REGIST_MATMUL_OBJ, or call `Init`");
    }
    // Only now, since a kernel may register an object that it never uses.
    if (!std::exchange(tilingChecked_, true)) {
        CheckTypes(core, job);
        CheckTiling(core, job);
    }
    CheckInputs(core, job, api, site);
    return true;
}

uint64_t Object::Run(Work work, uint64_t replies, Turn turn, Site site) const
{
    if (Served()) return Client::Of(core).Post(std::move(work), replies, turn, site);
    work(Engine::Of(core), [](Pipe /*finished*/) {});
    return 0;
}

void Object::Await(uint64_t reply, Site site) const
{
    if (Served()) Client::Of(core).Await(reply, site);
}

Output::Output(Object& object, const MatmulOutput& wanted, int64_t bytes, const char* api, Site site)
    : wanted_(wanted), start_(wanted.destination)
{
    Core& core = object.core;
    if (core.InRange(wanted.atomic, 0, 3, api, "enAtomic", site)) atomic_ = static_cast<Atomic>(wanted.atomic);
    if (start_.inGm) return;
    if (atomic_ != Atomic::None) core.Unsupported(site, Text(api, " with enAtomic into a LocalTensor"));
    if (!object.Served()) {
        if (!core.Has(Pipe::V)) return;
        // The kernel's earlier use of the tensor.
        for (const Pipe pipe : {Pipe::V, Pipe::MTE3})
            core.pipes.Order(pipe, HasFixpipe(core.chip()) ? Pipe::FIX : Pipe::V, site);
    } else if (SpaceOf(start_, core.chip()) == Space::L1) {
        core.Unsupported(site, Text(api, " into TSCM from a vector core"));
    } else {
        start_ = Staging::Of(core).Take(core, &object, bytes, wanted.destination.local.type, site);
        staged_ = true;
        core.pipes.Order(Pipe::MTE2, Pipe::MTE3, site);  // An earlier result may still be on its way from there
    }
}

void Output::Deliver(Object& object, ByteRange bytes, Site site) const
{
    Core& core = object.core;
    if (staged_) {
        const auto first = static_cast<int64_t>(bytes.begin / kBlockBytes * kBlockBytes);
        return FetchResults(core, Advanced(wanted_.destination.local, first), Advanced(start_.global, first),
                            {1, bytes.end - first, 0, 0, 0}, wanted_.sync, site);
    }
    if (object.Served() || !core.Has(Pipe::V)) return;
    // The same core goes on to use the result.
    const Pipe writer = HasFixpipe(core.chip()) ? Pipe::FIX : start_.inGm ? Pipe::MTE3 : Pipe::V;
    for (const Pipe pipe : {Pipe::V, Pipe::MTE2, Pipe::MTE3}) {
        if (pipe != Pipe::MTE2 || start_.inGm) core.pipes.Order(writer, pipe, site);
    }
}

void FetchResults(Core& core, Local dst, const Global& src, const DataCopyExtParams& rows, bool sync, Site site)
{
    if (sync) core.pipes.Order(Pipe::V, Pipe::MTE2, site);
    rt::CopyBytes("DataCopy", dst, src, rows, {}, site);
    if (sync) core.pipes.Order(Pipe::MTE2, Pipe::S, site);
}

}  // namespace glasscore::matmul
