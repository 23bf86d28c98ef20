// Printing tensors and time stamps, watching UB, and the profiler's markers.
#pragma once

#include "glasscore/api/print.h"
#include "glasscore/api/tensor.h"

namespace AscendC {

using glasscore::CheckLocalMemoryIAParam;

template <template <typename> class Tensor, typename T>
void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DumpTensor", PrimT<T>);
    if (glasscore::kDumps) glasscore::rt::DumpTensor("DumpTensor", tensor.Ref(), desc, dumpSize, nullptr, site);
}

template <template <typename> class Tensor, typename T>
void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize, const ShapeInfo& shapeInfo, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DumpTensor", PrimT<T>);
    if (glasscore::kDumps) glasscore::rt::DumpTensor("DumpTensor", tensor.Ref(), desc, dumpSize, &shapeInfo, site);
}

template <template <typename> class Tensor, typename T>
void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t index, uint32_t countOff, uint32_t dumpSize, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("DumpAccChkPoint", PrimT<T>);
    if (!glasscore::kDumps) return;
    glasscore::rt::DumpTensor("DumpAccChkPoint", tensor[countOff].Ref(), index, dumpSize, nullptr, site);
}

// Off by default, as on the chip.
template <typename T = void>
void PrintTimeStamp(uint32_t /*descId*/)
{
    GLASSCORE_ON_CHIP("PrintTimeStamp", T);
#ifdef ASCENDC_TIME_STAMP_ON
    GLASSCORE_UNSUPPORTED("PrintTimeStamp with ASCENDC_TIME_STAMP_ON, which needs a core's clock", T);
#endif
}

template <typename T = void>
void CheckLocalMemoryIA(const CheckLocalMemoryIAParam& checkParams, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("CheckLocalMemoryIA", T);
    glasscore::rt::WatchLocalMemory(checkParams, site);
}

// These mark a stretch for the vendor's profiler, and change no result.
template <typename T = void>
void MetricsProfStart()
{
    GLASSCORE_ON_CHIP("MetricsProfStart", T);
}

template <typename T = void>
void MetricsProfStop()
{
    GLASSCORE_ON_CHIP("MetricsProfStart", T);
}

}  // namespace AscendC

#define TRACE_START(...)
#define TRACE_STOP(...)

template <typename T = void>
void asc_prof_start()
{
    AscendC::MetricsProfStart<T>();
}

template <typename T = void>
void asc_prof_stop()
{
    AscendC::MetricsProfStop<T>();
}

template <typename T = void>
void asc_time_stamp(uint32_t descId)
{
    AscendC::PrintTimeStamp<T>(descId);
}

// The pointer itself tells which memory it is in.
template <typename T>
void asc_dump(const T* input, uint32_t desc, uint32_t dumpSize, GLASSCORE_SITE)
{
    GLASSCORE_ON_CHIP("asc_dump", T);
    if (glasscore::kDumps) glasscore::rt::DumpPointer(input, glasscore::kTypeOf<T>, desc, dumpSize, site);
}

template <typename T>
void asc_dump_gm(const T* input, uint32_t desc, uint32_t dumpSize, GLASSCORE_SITE)
{
    asc_dump(input, desc, dumpSize, site);
}

template <typename T>
void asc_dump_ubuf(const T* input, uint32_t desc, uint32_t dumpSize, GLASSCORE_SITE)
{
    asc_dump(input, desc, dumpSize, site);
}

template <typename T>
void asc_dump_l1buf(const T* input, uint32_t desc, uint32_t dumpSize, GLASSCORE_SITE)
{
    asc_dump(input, desc, dumpSize, site);
}

template <typename T>
void asc_dump_cbuf(const T* input, uint32_t desc, uint32_t dumpSize, GLASSCORE_SITE)
{
    asc_dump(input, desc, dumpSize, site);
}
