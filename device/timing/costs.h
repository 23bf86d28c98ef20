// The chip's cost figures. Its data file gives the meaning and the source of each; here all are in core cycles.
#pragma once

#include "machine/settings.h"

namespace glasscore::timing {

struct VectorRate {
    double perRepeat;
    double perBlockWritten;  // For instructions whose repeats vary in size
    double latency;
};

struct Costs {
    explicit Costs(const Settings& settings);

    VectorRate VectorRateOf(const char* api, DType type) const;
    // Of an op with no operands, by which a library says that it keeps the scalar unit busy.
    double ScalarWorkOf(const char* name) const;

    const KeyValues& values;
    double cyclesPerMicrosecond;

    double launch, launchPerCore, blockStart, coldStart;
    double opIssue, queueCall, flagCall, flagLatency, crossCoreLatency;
    uint32_t queueDepth;
    double localRead, localWrite, cachedAccess;
    bool scalarWaitsForVector;

    double leastVector, readWriteConflict;
    uint32_t bankGroups, bankSetBytes;

    double cubeIssue, cubeLatency, loadIssue, l0aRate, l0bRate, tableRate, localCopyRate;

    double leastCopy, perRow, linkRate;
    double hitLatency, missLatency, hitWriteLatency, missWriteLatency;
    double hitRate, cubeHitRate, missRate, writeRate, fixpipeRate;
    double l2Rate, memoryRate, memoryOpening, writeBackFactor, writeBackBuffer, sharedLineTurn, sharedLineWindow;
    double misalignedFactor, bypassRowBytes;
    uint64_t l2Bytes;
};

}  // namespace glasscore::timing
