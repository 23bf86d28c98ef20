#include "operators/aclnn_objects.h"

#include <algorithm>

#include "aclnn/aclnn_base.h"
#include "operators/live_objects.h"

using glasscore::operators::Destroy;
using glasscore::operators::IsLive;
using glasscore::operators::Keep;

namespace {

template <typename Array, typename T>
Array* NewArray(const T* values, uint64_t size)
{
    return values != nullptr || size == 0 ? Keep(Array{std::vector<T>(values, values + size)}) : nullptr;
}

template <typename List>
aclnnStatus DestroyWithMembers(const List* list)
{
    if (IsLive(list)) {
        for (const auto* member : *list) Destroy(member);
    }
    return Destroy(list);
}

template <typename Object, typename T, typename Get>
aclnnStatus Give(const Object* object, T* result, Get get)
{
    if (!IsLive(object) || result == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
    *result = get(*object);
    return OK;
}

template <typename Array>
aclnnStatus GiveSize(const Array* array, uint64_t* size)
{
    return Give(array, size, [](const Array& each) { return each.size(); });
}

aclnnStatus GiveNumbers(const aclTensor* tensor, std::vector<int64_t> aclTensor::* member, int64_t** numbers,
                        uint64_t* count)
{
    if (!IsLive(tensor) || numbers == nullptr || count == nullptr) return ACLNN_ERR_PARAM_NULLPTR;
    *count = (tensor->*member).size();
    *numbers = new int64_t[*count];
    std::copy_n((tensor->*member).begin(), *count, *numbers);
    return OK;
}

std::vector<int64_t> ContiguousStrides(const std::vector<int64_t>& shape)
{
    std::vector<int64_t> strides(shape.size(), 1);
    for (size_t axis = shape.size(); axis > 1; axis--) strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
    return strides;
}

}  // namespace

aclnnStatus aclnnInit(const char* /*configPath*/) { return OK; }
aclnnStatus aclnnFinalize() { return OK; }

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t* stride,
                           int64_t offset, aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                           void* tensorData)
{
    if (viewDims == nullptr && viewDimsNum != 0) return nullptr;
    const std::vector<int64_t> shape(viewDims, viewDims + viewDimsNum);
    return Keep(aclTensor{shape,
                          stride != nullptr ? std::vector(stride, stride + viewDimsNum) : ContiguousStrides(shape),
                          storageDims != nullptr ? std::vector(storageDims, storageDims + storageDimsNum) : shape,
                          offset, dataType, format, tensorData});
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType)
{
    if (value == nullptr) return nullptr;
    return Keep(aclScalar{dataType, std::string(static_cast<const char*>(value), aclDataTypeSize(dataType))});
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) { return NewArray<aclIntArray>(value, size); }
aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) { return NewArray<aclFloatArray>(value, size); }
aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) { return NewArray<aclBoolArray>(value, size); }

aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size)
{
    return NewArray<aclTensorList>(value, size);
}

aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size)
{
    return NewArray<aclScalarList>(value, size);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return Destroy(tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return Destroy(scalar); }
aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return Destroy(array); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return Destroy(array); }
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return Destroy(array); }
aclnnStatus aclDestroyTensorList(const aclTensorList* array) { return DestroyWithMembers(array); }
aclnnStatus aclDestroyScalarList(const aclScalarList* array) { return DestroyWithMembers(array); }

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum)
{
    return GiveNumbers(tensor, &aclTensor::shape, viewDims, viewDimsNum);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims, uint64_t* storageDimsNum)
{
    return GiveNumbers(tensor, &aclTensor::storageShape, storageDims, storageDimsNum);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue, uint64_t* stridesNum)
{
    return GiveNumbers(tensor, &aclTensor::strides, stridesValue, stridesNum);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset)
{
    return Give(tensor, offset, [](const aclTensor& each) { return each.offset; });
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format)
{
    return Give(tensor, format, [](const aclTensor& each) { return each.format; });
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType)
{
    return Give(tensor, dataType, [](const aclTensor& each) { return each.type; });
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr)
{
    return Give(tensor, addr, [](const aclTensor& each) { return each.storage; });
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr)
{
    if (!IsLive(tensor)) return ACLNN_ERR_PARAM_NULLPTR;
    tensor->storage = addr;
    return OK;
}

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) { return GiveSize(array, size); }
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) { return GiveSize(array, size); }
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) { return GiveSize(array, size); }
aclnnStatus aclGetTensorListSize(const aclTensorList* tensorList, uint64_t* size) { return GiveSize(tensorList, size); }
aclnnStatus aclGetScalarListSize(const aclScalarList* scalarList, uint64_t* size) { return GiveSize(scalarList, size); }
