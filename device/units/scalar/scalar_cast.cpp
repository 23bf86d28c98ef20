#include "glasscore/abi/scalar.h"
#include "units/vector/convert.h"

namespace glasscore {

uint64_t rt::CastScalar(float value, DType to, RoundMode mode)
{
    uint64_t bits = 0;
    CastLanes(DType::Float, to, mode, {/*floats=*/false, /*integers=*/true}, &value, &bits, 1);
    return bits;
}

}  // namespace glasscore
