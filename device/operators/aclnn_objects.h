// The objects behind aclnn's handles.
#pragma once

#include <string>
#include <vector>

#include "aclnn/acl_meta.h"

struct aclTensor {
    std::vector<int64_t> shape;
    std::vector<int64_t> strides;
    std::vector<int64_t> storageShape;
    int64_t offset;
    aclDataType type;
    aclFormat format;
    void* storage;

    void* Data() const { return static_cast<uint8_t*>(storage) + offset * static_cast<int64_t>(aclDataTypeSize(type)); }
};

struct aclScalar {
    aclDataType type;
    std::string bytes;
};

struct aclIntArray : std::vector<int64_t> {};
struct aclFloatArray : std::vector<float> {};
struct aclBoolArray : std::vector<bool> {};
struct aclTensorList : std::vector<const aclTensor*> {};
struct aclScalarList : std::vector<const aclScalar*> {};
