// The calls that begin and end the life of a Matmul object.
#include "library/matmul/limits.h"
#include "library/matmul/object.h"
#include "library/matmul/staging.h"
#include "library/matmul/tscm.h"
#include "machine/launch.h"
#include "units/sync/cross_core_flags.h"
#include "units/transfer/transfer.h"

namespace glasscore::rt {

using namespace matmul;

constexpr int32_t kMostObjects = 4;

void RegisterMatmul(MatmulHandle& handle, const TCubeTiling* tiling, Site site)
{
    Object& object = Object::Of(handle, site);
    object.Init(tiling, site);
    if (!object.Served()) return;
    Core& core = object.core;
    object.job.registration = Client::Of(core).registered++;
    if (core.Has(Pipe::M)) Engine::Of(core).AddRegistered(handle.traits->callbacks);
}

bool OpenMatmuls(uint8_t* workspace, bool needsWorkspace, Site site)
{
    Core& core = Core::Current(site);
    const int32_t objects = std::exchange(Client::Of(core).registered, 0);
    if (objects == 0) return false;
    core.InRange(objects, 1, kMostObjects, "REGIST_MATMUL_OBJ", "the number of objects", site);
    if (core.launch().VectorsPerBlock() == 0) {
        Refuse(core, site, "this Matmul takes its calls from vector cores, but the kernel's type gives it none",
               "define ASCENDC_CUBE_ONLY before including lib/matmul_intf.h, or use KERNEL_TYPE_MIX_AIC_1_2");
    }
    if (core.Has(Pipe::M)) {
        Engine& engine = Engine::Of(core);
        core.pipes.Barrier(Pipe::All, site);
        engine.ReserveAllBut(0);
        Serve(core, site);
        engine.ForgetRegistered();
        return true;
    }
    sync::ReserveFlags(core, 2 * objects, "Matmul", site);
    Staging::Of(core).Open(core, workspace, needsWorkspace, site);
    Client::Of(core).open = true;
    core.State<CubeCoreLink>().forward = ForwardCopy;
    return false;
}

void CloseMatmuls(Site site)
{
    Core& core = Core::Current(site);
    Client& client = Client::Of(core);
    core.State<CubeCoreLink>().forward = nullptr;
    if (std::exchange(client.open, false)) client.Post(nullptr, 0, Turn::Quits, site);
}

void InitMatmul(MatmulHandle& handle, const TCubeTiling* tiling, Site site)
{
    Object::Of(handle, site).Init(tiling, site);
}

void EndMatmul(MatmulHandle& handle, Site site)
{
    Object& object = Object::Of(handle, site);
    object.Restart();
    if (object.Served() && Client::Of(object.core).holds) object.Run([](Engine&, const Reply&) {}, 0, Turn::Ends, site);
}

}  // namespace glasscore::rt
