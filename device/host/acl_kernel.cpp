// Kernels that are loaded from a file. ascendc_fatbin_library makes that file a shared library, whatever its name.
#include <dlfcn.h>
#include <link.h>

#include <cstring>
#include <filesystem>
#include <list>

#include "acl/acl_rt_kernel.h"
#include "host/acl_call.h"
#include "host/kernels.h"

namespace glasscore {
namespace {

using Value = std::vector<uint8_t>;

struct Arguments {
    std::list<Value> values;
    bool finalized = false;
};

struct Function {
    const Kernel* kernel;
    std::list<Arguments> arguments;
};

struct Binary {
    std::list<Function> functions;
};

// A handle is an item's address. Never destroyed: static destructors may unload.
std::list<Binary>& Binaries()
{
    static auto* const binaries = new std::list<Binary>;
    return *binaries;
}

template <typename Item>
Item* Find(std::list<Item>& items, const void* handle)
{
    const auto found = std::find_if(items.begin(), items.end(), [&](const Item& item) { return &item == handle; });
    return found != items.end() ? &*found : nullptr;
}

Binary& BinaryOf(const AclCall& call, aclrtBinHandle handle)
{
    Binary* binary = Find(Binaries(), handle);
    call.Require(binary != nullptr, "the handle is not a loaded binary's");
    return *binary;
}

Function& FunctionOf(const AclCall& call, aclrtFuncHandle handle)
{
    for (Binary& binary : Binaries()) {
        if (Function* function = Find(binary.functions, handle)) return *function;
    }
    call.Refuse(ACL_ERROR_INVALID_PARAM, "the handle is not a function's of a loaded binary");
}

Arguments& ArgumentsOf(const AclCall& call, aclrtArgsHandle handle)
{
    for (Binary& binary : Binaries()) {
        for (Function& function : binary.functions) {
            if (Arguments* arguments = Find(function.arguments, handle)) return *arguments;
        }
    }
    call.Refuse(ACL_ERROR_INVALID_PARAM, "the handle is not one from aclrtKernelArgsInit");
}

bool IsIn(const Kernel& kernel, void* library)
{
    link_map* wanted = nullptr;
    void* found = nullptr;
    Dl_info info{};
    dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&wanted));
    dladdr1(reinterpret_cast<void*>(kernel.Any().invoke), &info, &found, RTLD_DL_LINKMAP);
    return found == wanted;
}

std::vector<void*> AddressesFor(const AclCall& call, const Kernel& kernel, Arguments& arguments)
{
    call.Require(arguments.finalized, "aclrtKernelArgsFinalize has not been called since the arguments changed");
    if (arguments.values.size() != kernel.parameters.size()) {
        call.Refuse(ACL_ERROR_INVALID_PARAM, Text(kernel.name, " takes ", kernel.parameters.size(),
                                                  " arguments, and is given ", arguments.values.size()));
    }
    std::vector<void*> addresses;
    for (Value& value : arguments.values) {
        const NamedParameter& parameter = kernel.parameters[addresses.size()];
        if (value.size() < parameter.bytes) {
            call.Refuse(ACL_ERROR_INVALID_PARAM,
                        Text(parameter.name, " has ", parameter.bytes, " bytes, and is given ", value.size()));
        }
        addresses.push_back(value.data());
    }
    return addresses;
}

}  // namespace
}  // namespace glasscore

using namespace glasscore;

aclError aclrtBinaryLoadFromFile(const char* binPath, aclrtBinaryLoadOptions* options, aclrtBinHandle* binHandle)
{
    return AclCall::Run([&](AclCall& call) {
        call.CurrentContext();
        call.Require(binPath != nullptr, "the path is null");
        if (options != nullptr) call.process.Unsupported(call.site, "the options of aclrtBinaryLoadFromFile");
        aclrtBinHandle& handle = call.Output(binHandle);
        std::error_code error;
        const std::filesystem::path path = std::filesystem::canonical(binPath, error);
        if (error) call.Refuse(ACL_ERROR_INVALID_FILE, Text("cannot read ", binPath, ": ", error.message()));
        // It stays loaded, since the runtime keeps its kernels.
        void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
        if (library == nullptr) {
            call.process.Unsupported(call.site, Text(binPath, ", which its ascendc_fatbin_library did not build"));
        }
        Binary& binary = Binaries().emplace_back();
        for (uint32_t id = 0; const Kernel* kernel = Kernels::Loaded().Find(id); id++) {
            if (IsIn(*kernel, library)) binary.functions.push_back({kernel, {}});
        }
        handle = &binary;
    });
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binHandle)
{
    return AclCall::Run([&](AclCall& call) {
        const Binary* unloaded = &BinaryOf(call, binHandle);
        Binaries().remove_if([&](const Binary& binary) { return &binary == unloaded; });
    });
}

aclError aclrtBinaryGetFunction(aclrtBinHandle binHandle, const char* kernelName, aclrtFuncHandle* funcHandle)
{
    return AclCall::Run([&](AclCall& call) {
        call.Require(kernelName != nullptr, "the name is null");
        for (Function& function : BinaryOf(call, binHandle).functions) {
            if (function.kernel->name != kernelName) continue;
            call.Output(funcHandle) = &function;
            return;
        }
        call.Refuse(ACL_ERROR_INVALID_PARAM, Text("the binary has no kernel named ", kernelName));
    });
}

aclError aclrtKernelArgsInit(aclrtFuncHandle funcHandle, aclrtArgsHandle* argsHandle)
{
    return AclCall::Run(
        [&](AclCall& call) { call.Output(argsHandle) = &FunctionOf(call, funcHandle).arguments.emplace_back(); });
}

aclError aclrtKernelArgsAppend(aclrtArgsHandle argsHandle, void* param, size_t paramSize, aclrtParamHandle* paramHandle)
{
    return AclCall::Run([&](AclCall& call) {
        Arguments& arguments = ArgumentsOf(call, argsHandle);
        call.Require(param != nullptr && paramSize != 0, "the argument is empty");
        aclrtParamHandle& handle = call.Output(paramHandle);
        const auto* bytes = static_cast<const uint8_t*>(param);
        handle = &arguments.values.emplace_back(bytes, bytes + paramSize);
        arguments.finalized = false;
    });
}

aclError aclrtKernelArgsParaUpdate(aclrtArgsHandle argsHandle, aclrtParamHandle paramHandle, void* param,
                                   size_t paramSize)
{
    return AclCall::Run([&](AclCall& call) {
        Arguments& arguments = ArgumentsOf(call, argsHandle);
        Value* value = Find(arguments.values, paramHandle);
        if (value == nullptr) call.Refuse(ACL_ERROR_INVALID_PARAM, "the handle is not one of these arguments");
        call.Require(param != nullptr && paramSize == value->size(), "the new value's size is not the old one's");
        std::memcpy(value->data(), param, paramSize);
        arguments.finalized = false;
    });
}

aclError aclrtKernelArgsFinalize(aclrtArgsHandle argsHandle)
{
    return AclCall::Run([&](AclCall& call) { ArgumentsOf(call, argsHandle).finalized = true; });
}

aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle funcHandle, uint32_t blockDim, aclrtStream stream,
                                     aclrtLaunchKernelCfg* cfg, aclrtArgsHandle argsHandle, void* /*reserve*/)
{
    return AclCall::Run([&](AclCall& call) {
        if (cfg != nullptr) call.process.Unsupported(call.site, "the configuration of aclrtLaunchKernelWithConfig");
        const Kernel& kernel = *FunctionOf(call, funcHandle).kernel;
        const std::vector<void*> addresses = AddressesFor(call, kernel, ArgumentsOf(call, argsHandle));
        rt::ConfigureLaunch(blockDim, stream, call.site);
        rt::EnterKernel(kernel.Any(), addresses.data());
    });
}
