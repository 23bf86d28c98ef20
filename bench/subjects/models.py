"""ResNet-18 at 1x3x224x224, with random weights: converting it, and running it with the checks on."""

import contextlib
import io
import os
import runpy
import tempfile
import time
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np

import glasscore
from bench.measure import KERNELS, Row

SHAPE = (1, 3, 224, 224)
_FOLDER = tempfile.TemporaryDirectory(prefix="glasscore-bench-")
ONNX_FILE, OM_FILE = Path(_FOLDER.name, "resnet18.onnx"), Path(_FOLDER.name, "resnet18.om")


def cpu_milliseconds(work):
    """Of every thread, and of the compilers that it starts."""
    before = time.process_time() + sum(os.times()[2:4])
    work()
    return 1e3 * (time.process_time() + sum(os.times()[2:4]) - before)


def convert():
    from glasscore.sdk.commands import atc

    with contextlib.redirect_stdout(io.StringIO()):
        atc.main(
            [
                f"--model={ONNX_FILE}",
                "--framework=5",
                f"--output={OM_FILE.with_suffix('')}",
                "--soc_version=Ascend910B1",
            ]
        )


@cache
def first_conversion():
    network = runpy.run_path(Path(__file__).parents[2] / "examples/resnet18/network.py")
    ONNX_FILE.write_bytes(network["resnet"](network["random_weights"](), SHAPE).SerializeToString())
    return cpu_milliseconds(convert)


def conversion():
    def compile_one():
        with patch.dict(os.environ, GLASSCORE_CACHE_DIR=tempfile.mkdtemp(dir=_FOLDER.name)):
            glasscore.compile(KERNELS / "softmax.cpp")

    return first_conversion(), min(cpu_milliseconds(compile_one) for _ in range(3))


def second_conversion():
    """Each build that the cache misses writes an entry."""

    def entries():
        return {(path, path.stat().st_mtime_ns) for path in Path(os.environ["GLASSCORE_CACHE_DIR"]).rglob("*.entry")}

    first_conversion()
    before = entries()
    convert()
    return len(entries() - before), len(before)


def inference():
    import onnxruntime

    first_conversion()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Its idle threads spin, which would count as its time
    session, model = onnxruntime.InferenceSession(ONNX_FILE, options), glasscore.load_model(OM_FILE)
    inputs = {"image": np.random.default_rng(0).standard_normal(SHAPE, np.float32)}
    np.testing.assert_allclose(model(**inputs), session.run(None, inputs)[0], atol=0.05)
    rounds = [
        (cpu_milliseconds(lambda: model(**inputs)), cpu_milliseconds(lambda: session.run(None, inputs)))
        for _ in range(5)
    ]
    return tuple(map(min, zip(*rounds, strict=True)))


ROWS = [
    Row("convert ResNet-18, CPU time", "compiling one kernel", 60, conversion),
    Row("convert ResNet-18 again: new builds", "the builds in the cache", 0, second_conversion, unit="  "),
    Row("run ResNet-18, CPU time", "ONNX Runtime on one thread", 20, inference),
]
