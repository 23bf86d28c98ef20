#include "glasscore/abi/embed.h"

#include <array>
#include <cstring>
#include <stdexcept>

#include "host/borrowed_arguments.h"
#include "host/launches.h"
#include "machine/json_list.h"
#include "machine/text.h"

using namespace glasscore;

struct GlasscoreSettings : Settings {
    using Settings::Settings;
};

namespace {

thread_local std::string lastError;
thread_local std::string lastResult;

// Borrowed arrays of different launches may overlap, and one launch uses every host core anyway.
std::mutex oneLaunch;

template <typename Action>
auto OrNull(Action action) -> decltype(action())
{
    try {
        return action();
    } catch (const std::exception& error) {
        lastError = error.what();
        return nullptr;
    }
}

const char* Keep(std::string result) { return (lastResult = std::move(result)).c_str(); }

std::string ParameterJson(const NamedParameter& parameter)
{
    const char* kind = std::array{"pointer", "scalar", "struct"}[static_cast<size_t>(parameter.kind)];
    return Text(R"({"name": )", JsonString(parameter.name), R"(, "kind": ")", kind, R"(", "type": ")", parameter.type,
                R"(", "bytes": )", parameter.bytes, "}");
}

std::string KernelJson(const Kernel* kernel)
{
    const KernelInfo& info = kernel->Any();
    return Text(R"({"id": )", kernel->id, R"(, "name": )", JsonString(kernel->name), R"(, "key": )",
                JsonString(kernel->key), R"(, "file": )", JsonString(info.site.file), R"(, "line": )", info.site.line,
                R"(, "auto_sync": )", info.autoSync ? "true" : "false", R"(, "parameters": )",
                JsonList(kernel->parameters, ParameterJson), "}");
}

std::string LaunchOnArrays(const Settings& settings, const Kernel& kernel, int64_t blocks,
                           const GlasscoreArgument* given)
{
    LaunchRequest request = RequestFor(kernel, settings, blocks, kernel.Any().site);
    if (request.kernel == nullptr) throw std::invalid_argument(kernel.name + " has no device code for this chip");

    const std::lock_guard lock(oneLaunch);
    const BorrowedArguments arguments(kernel, given);
    request.arguments = arguments.Values();
    request.borrowed = arguments.Allocations();
    LaunchResult result = RunLaunch(request);
    arguments.Return();
    if (result.complete && settings.check) arguments.CheckResults(result.findings);
    return Text(R"({"launch": )", LaunchJson(request, result), R"(, "output": )", JsonString(result.printed),
                R"(, "findings": )",
                JsonList(result.findings.All(), [](const Finding& finding) { return finding.Json(); }), "}");
}

}  // namespace

GlasscoreSettings* glasscore_settings_new(const char* text)
{
    return OrNull([&] { return new GlasscoreSettings(text); });
}

void glasscore_settings_free(GlasscoreSettings* settings) { delete settings; }
const char* glasscore_last_error() { return lastError.c_str(); }

const char* glasscore_kernels(const char* unit)
{
    return OrNull([&] { return Keep(JsonList(Kernels::Loaded().OfUnit(unit), KernelJson)); });
}

const char* glasscore_launch(const GlasscoreSettings* settings, uint32_t kernel, int64_t blocks,
                             const GlasscoreArgument* arguments)
{
    return OrNull([&] {
        const Kernel* found = Kernels::Loaded().Find(kernel);
        if (found == nullptr) throw std::invalid_argument(Text("no kernel has the id ", kernel));
        return Keep(LaunchOnArrays(*settings, *found, blocks, arguments));
    });
}
