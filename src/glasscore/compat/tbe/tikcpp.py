"""Builds an Ascend C file into kernel_meta/."""

from glasscore.operators.op_info.compile_op import compile_op
