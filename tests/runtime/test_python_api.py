import array
import ctypes
import os
import pickle
import signal
import threading
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from harness import assert_marked, compile_kernels
from hypothesis import given
from hypothesis import strategies as st

import glasscore

KERNELS = Path(__file__).with_name("kernels.cpp")


def kernels(**options):
    return compile_kernels(KERNELS, defines={"ANSWER": 42}, **options)


def copy_words(x, y, stored=64, **options):
    return kernels()["copy<uint32_t, 64>"][1](x, y, stored, **options)


class OnlyDLPack:
    def __init__(self, tensor):
        self.__dlpack__ = tensor.__dlpack__


class OldDLPack:
    def __init__(self, tensor):
        self.__dlpack__ = lambda: tensor.__dlpack__()


@given(
    st.booleans(),
    st.integers(-128, 127),
    st.integers(0, 65535),
    st.integers(-(2**31), 2**31 - 1),
    st.integers(0, 2**64 - 1),
)
def test_integers_arrive_as_their_real_types(a, b, c, d, e):
    out = np.zeros(5, np.int64)
    kernels().integers[1](out, np.bool_(a), b, np.int64(c), d, e)
    assert [*out[:4], out.view(np.uint64)[4]] == [a, b, c, d, e]


@given(st.floats(-60000, 60000))
def test_reals_are_rounded_to_their_real_types(value):
    out = np.zeros(8, np.uint8)
    kernels().reals[1](out, value, np.float32(value), value)
    expected = np.float16(value), np.float32(value).astype(ml_dtypes.bfloat16), np.float32(value)
    assert out.tobytes() == b"".join(np.array(each).tobytes() for each in expected)


@pytest.mark.parametrize(
    ("kernel", "values", "error", "text"),
    [
        ("integers", (True, 1, 1), TypeError, r"integers\(out, a, b, c, d, e\) takes 6 arguments, but was given 4"),
        ("integers", (True, 1.0, 1, 1, 1), TypeError, r"parameter 3 \(b\) takes an integer, not float"),
        ("integers", (True, 128, 1, 1, 1), OverflowError, "from -128 to 127"),
        ("integers", (True, 1, -1, 1, 1), OverflowError, "from 0 to 65535"),
        ("integers", (2, 1, 1, 1, 1), OverflowError, "from 0 to 1"),
        ("reals", ("1", 1, 1), TypeError, "takes a real number, not str"),
        ("reals", (np.ones(1), 1, 1), TypeError, "takes a real number, not ndarray"),
        ("reals", (70000, 1, 1), OverflowError, "is half"),
        ("reals", (1, 1e39, 1), OverflowError, "is bfloat16"),
        ("reals", (1, 1, 1e39), OverflowError, "is float"),
        ("by_value", (bytes(9),), TypeError, "struct of 12 bytes"),
        ("by_value", (3,), TypeError, "is a struct"),
        ("is_null", ([1.0],), TypeError, "takes an array or None, not list"),
        ("is_null", (np.float32(1),), TypeError, "not a float32 scalar"),
        ("is_null", (np.ones(4),), TypeError, "takes an array of float32, not of float64"),
        ("is_null", (OnlyDLPack(np.ones(4)),), TypeError, "takes an array of float32, not of float64"),
        ("is_null", (np.ones(4, ">f4"),), TypeError, "byte order"),
        ("is_null", (np.ones(4, object),), TypeError, "array of numbers"),
        ("is_null", (np.ones((4, 4), np.float32).T,), ValueError, "C-contiguous"),
        ("is_null", (OnlyDLPack(np.ones(8, np.float32)[::2]),), ValueError, "C-contiguous"),
    ],
)
def test_a_wrong_argument_is_refused_by_name(kernel, values, error, text):
    with pytest.raises(error, match=text):
        kernels()[kernel][1](np.zeros(8, np.int64), *values)


class Tiling(ctypes.Structure):
    _fields_ = (("flag", ctypes.c_uint8), ("length", ctypes.c_uint32), ("scale", ctypes.c_float))


RECORD = np.array([(1, 9, 0.5)], np.dtype([("flag", "u1"), ("length", "u4"), ("scale", "f4")], align=True))


@pytest.mark.parametrize("tiling", [Tiling(1, 9, 0.5), RECORD, RECORD[0], RECORD.tobytes()], ids=type)
def test_a_struct_is_passed_by_value(tiling):
    out = np.zeros(1, np.float32)
    kernels().by_value[1](out, tiling)
    assert out[0] == 5


@pytest.mark.parametrize(("optional", "expected"), [(None, 1), (np.ones(1, np.float32), 0)])
def test_none_is_a_null_pointer(optional, expected):
    out = np.full(1, -1, np.int32)
    kernels().is_null[1](out, optional)
    assert out[0] == expected


@pytest.mark.parametrize("wrap", [np.asarray, OnlyDLPack, OldDLPack, memoryview])
def test_arrays_are_used_in_place(wrap):
    x, y = np.arange(128, dtype=np.uint32), np.zeros((3, 64), np.uint32)
    out = wrap(y[1])
    launch = copy_words(wrap(x[64:]), out, outputs=[out])
    assert (launch.block_dim, launch.findings) == (1, [])
    assert np.array_equal(y, [np.zeros(64), x[64:], np.zeros(64)])


def test_plain_buffers_and_bfloat16_arrays_work():
    x, y = np.arange(64).astype(ml_dtypes.bfloat16), array.array("H", bytes(128))
    kernels()["copy<half,64>"][1](x, y, 64)
    assert y.tobytes() == x.tobytes()


def test_a_read_only_array_is_not_written():
    y = bytes(256)
    with pytest.raises(glasscore.KernelError):
        copy_words(np.ones(64, np.uint32), y)
    assert y == bytes(256)


def test_outputs_must_be_written_in_full():
    x, y = np.ones(64, np.uint32), np.zeros(64, np.uint32)
    assert copy_words(x, y, 32).findings == []
    with pytest.raises(glasscore.KernelError, match="unwritten-output"):
        copy_words(x, y, 32, outputs=[y])
    with pytest.raises(ValueError, match="not among the arguments"):
        copy_words(x, y, outputs=[y.copy()])
    with pytest.raises(TypeError, match="a list of arrays"):
        copy_words(x, y, outputs=y)


def test_an_error_raises_with_its_findings_and_launch():
    with pytest.raises(glasscore.KernelError) as raised:
        copy_words(np.ones(64, np.uint32), np.zeros(128, np.uint32), 128)
    error = pickle.loads(pickle.dumps(raised.value))
    assert "queue" in assert_marked(error.findings, KERNELS, "local-out-of-bounds").message
    assert error.launch.findings == error.findings
    assert "DataCopy(yGm, tile, stored);" in str(error)


def test_a_warning_raises_only_when_strict():
    x, y = np.ones(64, np.uint32), np.zeros(64, np.uint32)
    with pytest.warns(glasscore.KernelWarning, match="copy-truncated") as caught:
        launch = kernels(strict=False)["copy<uint32_t, 64>"][1](x, y, 9)
    assert caught[0].filename == __file__
    assert assert_marked(launch.findings, KERNELS, "copy-truncated").severity == "warning"
    with pytest.raises(glasscore.KernelError, match="copy-truncated"):
        copy_words(x, y, 9)


def test_what_a_kernel_prints_is_kept_and_shown(capfd):
    launch = kernels().greet[2]()
    assert launch.output == capfd.readouterr().out == "block 0 of 42\nblock 1 of 42\n"


def test_kernels_are_found_by_name():
    assert {"greet", "copy<half, 64>", "copy<uint32_t, 64>"} <= set(kernels())
    assert kernels()["copy<half>"] is kernels()["copy<half, 64>"]
    assert kernels()["copy<unsigned int, 64>"] is kernels()["copy<uint32_t,64>"]
    with pytest.raises(AttributeError, match="could be any of"):
        _ = kernels().copy
    with pytest.raises(AttributeError, match=r"no kernel named gret: .*greet"):
        _ = kernels().gret
    with pytest.raises(TypeError, match="block count"):
        kernels().greet()


def test_source_that_does_not_compile_raises():
    with pytest.raises(glasscore.CompileError, match="ANSWER") as raised:
        glasscore.compile(KERNELS)
    assert raised.value.findings[0].code == "compile-error"


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"jobs": 0}, ValueError),
        ({"timeout": float("nan")}, ValueError),
        ({"auto_sync": "off"}, TypeError),
        ({"soc": "Ascend911"}, glasscore.CompileError),
    ],
)
def test_a_bad_option_is_refused(options, error):
    with pytest.raises(error):
        glasscore.compile(KERNELS, **options)


def test_an_endless_kernel_times_out():
    module = kernels(timeout=0.3)
    with pytest.raises(glasscore.KernelError) as raised:
        module.endless[1]()
    assert_marked(raised.value.findings, KERNELS, "timeout")


def test_ctrl_c_from_a_python_thread_stops_an_endless_kernel():
    module = kernels()

    def interrupted_launch():
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        module.endless[1]()

    with pytest.raises(KeyboardInterrupt):
        interrupted_launch()
    assert module.greet[1]().findings == []
