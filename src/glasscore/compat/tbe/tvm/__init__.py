"""The part of TVM that operators use."""

from glasscore.dsl.api.compute import abs_ as abs, all_ as all, any_ as any, ceil, compute, exp, floor, floordiv, floormod, log, max_ as max, min_ as min, placeholder, reduce_axis, round_ as round, rsqrt, select, select as if_then_else, sigmoid, sqrt, sum_ as sum, tanh, trunc
from glasscore.dsl.api.debug import Device as cpu, tvm_build as build
from glasscore.dsl.api.dynamic import scope as tag_scope, var
from glasscore.dsl.api.missing import Missing
from glasscore.dsl.api.schedule import auto_schedule as create_schedule
from glasscore.dsl.ir.expr import const
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.sizes import Symbolic as Var
from tbe.tvm import expr, expr as tir, nd, target, tensor, testing, topi

call_extern = Missing("tvm.call_extern")
decl_buffer = Missing("tvm.decl_buffer")
extern = Missing("tvm.extern")
ir_builder = Missing("tvm.ir_builder")
lower = Missing("tvm.lower")
thread_axis = Missing("tvm.thread_axis")
