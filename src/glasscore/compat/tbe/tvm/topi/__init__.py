"""TVM's operator inventory."""

from tbe.tvm.topi import cce, generic
