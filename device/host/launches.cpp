#include "host/launches.h"

#include "machine/text.h"

namespace glasscore {

LaunchRequest RequestFor(const Kernel& kernel, const Settings& settings, int64_t blocks, Site site)
{
    const KernelInfo* vector = kernel.For(Pass::Vector);
    const KernelInfo* cube = kernel.For(Pass::Cube);
    LaunchRequest request;
    request.settings = &settings;
    request.kernel = vector != nullptr ? vector : cube;
    request.cubeKernel = cube;
    request.blocks = blocks;
    request.site = site;
    return request;
}

std::string LaunchJson(const LaunchRequest& request, const LaunchResult& result)
{
    std::string json = Text(R"({"kernel": )", JsonString(request.kernel->name), R"(, "block_dim": )", request.blocks,
                            R"(, "soc": )", JsonString(request.settings->chip.name), R"(, "auto_sync": )",
                            request.kernel->autoSync ? "true" : "false");
    if (result.microseconds > 0) json += Text(R"(, "estimated_us": )", result.microseconds);
    return json + result.timing + "}";
}

}  // namespace glasscore
