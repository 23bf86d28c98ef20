#include "kernel_operator.h"
#include "tikicpulib.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void show(GM_ADDR)
{
    TPipe pipe;
    TBuf<> before, buf;
    pipe.InitBuffer(before, 64);
    pipe.InitBuffer(buf, 64);
    auto tensor = buf.Get<int32_t>();
    const auto address = (uint8_t*)tensor.GetPhyAddr() - pipe.GetBaseAddr(static_cast<int8_t>(TPosition::VECCALC));
    for (int i = 0; i < 16; i++) tensor.SetValue(i, address - 10 * i);
    tensor.Print(10);
    tensor.ToFile("tensor.bin");
}

int main()
{
    auto* unused = static_cast<uint8_t*>(GmAlloc(32));
    SetKernelMode(KernelMode::AIV_MODE);
    ICPU_RUN_KF(show, 1, unused);
    GmFree(unused);
}
