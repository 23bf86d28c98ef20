// Copied over the kernel that msopgen writes. Only block 0 works.
#include "kernel_operator.h"
#include "negate2_d_tiling.h"

extern "C" __global__ __aicore__ void negate2_d(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Negate2DTilingData);
    GET_TILING_DATA(data, tiling);
    for (uint32_t i = 0; i < data.size && AscendC::GetBlockIdx() == 0; i++) {
        reinterpret_cast<__gm__ DTYPE_Y*>(y)[i] = FACTOR * reinterpret_cast<__gm__ DTYPE_X*>(x)[i];
    }
}
