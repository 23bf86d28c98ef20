// What lies behind the handles of acl_base.h.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "acl/acl_base.h"

struct aclDataBuffer {
    void* data;
    size_t size;
};

struct aclTensorDesc {
    aclDataType type;
    aclFormat format;
    std::vector<int64_t> dims;
    std::vector<std::array<int64_t, ACL_TENSOR_SHAPE_RANGE_NUM>> ranges{};
    std::string name{};
    std::optional<std::vector<int64_t>> originDims{};  // Where the format changes the shape
    std::optional<std::string> constant{};
    bool onHost = false;  // Its data buffer is host memory
};
