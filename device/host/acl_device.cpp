// ACL: start and end, the device, contexts, and the last error.
#include <fstream>
#include <utility>

#include "host/acl_call.h"

using namespace glasscore;

namespace {

// Programs name whichever card of their author's server was free, so any of these stands for our one device.
constexpr int64_t kDeviceIds = 16;

enum class Stage : uint8_t { New, Initialized, Finalized };
Stage stage = Stage::New;

void RequireDeviceId(const AclCall& call, int64_t id)
{
    const int64_t count = call.process.settings.chip.hostSharesMemory ? 1 : kDeviceIds;
    if (id < 0 || id >= count)
        call.Refuse(ACL_ERROR_RT_INVALID_DEVICEID, Text("there is no device ", id), "use device 0");
}

Device& ChooseDevice(const AclCall& call, int32_t id)
{
    RequireDeviceId(call, id);
    Device& device = call.process.device;
    if (device.InUse() && id != device.id) {
        call.process.Unsupported(call.site, Text("a second device (", id, ", while ", device.id, " is in use)"));
    }
    device.id = id;
    return device;
}

void ResetDevice(const AclCall& call, int32_t id, bool force)
{
    RequireDeviceId(call, id);
    if (id == call.process.device.id) call.process.device.Close(force);
}

void RequireContext(const AclCall& call, aclrtContext context)
{
    call.Require(context != nullptr, "the context is null");
    if (call.process.device.contexts.Find(context) == nullptr) {
        call.Refuse(ACL_ERROR_RT_CONTEXT_NULL, "the context was never created, or has been destroyed");
    }
}

void SynchronizeDevice(const AclCall& call)
{
    call.CurrentContext();
    call.process.order.HostWaits(call.process.order.EveryStream());
}

int64_t Attribute(const AclCall& call, uint32_t id, aclrtDevAttr attribute)
{
    RequireDeviceId(call, id);
    const Settings& settings = call.process.settings;
    const Chip& chip = settings.chip;
    switch (attribute) {
        case ACL_DEV_ATTR_AICORE_CORE_NUM:
        case ACL_DEV_ATTR_CUBE_CORE_NUM: return chip.cubeCores;
        case ACL_DEV_ATTR_VECTOR_CORE_NUM: return chip.vectorCores;
        case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE: return chip.capacity[static_cast<size_t>(Space::UB)];
        case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE: return static_cast<int64_t>(chip.memoryBytes);
        case ACL_DEV_ATTR_L2_CACHE_SIZE: return static_cast<int64_t>(settings.values.Number("chip.l2_bytes"));
        case ACL_DEV_ATTR_IS_VIRTUAL: return 0;
        case ACL_DEV_ATTR_NPU_ARCH: return chip.arch;
        default: call.process.Unsupported(call.site, Text("device attribute ", static_cast<int>(attribute)));
    }
}

}  // namespace

aclError aclInit(const char* configPath)
{
    return AclCall::Run([&](AclCall& call) {
        if (stage == Stage::Initialized) call.Refuse(ACL_ERROR_REPEAT_INITIALIZE, "it has been called already");
        if (configPath != nullptr && *configPath != '\0' && !std::ifstream(configPath)) {
            call.Refuse(ACL_ERROR_INVALID_FILE, Text("cannot open ", configPath), "pass nullptr for no configuration");
        }
        stage = Stage::Initialized;
    });
}

aclError aclFinalize()
{
    return AclCall::Run([&](AclCall& call) {
        if (stage == Stage::Finalized) call.Refuse(ACL_ERROR_REPEAT_FINALIZE, "it has been called already");
        stage = Stage::Finalized;
    });
}

aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion, int32_t* patchVersion)
{
    return AclCall::Run([&](AclCall& call) {
        call.Output(majorVersion) = ACL_MAJOR_VERSION;
        call.Output(minorVersion) = ACL_MINOR_VERSION;
        call.Output(patchVersion) = ACL_PATCH_VERSION;
    });
}

const char* aclGetRecentErrMsg()
{
    AclCall::Failure& failure = AclCall::LastFailure();
    return std::exchange(failure.read, true) ? nullptr : failure.message.data();
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel /*level*/) { return AclCall::LastFailure().code; }
aclError aclrtGetLastError(aclrtLastErrLevel /*level*/)
{
    return std::exchange(AclCall::LastFailure().code, ACL_SUCCESS);
}

const char* aclrtGetSocName() { return Process::Turn().process.settings.chip.name.c_str(); }

aclError aclrtSetDevice(int32_t deviceId)
{
    return AclCall::Run([&](AclCall& call) { ChooseDevice(call, deviceId).Open(); });
}

aclError aclrtResetDevice(int32_t deviceId)
{
    return AclCall::Run([&](AclCall& call) { ResetDevice(call, deviceId, false); });
}

aclError aclrtResetDeviceForce(int32_t deviceId)
{
    return AclCall::Run([&](AclCall& call) { ResetDevice(call, deviceId, true); });
}

aclError aclrtGetDevice(int32_t* deviceId)
{
    return AclCall::Run([&](AclCall& call) {
        // Libraries call this to ask whether a device is set, so "no" is not worth a note.
        if (call.process.device.Current() == nullptr) call.Fail(ACL_ERROR_RT_CONTEXT_NULL, kNoContext);
        call.Output(deviceId) = call.process.device.id;
    });
}

aclError aclrtGetDeviceCount(uint32_t* count)
{
    return AclCall::Run([&](AclCall& call) { call.Output(count) = 1; });
}

aclError aclrtGetRunMode(aclrtRunMode* runMode)
{
    return AclCall::Run([&](AclCall& call) {
        call.Output(runMode) = call.process.settings.chip.hostSharesMemory ? ACL_DEVICE : ACL_HOST;
    });
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value)
{
    return AclCall::Run([&](AclCall& call) { call.Output(value) = Attribute(call, deviceId, attr); });
}

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value)
{
    return AclCall::Run([&](AclCall& call) {
        constexpr std::array kAttributes{ACL_DEV_ATTR_AICORE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM,
                                         ACL_DEV_ATTR_L2_CACHE_SIZE};
        call.Require(static_cast<size_t>(deviceInfo) < kAttributes.size(), "there is no such aclDeviceInfo");
        call.Output(value) = Attribute(call, deviceId, kAttributes[deviceInfo]);
    });
}

aclError aclrtQueryDeviceStatus(int32_t deviceId, aclrtDeviceStatus* deviceStatus)
{
    return AclCall::Run([&](AclCall& call) {
        RequireDeviceId(call, deviceId);
        call.Output(deviceStatus) = ACL_RT_DEVICE_STATUS_NORMAL;
    });
}

aclError aclrtSynchronizeDevice() { return AclCall::Run(SynchronizeDevice); }
aclError aclrtSynchronizeDeviceWithTimeout(int32_t /*timeout*/) { return AclCall::Run(SynchronizeDevice); }

// Limits on the chip's time say nothing about the host's; --timeout does that.
aclError aclrtSetOpWaitTimeout(uint32_t /*timeout*/) { return ACL_SUCCESS; }
aclError aclrtSetOpExecuteTimeOut(uint32_t /*timeout*/) { return ACL_SUCCESS; }

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId)
{
    return AclCall::Run([&](AclCall& call) {
        aclrtContext& result = call.Output(context);
        result = ChooseDevice(call, deviceId).CreateContext();
    });
}

aclError aclrtDestroyContext(aclrtContext context)
{
    return AclCall::Run([&](AclCall& call) {
        Device& device = call.process.device;
        RequireContext(call, context);
        if (device.IsDefault(context))
            call.Refuse(ACL_ERROR_RT_PARAM_INVALID, "only aclrtResetDevice ends the default context");
        device.DestroyContext(context);
    });
}

aclError aclrtSetCurrentContext(aclrtContext context)
{
    return AclCall::Run([&](AclCall& call) {
        RequireContext(call, context);
        Device::MakeCurrent(context);
    });
}

aclError aclrtGetCurrentContext(aclrtContext* context)
{
    return AclCall::Run([&](AclCall& call) {
        call.Output(context) = call.process.device.CurrentHandle();
        if (*context == nullptr) call.Fail(ACL_ERROR_RT_CONTEXT_NULL, kNoContext);
    });
}

aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream)
{
    return AclCall::Run([&](AclCall& call) { call.Output(stream) = call.CurrentContext().defaultStream; });
}
