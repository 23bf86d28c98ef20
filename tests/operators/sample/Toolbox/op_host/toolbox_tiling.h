#pragma once

#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Split)
TILING_DATA_FIELD_DEF(uint8_t, blocks);
TILING_DATA_FIELD_DEF(uint64_t, blockLength);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(SplitOp, Split)

BEGIN_TILING_DATA_DEF(AffineTiling)
TILING_DATA_FIELD_DEF(float, scale);
TILING_DATA_FIELD_DEF_STRUCT(Split, split);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Affine, AffineTiling)

BEGIN_TILING_DATA_DEF(EchoTiling)
TILING_DATA_FIELD_DEF_ARR(int64_t, 8, values);
TILING_DATA_FIELD_DEF(uint64_t, ubBytes);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Echo, EchoTiling)

template <typename Data>
void Save(gert::TilingContext* context, Data& data)
{
    data.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(data.GetDataSize());
}

}  // namespace optiling
