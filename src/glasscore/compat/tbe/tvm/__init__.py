"""The part of TVM that operators use."""

from glasscore.dsl.api.compute import abs_ as abs
from glasscore.dsl.api.compute import all_ as all
from glasscore.dsl.api.compute import any_ as any
from glasscore.dsl.api.compute import (
    ceil,
    compute,
    exp,
    floor,
    floordiv,
    floormod,
    log,
    placeholder,
    reduce_axis,
    rsqrt,
    select,
    sigmoid,
    sqrt,
    tanh,
    trunc,
)
from glasscore.dsl.api.compute import max_ as max
from glasscore.dsl.api.compute import min_ as min
from glasscore.dsl.api.compute import round_ as round
from glasscore.dsl.api.compute import select as if_then_else
from glasscore.dsl.api.compute import sum_ as sum
from glasscore.dsl.api.debug import Device as cpu
from glasscore.dsl.api.debug import tvm_build as build
from glasscore.dsl.api.dynamic import scope as tag_scope
from glasscore.dsl.api.dynamic import var
from glasscore.dsl.api.missing import Missing
from glasscore.dsl.api.schedule import auto_schedule as create_schedule
from glasscore.dsl.ir.expr import const
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import Symbolic as Var
from tbe.tvm import expr, nd, target, tensor, testing, topi
from tbe.tvm import expr as tir

call_extern = Missing("tvm.call_extern")
decl_buffer = Missing("tvm.decl_buffer")
extern = Missing("tvm.extern")
ir_builder = Missing("tvm.ir_builder")
lower = Missing("tvm.lower")
thread_axis = Missing("tvm.thread_axis")
