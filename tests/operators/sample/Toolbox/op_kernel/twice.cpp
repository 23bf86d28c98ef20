// Doubles x in place, several times over. The key's kernel type puts it on a cube core.
#include "kernel_operator.h"
#include "twice_keys.h"

template <typename T, int ROUNDS, bool NEGATE>
__global__ __aicore__ void twice(GM_ADDR x, GM_ADDR x_ref, GM_ADDR workspace, GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(TwiceTiling);
    GET_TILING_DATA(data, tiling);
    if ASCEND_IS_AIV {
        return;
    }
    AscendC::GlobalTensor<T> from, to;
    from.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x), data.length);
    to.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x_ref), data.length);
    for (uint32_t i = 0; i < data.length; i++) to.SetValue(i, from.GetValue(i) * (NEGATE ? -1 : 1) * (1 << ROUNDS));
}
