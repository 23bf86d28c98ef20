"""The compute, schedule and build functions."""

from glasscore.dsl.api.compute import set_value
from glasscore.dsl.api.dynamic import OpPattern, classify, var, var_attr
from glasscore.dsl.api.dynamic import ignore as add_build_arg
from glasscore.dsl.api.dynamic import ignore as add_compile_info
from glasscore.dsl.api.dynamic import ignore as add_exclude_bound_var
from glasscore.dsl.api.dynamic import scope as compute
from glasscore.dsl.api.dynamic import scope as schedule
from glasscore.dsl.api.elementwise import (
    broadcast,
    cast_to,
    ceil,
    clip,
    floor,
    round,
    round_half_up,
    trunc,
    vabs,
    vadd,
    vaddrelu,
    vadds,
    vand,
    vaxpy,
    vcmp,
    vcmpsel,
    vdiv,
    vexp,
    vgcd,
    vlog,
    vlogic,
    vlrelu,
    vmadd,
    vmaddrelu,
    vmax,
    vmaxs,
    vmin,
    vmins,
    vmla,
    vmod,
    vmul,
    vmuls,
    vnot,
    vor,
    vrec,
    vrelu,
    vrsqrt,
    vsel,
    vsigmoid,
    vsignbit,
    vsqrt,
    vsub,
    vsubrelu,
    vtanh,
)
from glasscore.dsl.api.formats import convert_format
from glasscore.dsl.api.indexing import gather, gather_nd
from glasscore.dsl.api.missing import Missing
from glasscore.dsl.api.movement import concat, dilation, reshape, slice, split, transdata, transpose
from glasscore.dsl.api.pooling import pooling2d, pooling3d, reduce_window
from glasscore.dsl.api.products import conv, gemm, matmul
from glasscore.dsl.api.reductions import (
    reduce_all,
    reduce_any,
    reduce_max,
    reduce_mean,
    reduce_min,
    reduce_prod,
    reduce_sum,
    tuple_sum,
)
from glasscore.dsl.api.schedule import auto_schedule, build
from glasscore.dsl.api.segments import inplace_add, inplace_sub, inplace_update
from glasscore.dsl.api.sorting import sort, topk

conv2d_backprop_filter = Missing("conv2d_backprop_filter")
conv2d_backprop_input = Missing("conv2d_backprop_input")
conv3d = Missing("conv3d")
conv3d_backprop_filter = Missing("conv3d_backprop_filter")
conv3d_backprop_input = Missing("conv3d_backprop_input")
depthwise_conv2d = Missing("depthwise_conv2d")
depthwise_conv2d_backprop_filter = Missing("depthwise_conv2d_backprop_filter")
depthwise_conv2d_backprop_input = Missing("depthwise_conv2d_backprop_input")
max_pooling3d_grad_grad = Missing("max_pooling3d_grad_grad")
scatter = Missing("scatter")
scatter_nd = Missing("scatter_nd")
