"""The early home of the checks."""

from tbe.tvm.topi.cce import util
