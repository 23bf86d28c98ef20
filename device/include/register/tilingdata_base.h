// Tiling structs that are declared with macros. An object's bytes are its serialised form, and the class can list its
// fields, from which the kernel's struct is generated. C++11, and no std::string, so either string ABI will do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace glasscore {
namespace tiling {

struct Layout;

struct Field {
    const char* name;
    size_t offset;
    size_t size;         // of one element
    size_t length;       // 0 unless the field is an array
    char kind;           // as in NumPy: 'i', 'u', 'f', 'b', or 'V' for a nested struct
    Layout (*nested)();  // null unless the field is a struct
};

struct Layout {
    const char* name;
    const char* file;
    size_t size;
    std::vector<Field> fields;
};

template <typename T>
constexpr char KindOf()
{
    return std::is_same<T, bool>::value       ? 'b'
           : std::is_floating_point<T>::value ? 'f'
           : std::is_signed<T>::value         ? 'i'
                                              : 'u';
}

template <int kNumber>
struct Index {};

template <typename Data>
void ListFields(std::vector<Field>&, Index<0>)
{
}

template <typename Data, int kNumber>
void ListFields(std::vector<Field>& fields, Index<kNumber>)
{
    ListFields<Data>(fields, Index<kNumber - 1>());
    fields.push_back(Data::GlasscoreField(Index<kNumber>()));
}

// A template, so that a struct nested first shares no base with its holder and stays at offset 0.
template <typename Data>
class Serialisable {
public:
    size_t GetDataSize() const { return EndOf(Index<Data::kGlasscoreFields>()); }

    // Saves nothing if the data does not fit.
    void SaveToBuffer(void* buffer, size_t capacity) const
    {
        if (buffer != nullptr && capacity >= GetDataSize()) {
            std::memcpy(buffer, static_cast<const Data*>(this), GetDataSize());
        }
    }

    static Layout GlasscoreLayout()
    {
        Layout layout = {Data::GlasscoreName(), Data::GlasscoreFile(), sizeof(Data), {}};
        ListFields<Data>(layout.fields, Index<Data::kGlasscoreFields>());
        return layout;
    }

private:
    static size_t EndOf(Index<0>) { return 0; }

    template <int kLast>
    static size_t EndOf(Index<kLast> last)
    {
        const Field field = Data::GlasscoreField(last);
        return field.offset + field.size * (field.length == 0 ? 1 : field.length);
    }
};

struct Registration {
    const char* op_type;
    Layout (*layout)();
};

// Hidden, so that each library keeps its own list.
__attribute__((visibility("hidden"))) inline std::vector<Registration>& Registrations()
{
    static std::vector<Registration> registrations;
    return registrations;
}

inline bool Register(const char* op_type, Layout (*layout)())
{
    Registrations().push_back({op_type, layout});
    return true;
}

}  // namespace tiling
}  // namespace glasscore

#define GLASSCORE_TILING_FIELD(member, name, type, length, kind, nested)                                       \
    static ::glasscore::tiling::Field GlasscoreField(::glasscore::tiling::Index<__COUNTER__ - kGlasscoreBase>) \
    {                                                                                                          \
        return {name, offsetof(GlasscoreSelf, member), sizeof(type), length, kind, nested};                    \
    }

#define BEGIN_TILING_DATA_DEF(class_name)                                     \
    class class_name : public ::glasscore::tiling::Serialisable<class_name> { \
    public:                                                                   \
        using GlasscoreSelf = class_name;                                     \
        enum : int { kGlasscoreBase = __COUNTER__ };                          \
        static const char* GlasscoreName() { return #class_name; }            \
        static const char* GlasscoreFile() { return __FILE__; }

#define TILING_DATA_FIELD_DEF(data_type, field_name)                  \
    data_type field_name##_{};                                        \
    void set_##field_name(data_type value) { field_name##_ = value; } \
    data_type get_##field_name() const { return field_name##_; }      \
    GLASSCORE_TILING_FIELD(field_name##_, #field_name, data_type, 0, ::glasscore::tiling::KindOf<data_type>(), nullptr)

#define TILING_DATA_FIELD_DEF_ARR(arr_type, arr_size, field_name)                                                 \
    arr_type field_name##_[arr_size]{};                                                                           \
    void set_##field_name(const arr_type* values) { std::memmove(field_name##_, values, sizeof(field_name##_)); } \
    arr_type* get_##field_name() { return field_name##_; }                                                        \
    const arr_type* get_##field_name() const { return field_name##_; }                                            \
    GLASSCORE_TILING_FIELD(field_name##_, #field_name, arr_type, static_cast<size_t>(arr_size),                   \
                           ::glasscore::tiling::KindOf<arr_type>(), nullptr)

// A nested struct starts on an 8-byte boundary.
#define TILING_DATA_FIELD_DEF_STRUCT(struct_type, field_name) \
    alignas(8) struct_type field_name;                        \
    GLASSCORE_TILING_FIELD(field_name, #field_name, struct_type, 0, 'V', &struct_type::GlasscoreLayout)

#define END_TILING_DATA_DEF                                             \
    enum : int { kGlasscoreFields = __COUNTER__ - kGlasscoreBase - 1 }; \
    }                                                                   \
    ;

#define REGISTER_TILING_DATA_CLASS(op_type, class_name)                                   \
    static const bool glasscore_tiling_##op_type##_##class_name __attribute__((unused)) = \
        ::glasscore::tiling::Register(#op_type, &class_name::GlasscoreLayout);
