"""Builds many DSL graphs as one source file, since the C++ compiler's start is most of a small kernel's cost."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tbe import tvm

from glasscore.chips import find_chip
from glasscore.dsl.compiler import compile_graph
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.sizes import evaluate
from glasscore.dsl.options import Overrides
from glasscore.dsl.runner import BuiltKernel

CHIPS = ["Ascend910B1", "Ascend310B4"]


@dataclass
class Case:
    """`graph` takes a placeholder for each input. `expected` comes from NumPy. Either may give a list."""

    graph: object
    inputs: list
    expected: object
    tolerance: float = 0
    overrides: Overrides | None = None
    unknown: object = ()  # Wherever an input has one of these extents, it is a variable


def listed(items):
    return list(items) if isinstance(items, list | tuple) else [items]


def placeholders(arrays, unknown=()):
    shapes = [[tvm.var(f"n{each}") if each in unknown else each for each in array.shape] for array in arrays]
    return [tvm.placeholder(shapes[index], array.dtype.name, f"x{index}") for index, array in enumerate(arrays)]


def program_of(case, name, soc):
    inputs = placeholders(case.inputs, case.unknown)
    return compile_graph([*inputs, *listed(case.graph(*inputs))], name, find_chip(soc), case.overrides)


def build_together(programs, **options):
    """A kernel for each program, by name. They are strict, so a warning fails a test."""
    parts = ['#include "kernel_operator.h"\n']
    for program in programs:
        body = re.sub(r'#include .*\n|extern "C" ', "", program.source)
        parts.append(f"namespace of_{program.name} {{\n{body}}}\n")
    text = "".join(parts)
    path = Path(os.environ["GLASSCORE_CACHE_DIR"], "dsl-tests", hashlib.sha256(text.encode()).hexdigest()[:16] + ".cpp")
    if not path.is_file():
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = path.with_suffix(f".{os.getpid()}")
        scratch.write_text(text)
        scratch.replace(path)
    return {each.name: BuiltKernel(each, path, strict=True, timeout=120, **options) for each in programs}


def run(kernel, inputs, expected, tolerance=0):
    expected = [np.atleast_1d(each) for each in listed(expected)]
    outputs = [np.zeros(each.shape, each.dtype) for each in expected]
    launch = kernel(*(np.ascontiguousarray(each) for each in inputs), *outputs)
    assert not launch.findings
    for got, want in zip(outputs, expected, strict=True):
        if tolerance:
            np.testing.assert_allclose(got.astype(np.float64), want.astype(np.float64), tolerance, tolerance)
        else:
            np.testing.assert_array_equal(got, want)
    return launch


class Bench:
    """Named cases, built once for each chip and each setting of auto-sync."""

    def __init__(self, cases):
        self.cases = cases
        self._built = {}

    def check(self, name, soc, auto_sync=False):
        if (soc, auto_sync) not in self._built:
            programs = [program_of(case, each, soc) for each, case in self.cases.items()]
            shapes = {each.name: [argument.shape for argument in each.arguments] for each in programs}
            self._built[soc, auto_sync] = build_together(programs, soc=soc, auto_sync=auto_sync), shapes
        kernels, shapes = self._built[soc, auto_sync]
        case = self.cases[name]
        values = {f"n{each}": each for each in case.unknown}
        results = [tuple(evaluate(each, values) for each in shape) for shape in shapes[name][len(case.inputs) :]]
        assert results == [np.atleast_1d(each).shape for each in listed(case.expected)]
        return run(kernels[name], case.inputs, case.expected, case.tolerance)


def whole_numbers(shape, dtype="float32", low=-8, high=9, seed=0):
    """Sums and products of these are exact, in any order."""
    rng = np.random.default_rng([seed, *np.atleast_1d(shape)])
    return rng.integers(low, high, shape).astype(dtypes.numpy_type(dtype))
