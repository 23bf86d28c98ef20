#include "units/rearrange/apart.h"

namespace glasscore {

void CheckApart(Core& core, const Op& op, uint32_t written, uint32_t end)
{
    if (!core.settings().check) return;
    const Operand& first = op.operands[written];
    for (uint32_t other = written + 1; other < end; other++) {
        const Operand& second = op.operands[other];
        const ByteRange shared = SharedBytes(first.region, second.region);
        if (shared.Empty()) continue;
        if (Finding* finding = core.Report("bad-parameter", Severity::Error, op.site)) {
            finding
                ->Says(Text(op.name, ": ", first.name, " and ", second.name, " overlap, at UB bytes ", shared.begin,
                            " to ", shared.end),
                       "this instruction cannot work in place")
                .Help(Text("give ", first.name, " and ", second.name, " separate tensors"));
        }
    }
}

}  // namespace glasscore
