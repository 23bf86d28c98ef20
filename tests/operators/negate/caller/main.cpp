#include <cstdio>

#include "acl/acl.h"
#include "aclnn_negate2_d.h"

int main()
{
    aclInit(nullptr);
    aclrtSetDevice(0);
    const int64_t shape[] = {2};
    int32_t values[] = {5, -7};
    void* memory = nullptr;
    aclrtMalloc(&memory, sizeof(values), ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(memory, sizeof(values), values, sizeof(values), ACL_MEMCPY_HOST_TO_DEVICE);
    aclTensor* tensor = aclCreateTensor(shape, 1, ACL_INT32, nullptr, 0, ACL_FORMAT_ND, shape, 1, memory);
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    aclnnNegate2DGetWorkspaceSize(tensor, nullptr, nullptr, false, tensor, &size, &executor);
    aclnnNegate2D(nullptr, size, executor, nullptr);
    aclrtSynchronizeDevice();
    aclrtMemcpy(values, sizeof(values), memory, sizeof(values), ACL_MEMCPY_DEVICE_TO_HOST);
    aclrtFree(memory);
    std::puts(values[0] == -5 && values[1] == 7 ? "test pass" : "[ERROR] wrong result");
}
