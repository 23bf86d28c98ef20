import json

import ml_dtypes
import numpy as np
import pytest

from glasscore.cli import main
from glasscore.testing.comparison import Tolerance, compare, typical_magnitude


def wrong(actual, expected, **tolerance):
    return compare(actual, expected, Tolerance(**tolerance), typical_magnitude(expected)).indices


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.float32])
def test_rounding_passes_and_a_lost_small_value_does_not(dtype):
    expected = np.random.default_rng(1).uniform(1e-4, 2e-4, 1000)  # As a softmax over a long row gives
    actual = expected.astype(dtype)
    assert wrong(actual, expected) == ()
    actual[-1] = 0
    assert wrong(actual, expected) == (999,)


def test_special_values():
    expected = np.array([np.nan, np.inf, 1, np.nan, np.inf, 1e6, -0.0, 1])
    actual = np.array([np.nan, np.inf, np.nan, 1, -np.inf, np.inf, 0.0, np.inf], np.float16)
    assert wrong(actual, expected) == (2, 3, 4, 7)


def test_integers_are_exact_unless_a_tolerance_is_given():
    expected = np.array([1 << 60, 5, 7])
    actual = expected + np.array([1, 0, 2])
    assert wrong(actual, expected) == (0, 2)
    assert wrong(actual, expected, atol=1) == (2,)


def test_the_count_and_the_worst_span_chunks():
    expected = np.ones(3 << 20, np.float32)
    actual = expected.copy()
    actual[5::1000], actual[-2] = 2, 9
    difference = compare(actual, expected, Tolerance(), 1)
    assert (difference.wrong, difference.largest) == (np.count_nonzero(actual != 1), 8)
    assert (difference.worst, difference.indices[0], difference.indices[-1]) == (
        (actual.size - 2, 9, 1),
        5,
        actual.size - 2,
    )


def test_the_compare_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    golden = np.arange(12, dtype=np.float16)
    golden.tofile("golden.bin")
    np.save("golden.npy", golden.astype(">f8"))
    np.where(golden == 7, 7.5, golden).astype(np.float16).tofile("z.bin")
    golden[:6].tofile("short.bin")
    golden[:0].tofile("empty.bin")

    assert main(["compare", "golden.bin", "golden.npy", "--dtype", "half"]) == 0
    assert main(["compare", "z.bin", "golden.bin", "--dtype", "float16", "--shape", "3,4", "--json", "z.json"]) == 1
    assert "z[1, 3] is 7.5, and should be 7" in capsys.readouterr().err
    assert json.loads((tmp_path / "z.json").read_text())["largest_difference"] == 0.5
    assert main(["compare", "z.bin", "golden.bin", "--dtype", "float16", "--atol", "0.5"]) == 0
    assert main(["compare", "short.bin", "golden.bin", "--dtype", "float16"]) == 1
    for words in (
        "z.bin golden.bin",
        "empty.bin empty.bin --dtype int8",
        "short.bin z.bin --dtype int64",
        "no z.bin --dtype int8",
    ):
        assert main(["compare", *words.split()]) == 2
