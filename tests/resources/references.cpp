#include "kernel_operator.h"

using namespace AscendC;

__global__ __aicore__ void through_references(GM_ADDR y)
{
    GlobalTensor<int32_t> out;
    out.SetGlobalBuffer((__gm__ int32_t*)y);
    LocalTensor<int32_t> local(TPosition::VECCALC, 0, 8);
#if FORM == 0
    for (int i = 0; i < 8; i++) local(i) = i;
    for (int i = 0; i < 8; i++) out(i) = local(i);
#else
    for (int i = 0; i < 8; i++) {
        int32_t& element = local(i);
        element = i;
    }
    DataCopy(out, local, 8);
#endif
}
