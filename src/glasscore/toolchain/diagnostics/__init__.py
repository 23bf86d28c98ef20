"""Turns what the compiler and the linker print into findings."""
