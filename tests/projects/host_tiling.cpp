// Samples give ICPU_RUN_KF the address of a host struct, which a CPU-debug kernel can read but not write.
#include "tikicpulib.h"

extern "C" __global__ __aicore__ void show(GM_ADDR tiling, bool store)
{
    AscendC::printf("%d\n", ((__gm__ int32_t*)tiling)[1]);
    if (store) ((__gm__ int32_t*)tiling)[0] = 5;
}

int main(int count, char**)
{
    int32_t tiling[] = {1, 42};
    ICPU_RUN_KF(show, 1, (uint8_t*)tiling, count > 1);
}
