// y[i] = x[i] + slope * i, for the first `count` elements.
#include "ramp.h"

#include "kernel_operator.h"

__aicore__ inline void AddRamp(GM_ADDR x, GM_ADDR y, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(RampTiling);
    GET_TILING_DATA(data, tiling);
    for (int32_t i = 0; i < static_cast<int32_t>(data.count); i++) {
        reinterpret_cast<__gm__ float*>(y)[i] = reinterpret_cast<__gm__ float*>(x)[i] + data.slope * i;
    }
}

extern "C" __global__ __aicore__ void ramp(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) { AddRamp(x, y, tiling); }
extern "C" __global__ __aicore__ void neg(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) { AddRamp(x, y, tiling); }
