"""Operators called from Python."""

import gc
import os
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from harness import assert_marked, findings_of

import glasscore

PROJECT = Path(__file__).parent / "sample/Toolbox"
HOST, KERNEL = PROJECT / "op_host/toolbox.cpp", PROJECT / "op_kernel/affine.cpp"
X = np.arange(64, dtype=np.float32).reshape(4, 16)


@cache
def load(name):
    return glasscore.load_operator(PROJECT, name=name, timeout=120)


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_each_dtype_gets_its_own_variant(dtype):
    x = X.astype(dtype)
    y = load("Affine")(x, scale=2.5)
    assert y.dtype == dtype
    np.testing.assert_array_equal(y, x * dtype(2.5))


def test_the_launch_has_the_tiling_and_the_estimate():
    affine = load("Affine")
    np.testing.assert_array_equal(affine(x=X, bias=X + 1), X * np.float32(0.1) + (X + 1))
    launch = affine.last_launch
    assert launch.tiling == {"scale": np.float32(0.1), "split": {"blocks": 2, "blockLength": 32}}
    assert (launch.kernel, launch.block_dim, launch.tiling_key, launch.findings) == ("affine", 2, 2, [])
    assert launch.estimated_us > 0
    assert "Affine(x, bias=None, *, scale=0.1, fault='') -> y" in repr(affine)


def test_strided_inputs_are_copied_and_given_outputs_are_written():
    y = np.zeros((16, 4), np.float32)
    assert load("Affine")(X.T, scale=2, outputs=[y]) is y
    np.testing.assert_array_equal(y, 2 * X.T)


def test_a_kept_plan_is_not_used_for_the_other_zero():
    assert not np.signbit(load("Affine")(X, scale=0.0)).any()
    assert np.signbit(load("Affine")(X, scale=-0.0)).all()


def test_an_empty_output_launches_nothing():
    assert load("Affine")(X[:0]).shape == (0, 16)
    assert load("Affine").last_launch is None


def test_tiling_and_inference_see_attributes_values_and_the_chip():
    echo = load("Echo")
    assert echo([8, 77], number=-(2**40)).tolist() == [-(2**40), 1, -4, 5, 0, 6, 77, 8]
    given = {"flag": False, "numbers": np.array([0, 9]), "reals": (0, 2), "flags": [False, True], "table": [[], [4]]}
    assert echo(np.array([8, 3]), number=1, **given).tolist() == [1, 0, 9, 8, 1, 4, 3, 8]
    assert 184 << 10 <= echo.last_launch.tiling["ubBytes"] <= 192 << 10


def test_a_list_a_scalar_a_workspace_and_an_initial_value():
    terms = list(np.random.default_rng(1).integers(-999, 999, (3, 2, 16), np.int32))
    weighted_sum = load("WeightedSum")
    np.testing.assert_array_equal(weighted_sum(terms, 7), 100 + 7 * sum(terms))
    assert weighted_sum.last_launch.workspace_bytes == (16 << 20) + 3 * 128
    assert weighted_sum.last_launch.findings == []


def test_a_member_of_a_list_has_its_own_bounds():
    terms = [np.ones((2, 16), np.int32), np.ones((1, 8), np.int32)]
    assert "gm-out-of-bounds" in {finding.code for finding in findings_of(lambda: load("WeightedSum")(terms, 1))}


def test_a_template_key_chooses_the_arguments_and_the_core():
    x = np.arange(5, dtype=np.int32)
    np.testing.assert_array_equal(load("Twice")(x, rounds=5), -32 * x)
    assert load("Twice").last_launch.tiling_key == 3 | 4 << 8 | 1 << 12
    assert x.tolist() == [0, 1, 2, 3, 4]


def test_arguments_that_no_selection_has():
    (finding,) = findings_of(lambda: load("Twice")(X, rounds=3))
    assert finding.code == "tiling-key"
    assert "T=0, ROUNDS=3, NEGATE=1" in finding.message


@pytest.mark.parametrize(
    ("fault", "code", "mark", "words"),
    [
        ("refuse", "tiling-failed", None, "returned GRAPH_FAILED"),
        ("blocks", "tiling-failed", None, "number of blocks"),
        ("unsaved", "tiling-failed", None, "saved 0 bytes, but AffineTiling has 24"),
        ("null", "crash", "null", "the tiling function of Affine crashed"),
        ("data", "crash", "data", "on the device"),
    ],
)
def test_a_faulty_tiling_function_is_named(fault, code, mark, words):
    findings = findings_of(lambda: load("Affine")(X, fault=fault))
    launch = load("Affine").last_launch
    assert words in assert_marked(launch.findings if launch else findings, HOST, code, mark).message
    np.testing.assert_array_equal(load("Affine")(X, scale=3, fault=f"after {fault}"), 3 * X)


def test_a_tiling_function_that_exits_does_not_end_python():
    with pytest.raises(glasscore.OperatorError, match="ended its process, with status 3"):
        load("Affine")(X, fault="exit")


def test_a_key_that_no_branch_takes():
    finding = assert_marked(findings_of(lambda: load("Affine")(X, fault="key")), KERNEL, "tiling-key")
    assert "key 7" in finding.message
    assert "it tests 1, 2" in finding.help


def test_an_unlisted_dtype():
    finding = assert_marked(findings_of(lambda: load("Affine")(X.astype(np.int8))), HOST, "unlisted-dtype")
    assert finding.help.splitlines()[1:] == ["x: float16", "x: float32"]
    with pytest.raises(glasscore.OperatorError, match="x: float32, bias: float16"):
        load("Affine")(X, X.astype(np.float16))


def test_a_fault_in_the_kernel_has_its_line_and_its_tiling():
    with pytest.raises(glasscore.KernelError) as raised:
        load("Affine")(X.ravel()[:20])
    assert_marked(raised.value.findings, KERNEL, "copy-truncated")
    assert raised.value.launch.tiling["split"]["blockLength"] == 10


@pytest.mark.parametrize(
    ("inputs", "keywords", "words"),
    [
        ((), {}, "needs the input x"),
        ((X, X, X), {}, "takes 2 inputs"),
        ((X,), {"x": X}, "twice"),
        ((X,), {"scael": 1}, "no input or attribute named scael"),
        ((X,), {"scale": "2"}, "takes float"),
        (([1.0],), {}, "takes an array"),
        ((X,), {"outputs": X}, "outputs takes a list"),
    ],
)
def test_a_wrong_call_is_a_type_error(inputs, keywords, words):
    with pytest.raises(TypeError, match=words):
        load("Affine")(*inputs, **keywords)


def test_what_cannot_be_loaded_says_why(tmp_path):
    assert "lists 1 dtypes" in assert_marked(findings_of(lambda: load("Lopsided")), HOST, "bad-operator").message
    with pytest.raises(glasscore.OperatorError, match="has several operators"):
        load(None)
    with pytest.raises(glasscore.OperatorError, match="is not an operator project"):
        glasscore.load_operator(tmp_path)


def test_no_worker_outlives_its_operator():
    def children():
        return set(Path(f"/proc/self/task/{os.getpid()}/children").read_text().split())

    before = children()
    operator = glasscore.load_operator(PROJECT, name="Affine")
    started = children() - before
    del operator
    gc.collect()
    assert started
    assert not started & children()


def test_a_project_as_people_save_it(tmp_path):
    """It has another chip too, and a kernel with a parameter too few."""
    project = Path(shutil.copytree(PROJECT, tmp_path / "算子 project"))
    for path in (project / "op_kernel/affine.cpp", project / "op_host/toolbox_tiling.h"):
        path.write_bytes(f"// 中文注释\n{path.read_text()}".replace("\n", "\r\n").encode("gbk"))
    affine = glasscore.load_operator(project, name="Affine", soc="ascend310b4")
    np.testing.assert_array_equal(affine(X, scale=2), 2 * X)
    with pytest.raises(glasscore.OperatorError, match="Echo is not declared for Ascend310B4"):
        glasscore.load_operator(project, name="Echo", soc="ascend310b4")

    (project / "op_kernel/affine.cpp").write_text(KERNEL.read_text().replace("GM_ADDR workspace, ", ""))
    with pytest.raises(glasscore.CompileError, match=r"must be affine\(x, bias, y, workspace, tiling\)"):
        affine(X.astype(np.float16))
