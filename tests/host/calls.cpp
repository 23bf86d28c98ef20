// Programs that only call ACL. Error codes are written as the manual's numbers, not by our names.
#include <cstdint>
#include <initializer_list>

#include "scenario.h"
#include "securec.h"

static void* Allocate(size_t bytes)
{
    void* pointer = nullptr;
    OK(aclrtSetDevice(0));
    OK(aclrtMalloc(&pointer, bytes, ACL_MEM_MALLOC_HUGE_FIRST));  // <- leak
    return pointer;
}

SCENARIO(devices_and_contexts)
{
    void* pointer = nullptr;
    aclrtStream stream = nullptr;
    aclrtContext standard = nullptr, own = nullptr, current = nullptr;
    EXPECT(aclInit("no such file.json") == 100003);
    OK(aclInit(nullptr));
    EXPECT(aclInit(nullptr) == 100002);
    EXPECT(aclrtMalloc(&pointer, 32, ACL_MEM_MALLOC_HUGE_FIRST) == 107002);
    EXPECT(std::strstr(aclGetRecentErrMsg(), "aclrtMalloc") && !aclGetRecentErrMsg());
    EXPECT(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL) == 107002 && aclrtGetLastError(ACL_RT_THREAD_LEVEL) == 107002);
    OK(aclrtGetLastError(ACL_RT_THREAD_LEVEL));
    EXPECT(aclrtSetDevice(-1) == 107001 && aclrtSetDevice(99) == 107001);

    OK(aclrtSetDevice(0));
    OK(aclrtSetDevice(0));
    OK(aclrtGetCurrentContext(&standard));
    EXPECT(aclrtDestroyContext(standard) != 0);
    OK(aclrtCreateContext(&own, 0));
    EXPECT(aclrtGetCurrentContext(&current) == 0 && current == own && own != standard);
    OK(aclrtCreateStream(&stream));
    OK(aclrtDestroyContext(own));
    EXPECT(aclrtSynchronizeStream(stream) == 107003 && aclrtSetCurrentContext(own) == 107002);
    EXPECT(aclrtDestroyStream(nullptr) == 100000 && aclrtCreateStream(nullptr) == 100000);
    OK(aclrtResetDevice(0));
    OK(aclrtSynchronizeDevice());
    OK(aclrtResetDevice(0));
    EXPECT(aclrtSynchronizeDevice() == 107002);
    OK(aclFinalize());
    EXPECT(aclFinalize() == 100037);
}

SCENARIO(describe_device)
{
    int64_t cubes = 0, vectors = 0, l2 = 0;
    aclrtRunMode mode;
    OK(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_AICORE_CORE_NUM, &cubes));
    OK(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &vectors));
    OK(aclGetDeviceCapability(0, ACL_DEVICE_INFO_L2_SIZE, &l2));
    OK(aclrtGetRunMode(&mode));
    std::printf("%s %ld %ld %ld %s\n", aclrtGetSocName(), cubes, vectors, l2 >> 20,
                mode == ACL_HOST ? "host" : "device");
}

SCENARIO(events)
{
    aclrtEvent plain = nullptr, timed = nullptr, reusable = nullptr;
    aclrtEventRecordedStatus status;
    float milliseconds = -1;
    OK(aclrtSetDevice(0));
    OK(aclrtCreateEvent(&plain));
    OK(aclrtCreateEventWithFlag(&timed, ACL_EVENT_TIME_LINE));
    OK(aclrtCreateEventExWithFlag(&reusable, ACL_EVENT_SYNC));
    EXPECT(aclrtQueryEventStatus(plain, &status) == 0 && status == ACL_EVENT_RECORDED_STATUS_NOT_READY);
    EXPECT(aclrtQueryEventStatus(reusable, &status) == 0 && status == ACL_EVENT_RECORDED_STATUS_COMPLETE);
    EXPECT(aclrtEventElapsedTime(&milliseconds, plain, timed) == 107006);
    OK(aclrtRecordEvent(plain, nullptr));
    OK(aclrtRecordEvent(timed, nullptr));
    EXPECT(aclrtQueryEventStatus(plain, &status) == 0 && status == ACL_EVENT_RECORDED_STATUS_COMPLETE);
    EXPECT(aclrtEventElapsedTime(&milliseconds, plain, timed) == 0 && milliseconds == 0);
    EXPECT(aclrtStreamWaitEvent(nullptr, timed) == 207000);
    OK(aclrtDestroyEvent(plain));
    EXPECT(aclrtRecordEvent(plain, nullptr) != 0);
}

SCENARIO(memory)
{
    size_t before = 0, after = 0, total = 0;
    void* refused = nullptr;
    OK(aclrtSetDevice(0));
    OK(aclrtGetMemInfo(ACL_HBM_MEM, &before, &total));
    auto* device = static_cast<char*>(Allocate(4096));
    OK(aclrtGetMemInfo(ACL_HBM_MEM, &after, &total));
    EXPECT(before - after >= 4096 && total == size_t{64} << 30 && reinterpret_cast<uintptr_t>(device) % 64 == 0);
    EXPECT(aclrtMalloc(&refused, 0, ACL_MEM_MALLOC_HUGE_FIRST) == 100000);
    for (size_t bytes : {total, SIZE_MAX}) EXPECT(aclrtMalloc(&refused, bytes, ACL_MEM_MALLOC_HUGE_FIRST) == 207001);
    EXPECT(aclrtMallocHost(&refused, SIZE_MAX) == 207001 && refused == nullptr && aclrtFree(nullptr) == 100000);

    char text[13] = {};
    OK(aclrtMemset(device, 4096, '.', 12));
    OK(aclrtMemcpy2d(device + 1, 4, "ab-cd-ef", 3, 2, 3, ACL_MEMCPY_HOST_TO_DEVICE));
    OK(aclrtMemcpy(device + 64, 12, device, 12, ACL_MEMCPY_DEVICE_TO_DEVICE));
    OK(aclrtMemcpy(text, 12, device + 64, 12, ACL_MEMCPY_HOST_TO_DEVICE));  // The manual says that the kind is ignored.
    EXPECT(std::strcmp(text, ".ab..cd..ef.") == 0);
    EXPECT(aclrtMemcpy(text, 11, device, 12, ACL_MEMCPY_DEVICE_TO_HOST) == 100000);
    EXPECT(aclrtMemcpy(nullptr, 12, device, 12, ACL_MEMCPY_DEVICE_TO_HOST) == 100000);
    EXPECT(aclrtMemcpy2d(device, 1, text, 2, 2, 2, ACL_MEMCPY_HOST_TO_DEVICE) == 100000);
    EXPECT(aclrtMemcpy2d(device, SIZE_MAX, text, 2, 2, 3, ACL_MEMCPY_HOST_TO_DEVICE) == 100000);
    EXPECT(aclrtMemcpyAsync(text, 4, "abc", 4, ACL_MEMCPY_HOST_TO_HOST, nullptr) == 207000);
    OK(aclrtFree(device));
}

SCENARIO(descriptors)
{
    const int64_t dims[] = {3, 5};
    int64_t dim = 0;
    aclTensorDesc* desc = aclCreateTensorDesc(ACL_FLOAT16, 2, dims, ACL_FORMAT_ND);
    EXPECT(aclGetTensorDescSize(desc) == 30 && aclGetTensorDescElementCount(desc) == 15);
    EXPECT(aclGetTensorDescNumDims(desc) == 2 && aclGetTensorDescType(desc) == 1 && aclGetTensorDescFormat(desc) == 2);
    EXPECT(aclGetTensorDescDimV2(desc, 1, &dim) == 0 && dim == 5 && aclGetTensorDescDimV2(desc, 2, &dim) == 100000);
    EXPECT(aclSetTensorShape(desc, 0, nullptr) == 0 && aclGetTensorDescSize(desc) == 2);
    aclDestroyTensorDesc(desc);
    aclDataBuffer* buffer = aclCreateDataBuffer(&dim, 8);
    EXPECT(aclGetDataBufferAddr(buffer) == &dim && aclGetDataBufferSizeV2(buffer) == 8);
    OK(aclDestroyDataBuffer(buffer));
    EXPECT(aclDataTypeSize(ACL_BF16) == 2 && aclDataTypeSize(ACL_COMPLEX64) == 8 && aclDataTypeSize(ACL_STRING) == 0);
    EXPECT(aclFloatToFloat16(1.0009766F) == 0x3C01 && aclFloatToFloat16(1e5F) == 0x7C00 &&
           aclFloat16ToFloat(0xC100) == -2.5F);
}

SCENARIO(secure_c)
{
    char text[8] = "1234567";
    EXPECT(memcpy_s(text, 8, "abc", 3) == EOK && std::strcmp(text, "abc4567") == 0);
    EXPECT(memmove_s(text + 1, 7, text, 3) == EOK && std::strcmp(text, "aabc567") == 0);
    EXPECT(memcpy_s(text, 2, "abc", 3) != EOK && text[1] == 0 && text[2] == 'b');
    EXPECT(memcpy_s(text + 1, 7, text, 3) != EOK && memcpy_s(nullptr, 8, "a", 1) != EOK);
    EXPECT(memset_s(text, 3, 'x', 5) != EOK && std::strcmp(text, "xxx") == 0);
    EXPECT(strcpy_s(text, 8, "abcd") == EOK && strncat_s(text, 8, "efghij", 3) == EOK &&
           std::strcmp(text, "abcdefg") == 0);
    EXPECT(strcat_s(text, 8, "h") != EOK && text[0] == 0);
    EXPECT(sprintf_s(text, 8, "%d", 1234567) == 7 && sprintf_s(text, 8, "%d", 12345678) == -1 && text[0] == 0);
    EXPECT(snprintf_s(text, 8, 3, "%d", 12345) == -1 && std::strcmp(text, "123") == 0);
}

SCENARIO(double_free)
{
    void* pointer = Allocate(64);
    OK(aclrtFree(pointer));
    if (!mended) EXPECT(aclrtFree(pointer) != 0);  // <- double_free
}

SCENARIO(wrong_free)
{
    void* pointer = Allocate(64);
    if (!mended) EXPECT(aclrtFreeHost(pointer) != 0);  // <- wrong_free
    OK(aclrtFree(pointer));
}

SCENARIO(copy_past_the_end)
{
    char zeros[256] = {};
    void* pointer = Allocate(mended ? 256 : 64);
    EXPECT((aclrtMemcpy(pointer, 256, zeros, 256, ACL_MEMCPY_HOST_TO_DEVICE) == 0) == mended);  // <- copy_past_the_end
    OK(aclrtFree(pointer));
}

SCENARIO(copy_after_free)
{
    void* pointer = Allocate(64);
    if (!mended) OK(aclrtFree(pointer));
    EXPECT((aclrtMemcpy(pointer, 64, "abc", 4, ACL_MEMCPY_HOST_TO_DEVICE) == 0) == mended);  // <- copy_after_free
    if (mended) OK(aclrtFree(pointer));
}

SCENARIO(wrong_direction)
{
    void* pointer = Allocate(64);
    const aclrtMemcpyKind kind = mended ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST;
    EXPECT((aclrtMemcpyAsync(pointer, 64, "abc", 4, kind, nullptr) == 0) == mended);  // <- wrong_direction
    OK(aclrtFree(pointer));
}

SCENARIO(leak)
{
    static struct FreedAtExit {
        void* pointer;
        ~FreedAtExit() { aclrtFree(pointer); }
    } keeper;
    void* pointer = Allocate(64);
    if (mended) keeper.pointer = pointer;
}

SCENARIO(null_pointer)
{
    volatile int value = 0;
    volatile int* volatile pointer = mended ? &value : nullptr;
    *pointer = 1;  // <- null_pointer
}

SCENARIO(second_device)
{
    OK(aclrtSetDevice(3));
    if (mended) OK(aclrtResetDevice(3));
    OK(aclrtSetDevice(1));  // <- second_device
}

// Reads steps from standard input. Stream 3 stands for the host.
SCENARIO(steps)
{
    aclrtStream streams[4] = {};
    aclrtEvent events[2] = {};
    char* sinks[4] = {};
    auto* shared = static_cast<char*>(Allocate(64));
    for (char*& sink : sinks) sink = static_cast<char*>(Allocate(64));
    for (int i = 1; i < 3; i++) OK(aclrtCreateStream(&streams[i]));
    for (aclrtEvent& event : events) OK(aclrtCreateEventExWithFlag(&event, ACL_EVENT_SYNC));

    char step = 0;
    for (int who = 0, at = 0, bytes = 0; std::scanf(" %c %d %d %d", &step, &who, &at, &bytes) == 4;) {
        const bool host = who == 3;
        aclrtStream stream = streams[who];
        aclrtEvent event = events[at % 2];
        if (step == 'w') {
            OK(host ? aclrtMemset(shared + at, 64, 1, bytes) : aclrtMemsetAsync(shared + at, 64, 1, bytes, stream));
        } else if (step == 'r') {
            OK(host ? aclrtMemcpy(sinks[who], 64, shared + at, bytes, ACL_MEMCPY_DEFAULT)
                    : aclrtMemcpyAsync(sinks[who], 64, shared + at, bytes, ACL_MEMCPY_DEFAULT, stream));
        } else if (step == 'a') {
            OK(host ? aclrtSynchronizeEvent(event) : aclrtStreamWaitEvent(stream, event));
        } else if (step == 's') {
            OK(host ? aclrtSynchronizeDevice() : aclrtSynchronizeStream(stream));
        } else if (!host) {
            OK(aclrtRecordEvent(event, stream));
        }
    }
}
