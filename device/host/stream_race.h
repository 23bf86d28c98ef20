// The words of a `stream-race` finding.
#pragma once

#include "host/stream_order.h"
#include "machine/finding.h"

namespace glasscore {

// `verb` is what the later task does, and `memory` names the bytes that the two tasks share.
void DescribeRace(Finding& finding, const Task& later, const char* verb, const StreamConflict& conflict,
                  const std::string& memory);

}  // namespace glasscore
