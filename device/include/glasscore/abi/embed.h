// The C interface through which Python launches kernels in its own process. Results are JSON in UTF-8, described in
// docs/architecture.md, and last until the same thread's next call.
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
};

// Parses lines of `key=value`. Null if they are incomplete, and then glasscore_last_error says why.
GLASSCORE_EXPORT GlasscoreSettings* glasscore_settings_new(const char* text);
GLASSCORE_EXPORT void glasscore_settings_free(GlasscoreSettings* settings);
GLASSCORE_EXPORT const char* glasscore_last_error();

// The kernels that loading the unit registered.
GLASSCORE_EXPORT const char* glasscore_kernels(const char* unit);

// Runs a kernel from that list, with one argument for each of its parameters. Null on failure.
GLASSCORE_EXPORT const char* glasscore_launch(const GlasscoreSettings* settings, uint32_t kernel, int64_t blocks,
                                              const GlasscoreArgument* arguments);
}
