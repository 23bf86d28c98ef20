// A tensor as the functions of a TBE project's op_proto see it.
#pragma once

#include <utility>
#include <vector>

#include "graph/tensor.h"

namespace ge {

const std::vector<int64_t> UNKNOWN_SHAPE{UNKNOWN_DIM};
const std::vector<int64_t> UNKNOWN_RANK{UNKNOWN_DIM_NUM};

class TensorDesc {
public:
    using ShapeRange = std::vector<std::pair<int64_t, int64_t>>;

    TensorDesc() = default;
    explicit TensorDesc(const Shape& shape, Format format = FORMAT_ND, DataType type = DT_FLOAT)
        : shape_(shape), originShape_(shape), format_(format), originFormat_(format), type_(type)
    {
    }

    void Update(const Shape& shape, Format format = FORMAT_ND, DataType type = DT_FLOAT)
    {
        shape_ = shape;
        format_ = format;
        type_ = type;
    }

    Shape GetShape() const { return shape_; }
    Shape GetOriginShape() const { return originShape_; }
    Format GetFormat() const { return format_; }
    Format GetOriginFormat() const { return originFormat_; }
    DataType GetDataType() const { return type_; }
    int64_t GetRealDimCnt() const { return static_cast<int64_t>(shape_.GetDimNum()); }

    void SetShape(const Shape& shape) { shape_ = shape; }
    void SetOriginShape(const Shape& shape) { originShape_ = shape; }
    void SetFormat(Format format) { format_ = format; }
    void SetOriginFormat(Format format) { originFormat_ = format; }
    void SetDataType(DataType type) { type_ = type; }

    graphStatus GetShapeRange(ShapeRange& range) const
    {
        range = range_;
        return GRAPH_SUCCESS;
    }

    graphStatus SetShapeRange(const ShapeRange& range)
    {
        range_ = range;
        return GRAPH_SUCCESS;
    }

private:
    Shape shape_;
    Shape originShape_;
    Format format_ = FORMAT_ND;
    Format originFormat_ = FORMAT_ND;
    DataType type_ = DT_FLOAT;
    ShapeRange range_;
};

class Tensor {
public:
    Tensor() = default;
    Tensor(TensorDesc description, std::vector<uint8_t> data)
        : description_(std::move(description)), data_(std::move(data))
    {
    }

    TensorDesc GetTensorDesc() const { return description_; }

    graphStatus SetTensorDesc(const TensorDesc& description)
    {
        description_ = description;
        return GRAPH_SUCCESS;
    }

    const uint8_t* GetData() const { return data_.data(); }
    uint8_t* GetData() { return data_.data(); }
    size_t GetSize() const { return data_.size(); }

private:
    TensorDesc description_;
    std::vector<uint8_t> data_;
};

}  // namespace ge
