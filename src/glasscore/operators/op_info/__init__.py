"""Operators that an op-info .ini file declares. See docs/deployment.md.

The kernel comes from a Python entry function (TBE), or is already in kernel_meta/. Shapes come from op_proto/.
"""
