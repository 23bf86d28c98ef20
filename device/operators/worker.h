// The loop of a process that runs a project's host code for Python. glasscore/operators/ascendc/worker.py starts it.
#pragma once

#include <functional>

#include "operators/channel.h"

namespace glasscore::operators {

// `answer` reads the rest of a request, and returns JSON. A crash in it is reported. Returns the exit status.
int ServeRequests(const std::function<std::string(const std::string& request, Channel& python)>& answer);

}  // namespace glasscore::operators
