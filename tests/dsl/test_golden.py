"""The emitted code, as files that are also run. UPDATE_GOLDEN=1 rewrites them."""

import os
from pathlib import Path

import numpy as np
import pytest
from dsl.dsl_bench import Case, program_of, run, whole_numbers
from tbe import dsl

from glasscore.dsl.runner import BuiltKernel

GOLDEN = Path(__file__).parent / "golden"


def softmax(x):
    weights = dsl.vexp(dsl.vsub(x, dsl.broadcast(dsl.reduce_max(x, -1, keepdims=True), x.shape)))
    return dsl.vdiv(weights, dsl.broadcast(dsl.reduce_sum(weights, -1, keepdims=True), x.shape))


x, y = whole_numbers((300, 1001), "float16"), whole_numbers((300, 1001), "float16", seed=1)
logits = whole_numbers((200, 512))
a, b = whole_numbers((100, 70), "float16"), whole_numbers((70, 90), "float16")

CASES = {
    "add": ("Ascend910B1", Case(dsl.vadd, [x, y], x + y)),
    "column_max": ("Ascend310B4", Case(lambda t: dsl.reduce_max(t, 0), [x], x.max(0))),
    "softmax": ("Ascend910B1", Case(softmax, [logits], np.exp(logits) / np.exp(logits).sum(-1, keepdims=True), 1e-6)),
    "matmul_relu": ("Ascend910B1", Case(lambda s, t: dsl.vrelu(dsl.matmul(s, t)), [a, b], np.maximum(a @ b, 0))),
}


@pytest.mark.parametrize("name", CASES)
def test_source_is_the_golden_file_and_runs(name):
    soc, case = CASES[name]
    program, path = program_of(case, name, soc), GOLDEN / f"{name}.asc"
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_text(program.source)
    assert program.source == path.read_text()
    run(BuiltKernel(program, path, strict=True, auto_sync=False), case.inputs, case.expected, case.tolerance)
