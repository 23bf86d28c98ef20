import hashlib
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from vector.elementwise_cases import case_of, cases
from vector.rounding import converted
from vector.workbench import (
    PLAIN,
    ZONE_BYTES,
    Form,
    Kind,
    Operand,
    assert_image,
    destinations,
    forms,
    random_image,
    sources,
    width_of,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def relu(values):
    return np.where(values <= 0, 0, values).astype(values.dtype)


def precisely(function):
    return lambda a, b, old: function(a.astype(np.float64)).astype(a.dtype)


def shift_left(a, b, old):
    sign = np.iinfo(a.dtype).min
    return ((a.astype(np.int64) << b).astype(a.dtype) & ~a.dtype.type(sign)) | (a & sign)


def rounding_shift(a, b, old):
    return ((a.astype(np.int64) + ((1 << int(b)) // 2 if a.dtype.kind == "i" else 0)) >> b).astype(a.dtype)


# NumPy rounds float16 after every operation, as the chip does.
FORMULAS = {
    "Abs": lambda a, b, old: np.abs(a),
    "Exp": precisely(np.exp),
    "Ln": precisely(np.log),
    "Reciprocal": lambda a, b, old: 1 / a,
    "Rsqrt": precisely(lambda a: 1 / np.sqrt(a)),
    "Sqrt": lambda a, b, old: np.sqrt(a),
    "Relu": lambda a, b, old: relu(a),
    "Not": lambda a, b, old: ~a,
    "Add Adds": lambda a, b, old: a + b,
    "Sub": lambda a, b, old: a - b,
    "Mul Muls MulCast": lambda a, b, old: a * b,
    "Div": lambda a, b, old: a / b,
    "Max Maxs": lambda a, b, old: np.maximum(a, b),
    "Min Mins": lambda a, b, old: np.minimum(a, b),
    "And": lambda a, b, old: a & b,
    "Or": lambda a, b, old: a | b,
    "AddRelu AddReluCast": lambda a, b, old: relu(a + b),
    "SubRelu SubReluCast": lambda a, b, old: relu(a - b),
    "FusedMulAdd": lambda a, b, old: a * old + b,
    "MulAddRelu FusedMulAddRelu": lambda a, b, old: relu(a * old + b),
    "MulAddDst Axpy": lambda a, b, old: a.astype(old.dtype) * b.astype(old.dtype) + old,
    "LeakyRelu": lambda a, b, old: np.where(a >= 0, a, a * b),
    "ShiftLeft": shift_left,
    "ShiftRight": lambda a, b, old: (a.astype(np.int64) >> b).astype(a.dtype),
    "RoundingShift": rounding_shift,
}
FORMULAS = {name: formula for names, formula in FORMULAS.items() for name in names.split()}
APPROXIMATE = {"Exp", "Ln", "Rsqrt"}
ARITHMETIC = cases("UNARY", "BINARY", "SCALAR", "MIXED_BINARY", "MIXED_SCALAR", "ROUNDING_SHIFT")


@pytest.mark.parametrize("case", ARITHMETIC, ids=str)
@settings(max_examples=10)
@given(data=st.data(), seed=st.integers(0, 2**32))
def test_matches_numpy(case, data, seed):
    result, source = case.dtypes
    width = width_of(result, source)
    form = data.draw(forms(width, tuple(Kind)[case.shape == "ROUNDING_SHIFT" :]))
    operands = [data.draw(destinations()), data.draw(sources(1)), data.draw(sources(2))]
    if result == source and data.draw(st.booleans()):
        operands[1] = operands[0]
    image = random_image(seed, result, source, source)
    scalar = image.view(source)[2 * ZONE_BYTES // source.itemsize]
    if "Shift" in case.name:
        scalar = source.type(seed % (8 * source.itemsize + 1))

    _, after = case.run(image, form, operands, [scalar])

    written = operands[0].elements(form, width, result)
    a, b = (image.view(source)[operand.elements(form, width, source)] for operand in operands[1:])
    b = b if "BINARY" in case.shape else scalar
    if case.name.endswith("Cast") and source.kind == "i":
        a, b = a.astype(np.int64), b.astype(np.int64)
    values = converted(FORMULAS[case.name](a, b, image.view(result)[written]), result, case.family != "a2")
    assert_image(after, image, written, values, ulps=case.name in APPROXIMATE)


@pytest.mark.parametrize("name", sorted(APPROXIMATE))
@pytest.mark.parametrize("kind", ["half", "float"])
def test_elementary_functions_are_within_one_ulp(name, kind):
    case = case_of(name, kind)
    dtype = case.dtypes[0]
    count = ZONE_BYTES // dtype.itemsize
    spread = np.linspace(0, 2 ** (8 * dtype.itemsize) - 1, 2**16).astype(f"u{dtype.itemsize}").view(dtype)
    ranges = [np.linspace(-105, 90, 2**15), np.linspace(0.5, 2, 2**14), [0, -0.0, 1, np.inf, -np.inf, 88.72, 88.73]]
    for values in np.resize(np.concatenate([*ranges, spread], dtype=dtype), (40, count)):
        image = np.tile(values.view(np.uint8), 4)
        _, after = case.run(image, Form(Kind.COUNT, count), PLAIN)
        assert_image(after, image, np.arange(count), FORMULAS[name](values, None, None), ulps=1)


@pytest.mark.parametrize(("flag", "expected"), [(0, [np.inf, -np.inf, np.nan]), (1, [65504, -65504, 0])])
def test_the_saturation_flag_decides_overflow(flag, expected):
    image = np.zeros((4, ZONE_BYTES // 2), np.float16)
    image[1:3, :3] = [60000, -60000, np.nan]
    image = image.reshape(-1).view(np.uint8)
    _, after = case_of("Add", "half").run(image, Form(Kind.COUNT, 3), PLAIN, [0, 0, 0, flag])
    assert_image(after, image, np.arange(3), np.array(expected, np.float16))


@pytest.mark.parametrize("name", ["Add", "Max", "MulAddDst"])
def test_repeats_fold_into_a_destination_with_stride_zero(name):
    image = np.random.default_rng(0).normal(size=ZONE_BYTES).astype(np.float32)
    total = Operand(0, stride=0)
    operands = [total, PLAIN[1], PLAIN[2] if name == "MulAddDst" else total]
    _, after = case_of(name, "float").run(image.view(np.uint8), Form(Kind.LEADING, 64, 7), operands)
    expected, rows = image[:64], image.reshape(4, -1, 64)
    for repeat in range(7):
        expected = FORMULAS[name](rows[1, repeat], rows[2, repeat] if name == "MulAddDst" else expected, expected)
    assert_image(after, image.view(np.uint8), np.arange(64), expected)


def digest():
    """Of every byte, NaNs included, that the functions with SIMD loops give."""
    total = hashlib.sha256()
    for case in [*ARITHMETIC, *cases("CAST", "SCALED", "COMPARE", "SELECT")]:
        if case.family != "a2" or case.shape == "ROUNDING_SHIFT" or "int4b_t" in (case.result, case.source):
            continue
        result, source = case.dtypes
        image = random_image(0, result, source, source, np.uint8)
        # 2 is CAST_FLOOR, CMPMODE::EQ and VSEL_TENSOR_TENSOR_MODE.
        mode = 2 if case.shape != "CAST" else 2 * ("CAST_FLOOR" in case.modes)
        total.update(case.run(image, Form(Kind.COUNT, 1152), PLAIN, [source.type(3), mode, np.float16(0.5)])[1])
    return total.hexdigest()


def test_the_portable_path_gives_the_same_bits():
    expected = digest()
    done = subprocess.run(
        [sys.executable, "-c", "from vector.test_arithmetic import digest; print(digest())"],
        cwd=Path(__file__).parent.parent,
        env={**os.environ, "GLASSCORE_PORTABLE": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.strip() == expected
