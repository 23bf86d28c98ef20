#include "host/stream_race.h"

#include "machine/text.h"

namespace glasscore {

void DescribeRace(Finding& finding, const Task& later, const char* verb, const StreamConflict& conflict,
                  const std::string& memory)
{
    const Task& earlier = conflict.earlier;
    const char* doing = conflict.usage == Usage::Read ? "reading" : "writing";
    const bool byHost = later.stream == Task::kHost;
    finding.Says(Text(later.name, " ", verb, " ", memory, " while ", earlier.name, byHost ? "" : ", on another stream,",
                      " may still be ", doing, " there"),
                 byHost ? "this does not wait for any stream" : "streams do not wait for each other");
    finding.Also(earlier.site, "this only puts the work on its stream");
    finding.Help(byHost ? "add `aclrtSynchronizeStream(stream);` between the two"
                        : "use one stream for both, or add `aclrtRecordEvent(event, first); "
                          "aclrtStreamWaitEvent(second, event);` between them");
}

}  // namespace glasscore
