// ACL's plain values: half conversion, data buffers and tensor descriptors. None needs a device.
#include "host/acl_types.h"

#include <cstdarg>
#include <cstdio>

#include "glasscore/abi/floats.h"

namespace {

constexpr int64_t kAnyRank = -2;

size_t BitsOf(aclDataType type)
{
    switch (type) {
        case ACL_UINT1: return 1;
        case ACL_INT4:
        case ACL_FLOAT4_E2M1:
        case ACL_FLOAT4_E1M2: return 4;
        case ACL_FLOAT6_E3M2:
        case ACL_FLOAT6_E2M3: return 6;
        case ACL_BOOL:
        case ACL_INT8:
        case ACL_UINT8:
        case ACL_HIFLOAT8:
        case ACL_FLOAT8_E5M2:
        case ACL_FLOAT8_E4M3FN:
        case ACL_FLOAT8_E8M0: return 8;
        case ACL_FLOAT16:
        case ACL_BF16:
        case ACL_INT16:
        case ACL_UINT16: return 16;
        case ACL_FLOAT:
        case ACL_INT32:
        case ACL_UINT32:
        case ACL_COMPLEX32: return 32;
        case ACL_INT64:
        case ACL_UINT64:
        case ACL_DOUBLE:
        case ACL_COMPLEX64: return 64;
        case ACL_COMPLEX128: return 128;
        default: return 0;
    }
}

bool IsShape(int count, const int64_t* dims) { return count == 0 || (count > 0 && dims != nullptr); }

}  // namespace

float aclFloat16ToFloat(aclFloat16 value) { return glasscore::HalfBitsToFloat(value); }
aclFloat16 aclFloatToFloat16(float value) { return glasscore::FloatToHalfBits(value); }
size_t aclDataTypeSize(aclDataType dataType) { return (BitsOf(dataType) + 7) / 8; }

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) { return new aclDataBuffer{data, size}; }

aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer)
{
    if (dataBuffer == nullptr) return ACL_ERROR_INVALID_PARAM;
    delete dataBuffer;
    return ACL_SUCCESS;
}

aclError aclUpdateDataBuffer(aclDataBuffer* dataBuffer, void* data, size_t size)
{
    if (dataBuffer == nullptr) return ACL_ERROR_INVALID_PARAM;
    *dataBuffer = {data, size};
    return ACL_SUCCESS;
}

void* aclGetDataBufferAddr(const aclDataBuffer* dataBuffer)
{
    return dataBuffer != nullptr ? dataBuffer->data : nullptr;
}
size_t aclGetDataBufferSizeV2(const aclDataBuffer* dataBuffer) { return dataBuffer != nullptr ? dataBuffer->size : 0; }

uint32_t aclGetDataBufferSize(const aclDataBuffer* dataBuffer)
{
    return static_cast<uint32_t>(aclGetDataBufferSizeV2(dataBuffer));
}

aclTensorDesc* aclCreateTensorDesc(aclDataType dataType, int numDims, const int64_t* dims, aclFormat format)
{
    return IsShape(numDims, dims) ? new aclTensorDesc{dataType, format, {dims, dims + numDims}} : nullptr;
}

void aclDestroyTensorDesc(const aclTensorDesc* desc) { delete desc; }
aclDataType aclGetTensorDescType(const aclTensorDesc* desc) { return desc != nullptr ? desc->type : ACL_DT_UNDEFINED; }

aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc)
{
    return desc != nullptr ? desc->format : ACL_FORMAT_UNDEFINED;
}

size_t aclGetTensorDescElementCount(const aclTensorDesc* desc)
{
    if (desc == nullptr) return 0;
    size_t count = 1;
    for (const int64_t dim : desc->dims) {
        if (dim < 0 || __builtin_mul_overflow(count, dim, &count)) return 0;
    }
    return count;
}

size_t aclGetTensorDescSize(const aclTensorDesc* desc)
{
    size_t bits = 0;
    if (desc == nullptr || __builtin_mul_overflow(aclGetTensorDescElementCount(desc), BitsOf(desc->type), &bits))
        return 0;
    return bits / 8 + (bits % 8 != 0 ? 1 : 0);
}

size_t aclGetTensorDescNumDims(const aclTensorDesc* desc)
{
    if (desc == nullptr) return 0;
    return !desc->dims.empty() && desc->dims[0] == kAnyRank ? ACL_UNKNOWN_RANK : desc->dims.size();
}

aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t index, int64_t* dimSize)
{
    if (desc == nullptr || dimSize == nullptr || index >= desc->dims.size()) return ACL_ERROR_INVALID_PARAM;
    *dimSize = desc->dims[index];
    return ACL_SUCCESS;
}

int64_t aclGetTensorDescDim(const aclTensorDesc* desc, size_t index)
{
    int64_t size = -1;
    aclGetTensorDescDimV2(desc, index, &size);
    return size;
}

aclError aclGetTensorDescDimRange(const aclTensorDesc* desc, size_t index, size_t dimRangeNum, int64_t* dimRange)
{
    if (desc == nullptr || dimRange == nullptr || index >= desc->ranges.size() ||
        dimRangeNum < ACL_TENSOR_SHAPE_RANGE_NUM) {
        return ACL_ERROR_INVALID_PARAM;
    }
    dimRange[0] = desc->ranges[index][0];
    dimRange[1] = desc->ranges[index][1];
    return ACL_SUCCESS;
}

aclError aclSetTensorShapeRange(aclTensorDesc* desc, size_t dimsCount, int64_t dimsRange[][ACL_TENSOR_SHAPE_RANGE_NUM])
{
    if (desc == nullptr || dimsRange == nullptr || dimsCount != desc->dims.size()) return ACL_ERROR_INVALID_PARAM;
    desc->ranges.clear();
    for (size_t i = 0; i < dimsCount; i++) desc->ranges.push_back({dimsRange[i][0], dimsRange[i][1]});
    return ACL_SUCCESS;
}

aclError aclSetTensorShape(aclTensorDesc* desc, int numDims, const int64_t* dims)
{
    if (desc == nullptr || !IsShape(numDims, dims)) return ACL_ERROR_INVALID_PARAM;
    if (!desc->originDims) desc->originDims = desc->dims;
    desc->dims.assign(dims, dims + numDims);
    return ACL_SUCCESS;
}

aclError aclSetTensorFormat(aclTensorDesc* desc, aclFormat format)
{
    if (desc == nullptr) return ACL_ERROR_INVALID_PARAM;
    desc->format = format;
    return ACL_SUCCESS;
}

aclError aclSetTensorOriginShape(aclTensorDesc* desc, int numDims, const int64_t* dims)
{
    if (desc == nullptr || !IsShape(numDims, dims)) return ACL_ERROR_INVALID_PARAM;
    desc->originDims.emplace(dims, dims + numDims);
    return ACL_SUCCESS;
}

// A kernel sees only the stored format.
aclError aclSetTensorOriginFormat(aclTensorDesc* desc, aclFormat /*format*/)
{
    return desc != nullptr ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclSetTensorConst(aclTensorDesc* desc, void* dataBuffer, size_t length)
{
    if (desc == nullptr || dataBuffer == nullptr || length == 0) return ACL_ERROR_INVALID_PARAM;
    desc->constant.emplace(static_cast<const char*>(dataBuffer), length);
    return ACL_SUCCESS;
}

aclError aclSetTensorPlaceMent(aclTensorDesc* desc, aclMemType memType)
{
    if (desc == nullptr) return ACL_ERROR_INVALID_PARAM;
    desc->onHost = memType != ACL_MEMTYPE_DEVICE;
    return ACL_SUCCESS;
}

// The operator's prototype and the number of tensors tell which of them are dynamic.
aclError aclSetTensorDynamicInput(aclTensorDesc* desc, const char* dynamicInputName)
{
    return desc != nullptr && dynamicInputName != nullptr ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

void aclSetTensorDescName(aclTensorDesc* desc, const char* name)
{
    if (desc != nullptr && name != nullptr) desc->name = name;
}

const char* aclGetTensorDescName(aclTensorDesc* desc) { return desc != nullptr ? desc->name.c_str() : ""; }

void aclAppLog(aclLogLevel logLevel, const char* func, const char* file, uint32_t line, const char* fmt, ...)
{
    if (logLevel < ACL_WARNING || func == nullptr || file == nullptr || fmt == nullptr) return;
    std::fprintf(stderr, "[%s] %s:%u %s: ", logLevel == ACL_WARNING ? "WARNING" : "ERROR", file, line, func);
    va_list arguments;
    va_start(arguments, fmt);
    std::vfprintf(stderr, fmt, arguments);
    va_end(arguments);
    std::fputc('\n', stderr);
}
