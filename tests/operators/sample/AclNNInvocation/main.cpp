// Calls the operators through aclnn. With an argument, it has Affine's tiling go wrong in that way.
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "aclnn_affine.h"
#include "aclnn_twice.h"
#include "aclnn_weighted_sum.h"

namespace {

constexpr int64_t kShape[] = {2, 16};
constexpr size_t kCount = 32, kBytes = kCount * 4;
std::vector<void*> memories;
int failures = 0;

void Expect(bool condition, int line = __builtin_LINE())
{
    if (!condition) std::printf("[ERROR] line %d\n", line);
    failures += condition ? 0 : 1;
}

void* Allocate(size_t bytes)
{
    memories.push_back(nullptr);
    aclrtMalloc(&memories.back(), bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    return memories.back();
}

aclTensor* Blank(aclDataType type)
{
    return aclCreateTensor(kShape, 2, type, nullptr, 0, ACL_FORMAT_NCHW, kShape, 2, Allocate(kBytes));
}

// 0, step, 2 * step...
template <typename T>
aclTensor* Ramp(aclDataType type, T step)
{
    std::vector<T> values(kCount);
    for (size_t i = 0; i < kCount; i++) values[i] = step * i;
    aclTensor* tensor = Blank(type);
    aclrtMemcpy(memories.back(), kBytes, values.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE);
    return tensor;
}

template <typename T>
bool IsRamp(const aclTensor* tensor, T start, T step)
{
    void* memory = nullptr;
    std::vector<T> values(kCount);
    aclGetRawTensorAddr(tensor, &memory);
    aclrtSynchronizeDevice();
    aclrtMemcpy(values.data(), kBytes, memory, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);
    for (size_t i = 0; i < kCount; i++) {
        if (values[i] != start + step * static_cast<T>(i)) return false;
    }
    return true;
}

}  // namespace

int main(int argc, char** argv)
{
    aclInit(nullptr);
    aclrtSetDevice(0);
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;

    aclTensor *x = Ramp(ACL_FLOAT, 1.0F), *y = Blank(ACL_FLOAT);
    if (argc > 1) {
        const int status = aclnnAffineV1GetWorkspaceSize(x, nullptr, 2, argv[1], y, &size, &executor);  // <- call
        std::printf("status %d\n", status);
        return 0;
    }
    Expect(aclnnAffineGetWorkspaceSize(x, nullptr, 2.5, y, &size, &executor) == OK && size == 0);
    Expect(aclnnAffine(nullptr, 0, executor, nullptr) == OK && IsRamp(y, 0.0F, 2.5F));
    Expect(aclnnAffine(nullptr, 0, executor, nullptr) == ACLNN_ERR_PARAM_NULLPTR);

    Expect(aclnnTwiceGetWorkspaceSize(x, 2, &size, &executor) == OK && aclSetAclOpExecutorRepeatable(executor) == OK);
    Expect(aclnnTwice(nullptr, 0, executor, nullptr) == OK && aclnnTwice(nullptr, 0, executor, nullptr) == OK);
    Expect(IsRamp(x, 0.0F, 16.0F) && aclDestroyAclOpExecutor(executor) == OK);

    const aclTensor* terms[] = {Ramp(ACL_INT32, 1), Ramp(ACL_INT32, 10)};
    aclTensorList* list = aclCreateTensorList(terms, 2);
    double weight = 3;
    aclTensor* sum = Blank(ACL_INT32);
    Expect(aclnnWeightedSumGetWorkspaceSize(list, aclCreateScalar(&weight, ACL_DOUBLE), sum, &size, &executor) == OK);
    Expect(aclnnWeightedSum(nullptr, size, executor, nullptr) == ACLNN_ERR_PARAM_INVALID);
    Expect(aclnnWeightedSum(Allocate(size), size, executor, nullptr) == OK && IsRamp(sum, 100, 33));
    Expect(aclDestroyTensorList(list) == OK && aclDestroyTensor(terms[0]) != OK);

    for (void* memory : memories) aclrtFree(memory);
    aclrtResetDevice(0);
    aclFinalize();
    if (failures == 0) std::puts("test pass");
    return failures;
}
