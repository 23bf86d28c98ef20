// Datasets, and the description of a model. None needs a device.
#include "operators/aclmdl_objects.h"

#include <algorithm>

#include "operators/live_objects.h"

using namespace glasscore::operators;

namespace {

using Side = std::vector<aclTensorDesc> aclmdlDesc::*;
constexpr Side kInputs = &aclmdlDesc::inputs;
constexpr Side kOutputs = &aclmdlDesc::outputs;

size_t CountOf(const aclmdlDesc* model, Side side) { return IsLive(model) ? (model->*side).size() : 0; }

// Null if there is none.
const aclTensorDesc* TensorOf(const aclmdlDesc* model, Side side, size_t index)
{
    return index < CountOf(model, side) ? &(model->*side)[index] : nullptr;
}

const char* NameOf(const aclTensorDesc* tensor) { return tensor != nullptr ? tensor->name.c_str() : ""; }

aclError GetDims(const aclTensorDesc* tensor, aclmdlIODims* dims)
{
    if (tensor == nullptr || dims == nullptr || tensor->dims.size() > ACL_MAX_DIM_CNT) return ACL_ERROR_INVALID_PARAM;
    *dims = {};
    tensor->name.copy(dims->name, ACL_MAX_TENSOR_NAME_LEN - 1);
    dims->dimCount = tensor->dims.size();
    std::copy(tensor->dims.begin(), tensor->dims.end(), dims->dims);
    return ACL_SUCCESS;
}

aclError GetIndex(const aclmdlDesc* model, Side side, const char* name, size_t* index)
{
    for (size_t i = 0; name != nullptr && index != nullptr && i < CountOf(model, side); i++) {
        if ((model->*side)[i].name != name) continue;
        *index = i;
        return ACL_SUCCESS;
    }
    return ACL_ERROR_INVALID_PARAM;
}

template <typename Choices>
aclError ListNoChoices(const aclmdlDesc* model, Choices* choices)
{
    if (!IsLive(model) || choices == nullptr) return ACL_ERROR_INVALID_PARAM;
    *choices = {};
    return ACL_SUCCESS;
}

template <typename T>
aclError DestroyLive(const T* object)
{
    return object != nullptr && Destroy(object) == OK ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

}  // namespace

aclmdlDataset* aclmdlCreateDataset() { return Keep(aclmdlDataset{}); }
aclError aclmdlDestroyDataset(const aclmdlDataset* dataset) { return DestroyLive(dataset); }

aclError aclmdlAddDatasetBuffer(aclmdlDataset* dataset, aclDataBuffer* dataBuffer)
{
    if (!IsLive(dataset) || dataBuffer == nullptr) return ACL_ERROR_INVALID_PARAM;
    dataset->buffers.push_back(dataBuffer);
    return ACL_SUCCESS;
}

size_t aclmdlGetDatasetNumBuffers(const aclmdlDataset* dataset)
{
    return IsLive(dataset) ? dataset->buffers.size() : 0;
}

aclDataBuffer* aclmdlGetDatasetBuffer(const aclmdlDataset* dataset, size_t index)
{
    return index < aclmdlGetDatasetNumBuffers(dataset) ? dataset->buffers[index] : nullptr;
}

aclmdlDesc* aclmdlCreateDesc() { return Keep(aclmdlDesc{}); }
aclError aclmdlDestroyDesc(aclmdlDesc* modelDesc) { return DestroyLive(modelDesc); }

size_t aclmdlGetNumInputs(aclmdlDesc* modelDesc) { return CountOf(modelDesc, kInputs); }
size_t aclmdlGetNumOutputs(aclmdlDesc* modelDesc) { return CountOf(modelDesc, kOutputs); }

size_t aclmdlGetInputSizeByIndex(aclmdlDesc* modelDesc, size_t index)
{
    return aclGetTensorDescSize(TensorOf(modelDesc, kInputs, index));
}

size_t aclmdlGetOutputSizeByIndex(aclmdlDesc* modelDesc, size_t index)
{
    return aclGetTensorDescSize(TensorOf(modelDesc, kOutputs, index));
}

const char* aclmdlGetInputNameByIndex(const aclmdlDesc* modelDesc, size_t index)
{
    return NameOf(TensorOf(modelDesc, kInputs, index));
}

const char* aclmdlGetOutputNameByIndex(const aclmdlDesc* modelDesc, size_t index)
{
    return NameOf(TensorOf(modelDesc, kOutputs, index));
}

aclFormat aclmdlGetInputFormat(const aclmdlDesc* modelDesc, size_t index)
{
    return aclGetTensorDescFormat(TensorOf(modelDesc, kInputs, index));
}

aclFormat aclmdlGetOutputFormat(const aclmdlDesc* modelDesc, size_t index)
{
    return aclGetTensorDescFormat(TensorOf(modelDesc, kOutputs, index));
}

aclDataType aclmdlGetInputDataType(const aclmdlDesc* modelDesc, size_t index)
{
    return aclGetTensorDescType(TensorOf(modelDesc, kInputs, index));
}

aclDataType aclmdlGetOutputDataType(const aclmdlDesc* modelDesc, size_t index)
{
    return aclGetTensorDescType(TensorOf(modelDesc, kOutputs, index));
}

aclError aclmdlGetInputDims(const aclmdlDesc* modelDesc, size_t index, aclmdlIODims* dims)
{
    return GetDims(TensorOf(modelDesc, kInputs, index), dims);
}

aclError aclmdlGetInputDimsV2(const aclmdlDesc* modelDesc, size_t index, aclmdlIODims* dims)
{
    return aclmdlGetInputDims(modelDesc, index, dims);
}

aclError aclmdlGetOutputDims(const aclmdlDesc* modelDesc, size_t index, aclmdlIODims* dims)
{
    return GetDims(TensorOf(modelDesc, kOutputs, index), dims);
}

aclError aclmdlGetCurOutputDims(const aclmdlDesc* modelDesc, size_t index, aclmdlIODims* dims)
{
    return aclmdlGetOutputDims(modelDesc, index, dims);
}

aclError aclmdlGetInputIndexByName(const aclmdlDesc* modelDesc, const char* name, size_t* index)
{
    return GetIndex(modelDesc, kInputs, name, index);
}

aclError aclmdlGetOutputIndexByName(const aclmdlDesc* modelDesc, const char* name, size_t* index)
{
    return GetIndex(modelDesc, kOutputs, name, index);
}

aclError aclmdlGetDynamicBatch(const aclmdlDesc* modelDesc, aclmdlBatch* batch)
{
    return ListNoChoices(modelDesc, batch);
}

aclError aclmdlGetDynamicHW(const aclmdlDesc* modelDesc, size_t /*index*/, aclmdlHW* hw)
{
    return ListNoChoices(modelDesc, hw);
}

aclError aclmdlGetInputDynamicGearCount(const aclmdlDesc* modelDesc, size_t /*index*/, size_t* gearCount)
{
    return ListNoChoices(modelDesc, gearCount);
}
