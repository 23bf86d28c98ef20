"""Tells a program that is written for the vendor's CPU-debug mode alone."""

import re


def needs_cpu_debug(source: bytes) -> bool:
    """Whether the CPU-debug interface is used outside every #if on the macros of that mode."""
    guards: list[bool] = []
    for line in re.sub(rb"//[^\n]*|/\*.*?\*/", b"", source, flags=re.DOTALL).splitlines():
        if directive := re.match(rb"\s*#\s*(if|elif|endif)", line):
            guarded = directive[1] != b"if" and bool(guards) and guards.pop()
            if directive[1] != b"endif":
                guards.append(guarded or b"ASCENDC_CPU_DEBUG" in line or b"__CCE_KT_TEST__" in line)
        elif re.search(rb"ICPU_RUN_KF|tikicpulib\.h", line) and not any(guards):
            return True
    return False
