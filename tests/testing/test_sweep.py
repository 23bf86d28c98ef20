import json
import shlex
from pathlib import Path

import pytest
from harness import ROOT, marked_lines

from glasscore.cli import main

EXAMPLE = ROOT / "examples" / "scale"
SCALE, REFERENCES, FUNCTIONS = EXAMPLE / "Scale", EXAMPLE / "reference.py", Path(__file__).with_name("functions.py")
KERNEL = SCALE / "op_kernel" / "scale.cpp"
SMALL = ("--max-elements", "20000")


@pytest.fixture
def command(tmp_path):
    def run(*words):
        record = tmp_path / "record.json"
        code = main(["test", *map(str, words), "--json", str(record)])
        return code, json.loads(record.read_text())

    return run


@pytest.fixture
def scale(command):
    return lambda *words: command(SCALE, "--reference", f"{REFERENCES}:scale", *words)


def codes(record):
    return [finding["code"] for finding in record["findings"]]


def test_a_right_operator_passes_for_each_dtype_and_edge(scale, tmp_path):
    code, record = scale(*SMALL, "--results", tmp_path / "cases.jsonl")
    assert (code, record["status"], record["findings"], record["failures"]) == (0, "passed", [], [])
    for dtype, block, repeat in (("float16", 16, 128), ("float32", 8, 64)):
        lengths = {case["shapes"]["x"][1] for case in record["cases"] if case["dtypes"]["x"] == dtype}
        edges = (block, repeat, 48, 400)  # The last is the operator's own tile
        assert {1, 1009, *(edge + step for edge in edges for step in (-1, 0, 1))} <= lengths
    lines = [json.loads(line) for line in (tmp_path / "cases.jsonl").read_text().splitlines()]
    assert [line["case"] for line in lines] == [case["case"] for case in record["cases"]]


@pytest.mark.parametrize(("factor", "expected"), [(2, (0, [])), (3, (1, ["wrong-result"]))])
def test_a_tbe_project_is_tested_through_its_op_info(command, tmp_path, factor, expected):
    reference = tmp_path / "total.py"
    reference.write_text(f"def total(x):\n    return {factor} * x.sum(1, 'float64', keepdims=True)\n")
    sizes = ("--dtype", "float32", "--size", "m=1", "--size", "n=33")
    code, record = command(ROOT / "tests/callers/project", "--reference", reference, "--attr", "scale=2", *sizes)
    assert (code, codes(record)) == expected


def test_a_lost_tail_fails_with_one_element(scale):
    code, record = scale("--attr", "fault=tail")
    assert (code, codes(record)) == (1, ["unwritten-output", "copy-truncated"])
    assert [(each["dtypes"]["x"], each["shapes"]["x"]) for each in record["failures"]] == [
        ("float16", [1, 1]),
        ("float32", [1, 1]),
    ]


def test_a_wrong_result_is_shrunk_located_and_repeated(scale, command):
    code, record = scale("--attr", "fault=second-tile", "--dtype", "float32")
    (finding,), (failure,) = record["findings"], record["failures"]
    # A core's share is 16 for each 32 elements, so it first exceeds the tile of 400 at 801.
    assert (code, finding["code"], failure["shapes"]) == (1, "wrong-result", {"x": [1, 801]})
    assert finding["message"].startswith("16 of 801 elements of y are wrong")
    (where,) = finding["locations"]
    assert {where["line"]} == marked_lines(KERNEL, "wrong-result")
    assert where["label"] == "block 0 wrote y[0, 400] ... y[0, 415]"

    code, again = command(*shlex.split(failure["command"])[2:])
    assert (code, len(again["cases"]), again["findings"]) == (1, 1, [finding])


def test_a_fault_at_exactly_the_operators_own_tile_is_found(scale):
    code, record = scale("--attr", "fault=full-tiles", "--dtype", "fp16", *SMALL)
    assert (code, record["failures"][0]["shapes"]) == (1, {"x": [1, 800]})


@pytest.mark.parametrize("word", ["max", "floor", "half-even"])
def test_an_attribute_may_be_any_word(scale, word):
    code, record = scale(
        f"--attr=fault={word}", "--attr=factor=max(n, 2)", "--dtype=float32", "--shape=n", "--size=n=5"
    )
    assert (code, record["cases"][0]["attributes"]) == (0, {"fault": word, "factor": 5})


def test_shapes_keep_to_sizes_and_conditions(scale):
    words = ("--shape", "x=b,2,4*k", "--size", "k=10..90:10", "--where", "b % 3 == 0", "--dtype", "float32")
    code, record = scale(*words, *SMALL)
    shapes = [case["shapes"]["x"] for case in record["cases"]]
    assert code == 0
    assert len(shapes) > 10
    assert all(b % 3 == 0 and two == 2 and length in range(40, 361, 40) for b, two, length in shapes)


def test_refused_shapes_warn_and_fail_if_none_is_left(scale):
    words = ("--attr", "fault=refuses-odd", "--dtype", "float32", "--shape", "n")
    for more, expected in [(["--size", "n=1,2"], 0), (["--size", "n=1,2", "--strict"], 1), (["--size", "n=1,3"], 1)]:
        code, record = scale(*words, *more)
        assert code == expected
        assert "untested" in codes(record)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--dtype", "int8"], "Scale does not list int8"),
        (["--attr", "facto=2"], "Scale has no attribute named facto"),
        (["--attr", "factor=big"], "the attribute factor takes float"),
        (["--shape", "z=n"], "no input named z"),
        (["--shape", "n/2"], "the shape [n/2] of x is"),
        (["--shape", "n.real"], "is not an expression"),
        (["--size", "k=3"], "the shapes have no size named k"),
        (["--size", "n=9..3"], "is not a set of values"),
        (["--where", "n < 0"], "no shape fits"),
        (["--reference", f"{FUNCTIONS}:absent"], "has no function named absent"),
        (["--reference", f"{FUNCTIONS}:log_sum_reference"], "the reference takes the tensors (x, axis)"),
        (["--results", KERNEL], "is not a file of results"),
    ],
)
def test_bad_usage_is_rejected(scale, words, complaint):
    code, record = scale(*words)
    assert (code, codes(record)) == (2, ["usage"])
    assert complaint in record["findings"][0]["message"]


def test_a_reference_that_crashes_costs_only_its_case(command, tmp_path):
    file = tmp_path / "crash.py"
    file.write_text("import os\ndef scale(x, factor):\n    return os.abort() if x.size == 2 else x * factor\n")
    code, record = command(
        SCALE, "--reference", f"{file}:scale", "--dtype=float32", "--shape=n", "--size=n=1,2,3", "--keep-going"
    )
    assert (code, codes(record)) == (1, ["crash"])
    assert sorted((case["sizes"]["n"], case["status"]) for case in record["cases"]) == [
        (1, "passed"),
        (2, "failed"),
        (3, "passed"),
    ]


def test_a_dsl_operator_is_asked_for_its_dtypes_and_given_positive_data(command):
    words = (f"{FUNCTIONS}:log_sum", "--attr", "axis=-1", "--size", "m=3", "--size", "n=70", "--reference")
    code, record = command(*words, f"{FUNCTIONS}:log_sum_reference")
    assert (code, [case["dtypes"] for case in record["cases"]]) == (0, [{"x": "float32"}])
    code, record = command(*words, f"{FUNCTIONS}:log_max_reference")
    assert (code, codes(record)) == (1, ["wrong-result"])
    assert Path(record["findings"][0]["locations"][0]["file"]).name == "log_sum.cpp"


def test_a_dsl_operator_fails_for_a_dtype_that_it_lets_through_and_cannot_build(command):
    code, record = command(f"{FUNCTIONS}:own_divisor", "--shape=8", f"--reference={FUNCTIONS}:magnitude")
    assert code == 2
    assert {case["dtypes"]["x"]: case["status"] for case in record["cases"]} == {
        "float32": "rejected",
        "int32": "passed",
    }


def test_no_result_of_the_reference_goes_uncompared(command):
    code, record = command(
        f"{FUNCTIONS}:own_divisor", "--dtype=int32", "--shape=8", f"--reference={FUNCTIONS}:magnitude_and_sign"
    )
    assert (code, record["findings"][0]["code"]) == (2, "usage")


def test_the_manuals_dsl_operator_and_case_file(command):
    words = (f"{EXAMPLE}/scale.py:scale", f"--reference={REFERENCES}:scale", "--attr=factor=3.0", "--shape=9")
    for code, record in (command(*words), command(SCALE, "--cases", EXAMPLE / "Scale_case.json")):
        assert (code, sorted(case["dtypes"]["x"] for case in record["cases"])) == (0, ["float16", "float32"])


def msopst_case(name, shape, fault="", **more):
    tensor = {"format": ["ND"], "type": ["float16", "float"], "shape": shape}
    return {
        "case_name": name,
        "op": "Scale",
        "calc_expect_func_file": f"{REFERENCES}:scale_for_msopst",
        "input_desc": [tensor | {"data_distribute": ["normal"], "value_range": [[-1, 1]], "name": "x"}],
        "output_desc": [tensor],
        "attr": [
            {"name": "factor", "type": "float", "value": 0.5},
            {"name": "fault", "type": "string", "value": fault},
        ],
        **more,
    }


def test_msopst_cases(command, tmp_path):
    cases = [
        msopst_case("加法", [[3, 5], [64]]),
        msopst_case("refused", [3], "refuses-odd", expect="failed"),
        msopst_case("tolerated", [801], "second-tile", error_threshold=[0.01, 0.05]),
        msopst_case("wrong", [801], "second-tile"),
    ]
    file = tmp_path / "cases.json"
    file.write_bytes(json.dumps(cases, indent=1, ensure_ascii=False).replace("\n", "\r\n").encode("utf-8-sig"))
    code, record = command(SCALE, "--cases", file)
    assert (code, len(record["cases"])) == (1, 10)
    assert [each["case"].partition(":")[0] for each in record["failures"]] == ["wrong.1", "wrong.2"]
    code, record = command(*shlex.split(record["failures"][1]["command"])[2:])
    assert (code, len(record["cases"])) == (1, 1)
    assert command(SCALE, "--cases", file, "--case", "加法")[0] == 0


@pytest.mark.parametrize(
    ("change", "expected"),
    [({"input_desc": [{"shape": [1]}]}, 2), ({"attr": 3}, 2), ({"op": "Other"}, 2), ({"fuzz_impl": "f.py"}, 3)],
)
def test_an_msopst_file_that_cannot_be_used(command, tmp_path, change, expected):
    (tmp_path / "cases.json").write_text(json.dumps([msopst_case("case", [4]) | change]))
    assert command(SCALE, "--cases", tmp_path / "cases.json")[0] == expected
