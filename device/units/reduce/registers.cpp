#include "units/reduce/registers.h"

#include "machine/skipped_data.h"

namespace glasscore {
namespace {

IndexedBits Read(Core& core, const ResultRegister& result, const char* setter, DType type, Site site)
{
    if (!core.Has(Pipe::V)) return {};
    RequireRealRegisters(core, site);
    if (result.type == DType::Other) {
        if (Finding* finding = core.Report("uninitialized", Severity::Error, site)) {
            finding->Says("this reads the result of a reduction, but none has left one on this core")
                .Help(Text("call ", setter, " first"));
        }
    } else if (result.unwritten) {
        if (Finding* finding = core.Report("uninitialized", Severity::Error, site, result.site)) {
            finding->Says(Text("a value that nothing wrote reaches a scalar, through ", result.api))
                .Also(result.site, "reduces elements that nothing wrote")
                .Help("write every element of src first, or reduce fewer of them");
        }
    } else if (type != DType::Other && type != result.type) {
        if (Finding* finding = core.Report("bad-parameter", Severity::Error, site, result.site)) {
            finding->Says(Text("this reads a ", type, ", but ", result.api, " left a ", result.type))
                .Also(result.site, "the reduction")
                .Help(Text("read it as ", result.type, ": the bits are not converted"));
        }
    }
    return result.bits;
}

}  // namespace

IndexedBits ExtremeOf(const Tree& tree, const float* results, const uint8_t* packed, uint32_t repeatLanes)
{
    const uint32_t repeat = tree.Winner(results);
    return {tree.BitsOfResult(results[repeat]), repeat * repeatLanes + tree.LaneOf(results[repeat], repeat, packed)};
}

namespace rt {

uint32_t AccumulatedSum(DType type, Site site)
{
    Core& core = Core::Current(site);
    return Read(core, core.State<ReduceRegisters>().sum, "`ReduceSum` with an element count", type, site).value;
}

IndexedBits LastExtreme(DType type, Site site)
{
    Core& core = Core::Current(site);
    return Read(core, core.State<ReduceRegisters>().extreme, "`WholeReduceMax`, `ReduceMax` or their like", type, site);
}

}  // namespace rt
}  // namespace glasscore
