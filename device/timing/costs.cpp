#include "timing/costs.h"

#include "machine/op.h"
#include "machine/text.h"

namespace glasscore::timing {

Costs::Costs(const Settings& settings)  // NOLINT(*-member-init): the body sets every figure
    : values(settings.values), cyclesPerMicrosecond(values.Number("chip.clock_mhz"))
{
    const auto plain = [&](const char* name) { return values.Number(std::string("cost.") + name); };
    const auto nanoseconds = [&](const char* name) { return plain(name) * cyclesPerMicrosecond / 1000; };
    const auto gigabytesPerSecond = [&](const char* name) { return plain(name) * 1000 / cyclesPerMicrosecond; };

    launch = nanoseconds("launch_ns");
    launchPerCore = nanoseconds("launch_per_core_ns");
    blockStart = plain("block_start_cycles");
    coldStart = nanoseconds("cold_start_ns");

    opIssue = plain("op_issue_cycles");
    queueCall = plain("queue_call_cycles");
    flagCall = plain("flag_call_cycles");
    flagLatency = plain("flag_latency_cycles");
    crossCoreLatency = plain("cross_core_cycles");
    queueDepth = static_cast<uint32_t>(plain("queue_depth"));
    localRead = plain("scalar_read_cycles");
    localWrite = plain("scalar_write_cycles");
    cachedAccess = plain("cached_access_cycles");
    scalarWaitsForVector = plain("scalar_waits_for_vector") != 0;

    leastVector = plain("least_vector_cycles");
    readWriteConflict = plain("read_write_conflict_cycles");
    bankGroups = static_cast<uint32_t>(plain("bank_groups"));
    bankSetBytes = static_cast<uint32_t>(plain("bank_set_bytes"));

    cubeIssue = plain("cube_issue_cycles");
    cubeLatency = plain("cube_latency_cycles");
    loadIssue = plain("load_issue_cycles");
    l0aRate = plain("l0a_bytes_per_cycle");
    l0bRate = plain("l0b_bytes_per_cycle");
    tableRate = plain("table_bytes_per_cycle");
    localCopyRate = plain("local_copy_bytes_per_cycle");

    leastCopy = plain("least_copy_cycles");
    perRow = plain("row_cycles");
    linkRate = plain("link_bytes_per_cycle");
    hitLatency = plain("l2_read_latency_cycles");
    missLatency = nanoseconds("memory_read_latency_ns");
    hitWriteLatency = plain("l2_write_latency_cycles");
    missWriteLatency = plain("cold_write_latency_cycles");
    hitRate = plain("l2_read_bytes_per_cycle");
    cubeHitRate = plain("l2_to_l1_bytes_per_cycle");
    missRate = plain("memory_read_bytes_per_cycle");
    writeRate = plain("write_bytes_per_cycle");
    fixpipeRate = plain("fixpipe_bytes_per_cycle");

    l2Rate = gigabytesPerSecond("l2_gbps");
    memoryRate = gigabytesPerSecond("memory_gbps");
    memoryOpening = plain("memory_opening_bytes");
    writeBackFactor = plain("write_back_factor");
    writeBackBuffer = plain("write_back_buffer_bytes");
    sharedLineTurn = plain("shared_line_turn_bytes");
    sharedLineWindow = nanoseconds("shared_line_window_ns");
    misalignedFactor = plain("misaligned_factor");
    bypassRowBytes = plain("bypass_row_bytes");
    l2Bytes = static_cast<uint64_t>(values.Number("chip.l2_bytes") * plain("l2_usable_share"));
}

VectorRate Costs::VectorRateOf(const char* api, DType type) const
{
    const std::string key = Text("cost.vector.", api, ".");
    const char* width = BitsOf(type) <= 16 ? "narrow" : "wide";
    return {values.Number(key + width, 1), values.Number(key + "per_block_written", kBlockBytes / localCopyRate),
            values.Number(key + "latency", values.Number("cost.vector_latency_cycles"))};
}

double Costs::ScalarWorkOf(const char* name) const { return values.Number(Text("cost.library.", name), 0); }

}  // namespace glasscore::timing
