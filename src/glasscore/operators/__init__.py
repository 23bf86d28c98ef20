"""Operators: their prototypes, where they come from, and how a call becomes launches. See docs/operators.md.

A source of operators gives an `Implementation`, which turns a `Call` into a `Plan`. A plan is data: `execution.py` runs
it on arrays, and device/operators/plan.cpp on a C program's device memory. Only `operator.py` and `execution.py` import
NumPy at the start, so that the helper process of a C program (`server.py`) starts quickly.
"""
