#pragma once

#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

struct TwiceTiling {
    uint32_t length;
};

ASCENDC_TPL_ARGS_DECL(Twice, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT32),
                      ASCENDC_TPL_UINT_DECL(ROUNDS, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 1, 1, 3, 9, 5),
                      ASCENDC_TPL_BOOL_DECL(NEGATE, 0, 1), );

ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT, C_DT_INT32),
                                     ASCENDC_TPL_UINT_SEL(ROUNDS, ASCENDC_TPL_UI_LIST, 2, 5),
                                     ASCENDC_TPL_BOOL_SEL(NEGATE, 0, 1),
                                     ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIC_ONLY), ), );
