// The C interface through which Python launches kernels in its own process. Results are JSON in UTF-8, and last until
// the same thread's next call. Any thread may call; launches run one at a time.
#pragma once

#include <stdint.h>

#include "glasscore/abi/types.h"

extern "C" {

struct GlasscoreSettings;

struct GlasscoreArgument {
    void* data;        // For a pointer parameter the array itself, or null; otherwise the value's bytes
    uint64_t bytes;    // The length of `data`
    uint8_t readOnly;  // A write to the array is an error, and is dropped
    uint8_t output;    // The array starts unwritten, and all of it must be written
    uint8_t scratch;   // The array starts unwritten, and nobody reads it afterwards
    // For a list of tensors: the last words of `data` receive the device addresses of these arrays.
    uint32_t memberCount;
    const GlasscoreArgument* members;
};

// Parses lines of `key=value`. Null if they are incomplete, and then glasscore_last_error says why.
GLASSCORE_EXPORT GlasscoreSettings* glasscore_settings_new(const char* text);
GLASSCORE_EXPORT void glasscore_settings_free(GlasscoreSettings* settings);
GLASSCORE_EXPORT const char* glasscore_last_error();

// The kernels that loading the unit registered, as a list. `kind` is "pointer", "scalar" or "struct"; `type` is the
// scalar's or the pointee's, as NameOf(DType) spells it; `bytes` is the size of the parameter itself.
//   [{"id": 0, "name": "add_custom", "key": "...", "file": "add.cpp", "line": 12, "auto_sync": true,
//     "parameters": [{"name": "x", "kind": "pointer", "type": "uint8", "bytes": 8}]}]
GLASSCORE_EXPORT const char* glasscore_kernels(const char* unit);

// Runs the kernel with that id, with one argument for each of its parameters. A fault in the kernel is a finding.
// Null if the launch could not be tried, and then glasscore_last_error says why. "launch" is as in host/record.h.
//   {"launch": {"kernel": "add_custom", "block_dim": 8, "auto_sync": true}, "findings": [Finding::Json(), ...],
//    "output": "what the kernel printed, for the caller to show"}
GLASSCORE_EXPORT const char* glasscore_launch(const GlasscoreSettings* settings, uint32_t kernel, int64_t blocks,
                                              const GlasscoreArgument* arguments);
}
