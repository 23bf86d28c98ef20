// What launches by a program and launches from Python share.
#pragma once

#include "host/kernels.h"
#include "machine/launch.h"

namespace glasscore {

LaunchRequest RequestFor(const Kernel& kernel, const Settings& settings, int64_t blocks, Site site);

// The "launch" object of record.h.
std::string LaunchJson(const LaunchRequest& request, const LaunchResult& result);

}  // namespace glasscore
