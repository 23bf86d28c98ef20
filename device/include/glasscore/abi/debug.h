// A kernel's own output, and its own checks.
#pragma once

#include "glasscore/abi/tensor.h"
#include "glasscore/abi/transfer.h"

namespace glasscore {

// How an argument travels through `...`.
enum class ArgumentKind : uint8_t { End, Int, Unsigned, Long, UnsignedLong, Double, LongDouble, String, Pointer };

struct Format {
    Format(const char* formatText, Site at = Site::Here()) : text(formatText), site(at) {}

    const char* text;
    Site site;
};

struct CheckLocalMemoryIAParam {
    constexpr CheckLocalMemoryIAParam() = default;
    constexpr CheckLocalMemoryIAParam(Narrow<uint8_t> slot, uint32_t start, uint32_t end, bool scalarRead,
                                      bool scalarWrite, bool vectorRead, bool vectorWrite, bool mteRead, bool mteWrite,
                                      bool enable)
        : enableBit(slot),
          startAddr(start),
          endAddr(end),
          isScalarRead(scalarRead),
          isScalarWrite(scalarWrite),
          isVectorRead(vectorRead),
          isVectorWrite(vectorWrite),
          isMteRead(mteRead),
          isMteWrite(mteWrite),
          isEnable(enable)
    {
    }

    Narrow<uint8_t> enableBit;
    uint32_t startAddr = 0;
    uint32_t endAddr = 0;
    bool isScalarRead = false;
    bool isScalarWrite = false;
    bool isVectorRead = false;
    bool isVectorWrite = false;
    bool isMteRead = false;
    bool isMteWrite = false;
    bool isEnable = false;
    uint32_t reserved = 0;
};

namespace rt {

GLASSCORE_EXPORT bool OnCore();

// `kinds` describes the arguments, and ends with ArgumentKind::End. On the host this is C's printf.
GLASSCORE_EXPORT int Print(Format format, const ArgumentKind* kinds, ...);

// Stops the core with a `crash` finding. On the host it aborts, as C's assert does.
[[noreturn]] GLASSCORE_EXPORT void FailAssertion(const char* condition, Format format, const ArgumentKind* kinds, ...);
// For a check that the chip's build leaves out.
GLASSCORE_EXPORT void WarnOfAssertion(const char* macro, const char* condition, Site site);
[[noreturn]] GLASSCORE_EXPORT void Trap(Site site);

// With no `shape`, the values make one row.
GLASSCORE_EXPORT void DumpTensor(const char* api, const Endpoint& tensor, uint32_t label, uint32_t count,
                                 const ShapeInfo* shape, Site site);
GLASSCORE_EXPORT void DumpPointer(const volatile void* pointer, DType type, uint32_t label, uint32_t count, Site site);

GLASSCORE_EXPORT void WatchLocalMemory(const CheckLocalMemoryIAParam& params, Site site);

}  // namespace rt
}  // namespace glasscore
