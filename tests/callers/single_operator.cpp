// Compiles RowSum while it runs, then calls it as a loaded model.
#include <cstdio>
#include <vector>

#include "acl/acl_op_compiler.h"

#define EXPECT(code, call) \
    if ((call) != (code)) return std::printf("line %d\n", __LINE__), 1

int main()
{
    aclrtStream stream = nullptr;
    EXPECT(0, aclInit(nullptr) | aclrtSetDevice(0) | aclrtCreateStream(&stream));
    const int64_t dims[] = {4, 32};
    const std::vector<float> x(4 * 32, 1.5F);
    std::vector<float> y(4);
    void *deviceX = nullptr, *deviceY = nullptr;
    EXPECT(0, aclrtMalloc(&deviceX, 512, ACL_MEM_MALLOC_HUGE_FIRST));
    EXPECT(0, aclrtMalloc(&deviceY, 16, ACL_MEM_MALLOC_HUGE_FIRST));
    EXPECT(0, aclrtMemcpy(deviceX, 512, x.data(), 512, ACL_MEMCPY_HOST_TO_DEVICE));

    aclTensorDesc* absent = aclCreateTensorDesc(ACL_DT_UNDEFINED, 0, nullptr, ACL_FORMAT_UNDEFINED);
    aclTensorDesc* inputs[] = {aclCreateTensorDesc(ACL_FLOAT, 2, dims, ACL_FORMAT_ND), absent};
    aclTensorDesc* output = aclCreateTensorDesc(ACL_DT_UNDEFINED, 0, nullptr, ACL_FORMAT_ND);
    aclDataBuffer* data[] = {aclCreateDataBuffer(deviceX, 512), aclCreateDataBuffer(nullptr, 0)};
    aclDataBuffer* result = aclCreateDataBuffer(deviceY, 16);
    EXPECT(0, aclopInferShape("RowSum", 2, inputs, data, 1, &output, nullptr));
    EXPECT(16U, aclGetTensorDescSize(output));

    EXPECT(ACL_ERROR_INVALID_PARAM, aclopExecuteV2(nullptr, 2, inputs, data, 1, &output, &result, nullptr, stream));
    EXPECT(ACL_ERROR_OP_NOT_FOUND, aclopExecuteV2("RowSum", 2, inputs, data, 1, &output, &result, nullptr, stream));
    EXPECT(0, aclopCompile("RowSum", 2, inputs, 1, &output, nullptr, ACL_ENGINE_SYS, ACL_COMPILE_SYS, nullptr));
    EXPECT(0, aclopExecuteV2("RowSum", 2, inputs, data, 1, &output, &result, nullptr, stream));
    EXPECT(0, aclrtSynchronizeStream(stream));
    EXPECT(0, aclrtMemcpy(y.data(), 16, deviceY, 16, ACL_MEMCPY_DEVICE_TO_HOST));
    EXPECT(std::vector<float>(4, 48.0F), y);
    std::puts("reached the end");
}
