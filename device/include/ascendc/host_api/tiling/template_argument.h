// Tiling keys that stand for a kernel's template arguments. The host declares and encodes them. The kernel's compiler
// needs only the names, since glasscore instantiates the kernel for the key of each launch.
#pragma once

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

// As in KernelMetaType.
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 2
#define ASCENDC_TPL_MIX_AIC_1_0 3
#define ASCENDC_TPL_MIX_AIC_1_1 4
#define ASCENDC_TPL_MIX_AIC_1_2 5
#define ASCENDC_TPL_AICORE 6
#define ASCENDC_TPL_VECTORCORE 7
#define ASCENDC_TPL_MIX_AICORE 8
#define ASCENDC_TPL_MIX_VECTOR_CORE 9

// Any type or format of that input or output. These are beyond any value that fits in a key.
#define ASCENDC_TPL_INPUT(index) (0x10000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (0x20000 + (index))

enum C_DataType {
#define GLASSCORE_DATA_TYPE(name, number, bits) C_##name = number,
#include "glasscore/operators/data_types.inc"
#undef GLASSCORE_DATA_TYPE
};

enum C_Format {
#define GLASSCORE_FORMAT(name, number) C_##name = number,
#include "glasscore/operators/formats.inc"
#undef GLASSCORE_FORMAT
};

#ifdef GLASSCORE_OPERATOR_KERNEL

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

#else

#include "glasscore/operators/template_keys.h"

#define GLASSCORE_TEMPLATE_PARAMETER(kind, name, bits, ...) \
    ::glasscore::operators::TemplateParameter { kind, #name, bits, ::glasscore::operators::Values(__VA_ARGS__) }

#define ASCENDC_TPL_DTYPE_DECL(name, ...) GLASSCORE_TEMPLATE_PARAMETER("number", name, 8, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) GLASSCORE_TEMPLATE_PARAMETER("type", name, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) GLASSCORE_TEMPLATE_PARAMETER("number", name, 8, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) GLASSCORE_TEMPLATE_PARAMETER("uint", name, bits, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) GLASSCORE_TEMPLATE_PARAMETER("bool", name, 1, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) GLASSCORE_TEMPLATE_PARAMETER("kernel_type", name, 8, __VA_ARGS__)

#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DATATYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_FORMAT_DECL
#define ASCENDC_TPL_UINT_SEL(name, ...) ASCENDC_TPL_UINT_DECL(name, 0, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_KERNEL_TYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) GLASSCORE_TEMPLATE_PARAMETER("kernel_type", , 0, __VA_ARGS__)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) GLASSCORE_TEMPLATE_PARAMETER("deterministic", , 0, __VA_ARGS__)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) GLASSCORE_TEMPLATE_PARAMETER("struct", , 0, 0)

#define ASCENDC_TPL_ARGS_DECL(op_type, ...) \
    static ::glasscore::operators::TemplateKeys glasscore_template_keys(#op_type, {__VA_ARGS__})
#define ASCENDC_TPL_ARGS_SEL(...) \
    ::glasscore::operators::TemplateParameters { __VA_ARGS__ }
#define ASCENDC_TPL_SEL(...)                                                \
    static const bool glasscore_template_selected __attribute__((unused)) = \
        glasscore_template_keys.Select({__VA_ARGS__})

#define GET_TPL_TILING_KEY(...) glasscore_template_keys.Encode(::glasscore::operators::Values(__VA_ARGS__))
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
