// The inputs, outputs and attributes of an OpDef.
#pragma once

#include <deque>
#include <type_traits>
#include <vector>

#include "glasscore/operators/notes.h"
#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ops {

enum Option { IGNORE = 0, OPTIONAL = 1, REQUIRED = 2, DYNAMIC = 3, VIRTUAL = 4 };
enum class DependScope : uint32_t { ALL, TILING };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
    ScalarVar() = default;
    template <typename T>
    ScalarVar(ScalarType /*type*/, T given)
        : isReal(std::is_floating_point<T>::value),
          integer(isReal ? 0 : static_cast<int64_t>(given)),
          real(static_cast<float>(given))
    {
    }

    bool isReal = false;
    int64_t integer = 0;
    float real = 0;
};

}  // namespace ops

namespace glasscore {
namespace operators {

// A part of an OpDef whose calls are chained.
template <typename Self>
class Described {
public:
    Notes notes;

protected:
    template <typename T>
    Self& Note(const char* key, const T& value)
    {
        notes.Add(key, value);
        return Ignore();
    }

    template <typename Enum>
    Self& NoteEnums(const char* key, const std::vector<Enum>& values)
    {
        notes.AddEnums(key, values);
        return Ignore();
    }

    // For what changes no result.
    Self& Ignore() { return static_cast<Self&>(*this); }
};

template <typename Self>
class Named : public Described<Self> {
public:
    explicit Named(const char* name) : name_(name) { this->notes.Add("name", name); }

    const ge::AscendString& GetName() const { return name_; }
    Self& Version(uint32_t version) { return this->Note("version", int64_t{version}); }
    Self& Comment(const char* /*comment*/) { return this->Ignore(); }

private:
    ge::AscendString name_;
};

// The part with this name, which is new if there was none.
template <typename Part>
Part& PartNamed(std::deque<Part>& parts, const char* name, const char* file, int line)
{
    for (Part& part : parts) {
        if (part.GetName() == name) return part;
    }
    parts.emplace_back(name);
    parts.back().notes.Add("file", file);
    parts.back().notes.Add("line", int64_t{line});
    return parts.back();
}

}  // namespace operators
}  // namespace glasscore

namespace ops {

class OpParamDef : public glasscore::operators::Named<OpParamDef> {
public:
    using Named::Named;

    OpParamDef& ParamType(Option type) { return Note("option", int64_t{type}); }
    OpParamDef& DataType(const std::vector<ge::DataType>& types) { return NoteEnums("dtypes", types); }
    OpParamDef& DataTypeList(const std::vector<ge::DataType>& types) { return NoteEnums("dtypes_list", types); }
    OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>& types) { return NoteEnums("built_dtypes", types); }
    OpParamDef& Format(const std::vector<ge::Format>& formats) { return NoteEnums("formats", formats); }
    OpParamDef& FormatList(const std::vector<ge::Format>& formats) { return NoteEnums("formats_list", formats); }
    OpParamDef& FormatForBinQuery(const std::vector<ge::Format>& formats)
    {
        return NoteEnums("built_formats", formats);
    }
    OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*formats*/) { return Ignore(); }

    OpParamDef& Follow(const char* input, FollowType type = FollowType::ALL)
    {
        if (type == FollowType::ALL || type == FollowType::DTYPE) Note("dtypes_of", input);
        if (type == FollowType::ALL || type == FollowType::FORMAT) Note("formats_of", input);
        if (type == FollowType::ALL || type == FollowType::SHAPE) Note("shape_of", input);
        return *this;
    }

    OpParamDef& ValueDepend(Option option, DependScope /*scope*/ = DependScope::ALL)
    {
        return Note("value_depend", option != IGNORE);
    }
    OpParamDef& Scalar() { return Note("form", "scalar"); }
    OpParamDef& ScalarList() { return Note("form", "scalar_list"); }
    OpParamDef& To(ge::DataType type) { return Note("to", int64_t{type}); }
    OpParamDef& To(const char* input) { return Note("to", input); }
    OpParamDef& AutoContiguous() { return Note("strided", "copied"); }
    OpParamDef& IgnoreContiguous() { return Note("strided", "ignored"); }
    OpParamDef& OutputShapeDependOnCompute() { return Note("computed_shape", true); }

    OpParamDef& InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
    OpParamDef& InitValue(const ScalarVar& value) { return InitValue(std::vector<ScalarVar>(1, value)); }
    OpParamDef& InitValue(const std::vector<ScalarVar>& values)
    {
        std::vector<int64_t> integers;
        std::vector<float> reals;
        for (const ScalarVar& value : values) {
            integers.push_back(value.integer);
            reals.push_back(value.real);
        }
        return Note("initial_integers", integers).Note("initial_reals", reals);
    }
};

class OpAttrDef : public glasscore::operators::Named<OpAttrDef> {
public:
    using Named::Named;

    OpAttrDef& AttrType(Option type) { return Note("option", int64_t{type}); }

    OpAttrDef& Bool() { return Note("type", "bool"); }
    OpAttrDef& Float() { return Note("type", "float"); }
    OpAttrDef& Int() { return Note("type", "int"); }
    OpAttrDef& String() { return Note("type", "string"); }
    OpAttrDef& ListBool() { return Note("type", "list_bool"); }
    OpAttrDef& ListFloat() { return Note("type", "list_float"); }
    OpAttrDef& ListInt() { return Note("type", "list_int"); }
    OpAttrDef& ListListInt() { return Note("type", "list_list_int"); }

    OpAttrDef& Bool(bool value) { return Bool().Note("default", value); }
    OpAttrDef& Float(float value) { return Float().Note("default", value); }
    OpAttrDef& Int(int64_t value) { return Int().Note("default", value); }
    OpAttrDef& String(const char* value) { return String().Note("default", value); }
    OpAttrDef& ListBool(const std::vector<bool>& value) { return ListBool().Note("default", value); }
    OpAttrDef& ListFloat(const std::vector<float>& value) { return ListFloat().Note("default", value); }
    OpAttrDef& ListInt(const std::vector<int64_t>& value) { return ListInt().Note("default", value); }
    OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& value)
    {
        return ListListInt().Note("default", value);
    }
};

}  // namespace ops
