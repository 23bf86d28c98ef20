"""Runs what the toolchain built: programs in their own process, kernels in this one."""
