"""A wrong tiling, workspace, kernel type or call gets a finding that says what is wrong."""

import numpy as np
import pytest
from harness import findings_of
from matmul.stage import FIELDS, as_bytes, kernels, tiling_of, workspace

MISTAKES = """None NoWorkspace NoTensor Transpose EmptyTail FetchFirst IdleWait CubeLeaves VectorLeaves WaitForCube
    FlagClash Bias LeftOut""".split()  # noqa: SIM905


def findings(kernel="mixed", mistake="None", system=None, **fields):
    run = kernels("misuse.cpp")[kernel][1]
    arguments = np.zeros(1 << 14, np.float32), workspace() if system is None else system
    return findings_of(lambda: run(*arguments, as_bytes(tiling_of(64, 64, 64) | fields), MISTAKES.index(mistake)))


def assert_says(found, code, *words):
    assert any(each.code == code and all(word in each.message for word in words) for each in found), found


@pytest.mark.parametrize("kernel", ["mixed", "one_to_one", "left_out"])
def test_the_kernel_is_clean_without_a_mistake(kernel):
    assert findings(kernel) == []


@pytest.mark.parametrize(
    ("fields", "code", "words"),
    [
        (dict.fromkeys(FIELDS, 0), "bad-parameter", ["`baseM` is 0", "at least 1"]),
        ({"baseN": 24}, "bad-parameter", ["`baseN` is 24", "multiple of 16"]),
        ({"dbL0C": 3}, "bad-parameter", ["`dbL0C` is 3", "at most 2"]),
        ({"stepKa": 4, "depthA1": 10}, "bad-parameter", ["`depthA1` is 10", "stepM * stepKa"]),
        ({"baseM": 256, "baseK": 128}, "capacity-exceeded", ["131072 bytes of L0A", "baseM * baseK", "65536"]),
        ({"baseM": 256, "baseN": 256}, "capacity-exceeded", ["L0C", "baseM * baseN"]),
        ({"depthB1": 300}, "capacity-exceeded", ["L1", "depthB1", "524288"]),
        ({"baseN": 272, "isBias": 1}, "capacity-exceeded", ["BiasTable", "1024"]),
        ({"singleCoreK": 0}, "bad-parameter", ["singleCoreK"]),
        ({"singleCoreK": 2**31 - 1}, "gm-out-of-bounds", ["`singleCoreK` is 2147483647"]),
        ({"M": 300, "singleCoreM": 300}, "gm-out-of-bounds", ["`data`"]),
    ],
)
def test_an_impossible_tiling(fields, code, words):
    assert_says(findings(**fields), code, *words)


@pytest.mark.parametrize("value", [-(2**31), -1, 2**31 - 1])
def test_no_value_of_a_tile_field_crashes(value):
    for field in ("baseM", "baseN", "baseK", "depthA1", "stepN", "stepKb", "dbL0A", "iterateOrder"):
        assert_says(findings(**{field: value}), "bad-parameter", f"`{field}` is {value}")


@pytest.mark.parametrize(
    ("mistake", "code", "words"),
    [
        ("NoWorkspace", "bad-parameter", ["16777216", "is null"]),
        ("NoTensor", "bad-parameter", ["before SetTensorB"]),
        ("Transpose", "bad-parameter", ["ISTRANS"]),
        ("EmptyTail", "bad-parameter", ["singleCoreM", "-16"]),
        ("FetchFirst", "bad-parameter", ["before any Iterate"]),
        ("IdleWait", "deadlock", ["WaitIterateAll"]),
        ("CubeLeaves", "deadlock", ["waits for its Matmul", "has ended"]),
        ("VectorLeaves", "deadlock", ["without reaching REGIST_MATMUL_OBJ"]),
        ("WaitForCube", "deadlock", ["serves Matmul calls"]),
        ("FlagClash", "flag-misuse", ["which Matmul uses"]),
        ("Bias", "bad-parameter", ["isBias"]),
    ],
)
def test_a_wrong_call(mistake, code, words):
    assert_says(findings(mistake=mistake), code, *words)


@pytest.mark.parametrize("field", ["iterateMode", "enableGetTensorC", "enableSetDefineData"])
def test_a_call_that_the_config_has_compiled_away(field):
    assert_says(findings("left_out", "LeftOut"), "bad-parameter", f"`{field}`")


def test_bytes_that_are_not_transposed_need_whole_fractals_along_k():
    assert_says(findings("left_out", baseK=48), "bad-parameter", "`baseK` is 48", "multiple of 32")


def test_only_16_bit_inputs_may_leave_out_the_transpose_that_their_type_names():
    assert_says(findings("left_out", "Transpose"), "bad-parameter", "no transpose", "ISTRANS is true")


def test_a_small_workspace():
    assert_says(findings(system=np.empty(4096, np.uint8)), "bad-parameter", "16777216", "has only 4096")


@pytest.mark.parametrize(("kernel", "word"), [("vector_only", "only vector cores"), ("cube_only", "gives it none")])
def test_a_wrong_kernel_type(kernel, word):
    assert_says(findings(kernel), "bad-parameter", word)


def test_the_first_training_chip_has_no_matmul():
    assert [each.code for each in findings_of(lambda: kernels("misuse.cpp", "Ascend910A"))][:1] == ["not-on-chip"]
