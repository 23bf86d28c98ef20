#include "acl/acl.h"
#include "kernel_operator.h"

using namespace tik2;

extern "C" __global__ __aicore__ void probe(GM_ADDR base, GM_ADDR workspace, GM_ADDR tiling)
{
    const int share = ParamOffset<float>(base, 24) - base;
    printf("%d %d %d %d\n", GetSysWorkSpacePtr() == base, workspace == base + RESERVED_WORKSPACE, share,
           TILING_KEY_IS(2));
}

int main()
{
    void* memory = nullptr;
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtMalloc(&memory, 32 << 20, ACL_MEM_MALLOC_HUGE_FIRST);
    probe<<<2, nullptr, nullptr>>>(memory, static_cast<float*>(memory), nullptr);
    aclrtSynchronizeDevice();
    return aclrtFree(memory);
}
