// Launches the kernel in each of the ways that projects do.
#include <stdio.h>

#include "acl/acl.h"
#include "scale.h"

#ifndef FACTOR
#define FACTOR 3.0F
#endif

#if defined(ASCENDC_CPU_DEBUG)
#include "tikicpulib.h"
extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, ScaleTiling tiling, float offset);
#elif defined(USE_LAUNCH_HEADER)
#include "aclrtlaunch_scale.h"
#else
void scale_do(uint32_t blocks, void* stream, uint8_t* x, uint8_t* y, ScaleTiling tiling, float offset);
#endif

constexpr size_t kBytes = kLength * sizeof(float);

#ifdef ASCENDC_CPU_DEBUG
static void Compute(float* data, ScaleTiling tiling, float offset)
{
    auto* x = static_cast<uint8_t*>(AscendC::GmAlloc(kBytes));
    auto* y = static_cast<uint8_t*>(AscendC::GmAlloc(kBytes));
    memcpy_s(x, kBytes, data, kBytes);
    ICPU_RUN_KF(scale, kBlocks, x, y, tiling, offset);
    memcpy_s(data, kBytes, y, kBytes);
    AscendC::GmFree(x);
    AscendC::GmFree(y);
}
#else
static void Launch(aclrtStream stream, void* x, void* y, ScaleTiling tiling, float offset)
{
#if defined(USE_LAUNCH_HEADER)
    ACLRT_LAUNCH_KERNEL(scale)(kBlocks, stream, x, y, &tiling, offset);
#elif defined(USE_BINARY)
    aclrtBinHandle binary = nullptr;
    aclrtFuncHandle function = nullptr;
    aclrtArgsHandle arguments = nullptr;
    aclrtParamHandle parameter = nullptr;
    aclrtBinaryLoadFromFile("fatbin/kernels/kernels.o", nullptr, &binary);
    if (aclrtBinaryGetFunction(binary, "missing", &function) == ACL_SUCCESS) puts("[ERROR] found a missing kernel");
    aclrtBinaryGetFunction(binary, "scale", &function);
    aclrtKernelArgsInit(function, &arguments);
    aclrtKernelArgsAppend(arguments, &x, sizeof(x), &parameter);
    aclrtKernelArgsAppend(arguments, &y, sizeof(y), &parameter);
    aclrtKernelArgsAppend(arguments, &tiling, sizeof(tiling), &parameter);
    float stale = 0;
    aclrtKernelArgsAppend(arguments, &stale, sizeof(stale), &parameter);
    aclrtKernelArgsParaUpdate(arguments, parameter, &offset, sizeof(offset));
    aclrtKernelArgsFinalize(arguments);
    aclrtLaunchKernelWithConfig(function, kBlocks, stream, nullptr, arguments, nullptr);
    aclrtBinaryUnLoad(binary);
#else
    scale_do(kBlocks, stream, static_cast<uint8_t*>(x), static_cast<uint8_t*>(y), tiling, offset);
#endif
}

static void Compute(float* data, ScaleTiling tiling, float offset)
{
    void *x = nullptr, *y = nullptr;
    aclrtStream stream = nullptr;
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtCreateStream(&stream);
    aclrtMalloc(&x, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc(&y, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(x, kBytes, data, kBytes, ACL_MEMCPY_HOST_TO_DEVICE);
    Launch(stream, x, y, tiling, offset);
    aclrtSynchronizeStream(stream);
    aclrtMemcpy(data, kBytes, y, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);
    aclrtFree(x);
    aclrtFree(y);
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    aclFinalize();
}
#endif

int main()
{
    float data[kLength];
    FILE* input = fopen("input/x.bin", "rb");
    FILE* output = fopen("output/y.bin", "wb");
    if (input == nullptr || output == nullptr || fread(data, kBytes, 1, input) != 1) return 1;
    Compute(data, {kLength / kBlocks, FACTOR}, 0.5F);
    fwrite(data, kBytes, 1, output);
    return 0;
}
