"""Single operators and models, called from C++ and through pyACL."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from glasscore.sdk.environment import variables_of
from glasscore.sdk.tree import make_tree

HERE = Path(__file__).parent
SCRIPT = HERE / "pyacl_script.py"
CALLER_BUILD = """cmake_minimum_required(VERSION 3.16)
project(caller CXX)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ../../../run/out)
include_directories($ENV{DDK_PATH}/include)
link_directories($ENV{NPU_HOST_LIB})
add_executable(caller main.cpp)
target_link_libraries(caller ascendcl)
"""


@pytest.fixture
def shell(tmp_path):
    places = os.pathsep.join(map(str, (HERE / "project", HERE / "custom_operators.py")))
    environment = variables_of(make_tree(tmp_path / "sdk")).applied_to(os.environ)

    def run(*command):
        variables = environment | {"ASCEND_CUSTOM_OPP_PATH": places}
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)

    return run


def errors_of(shell, tmp_path, scenario):
    """The code and the marked line of each error, in a run that reaches its end."""
    ran = shell(sys.executable, "-m", "glasscore", "run", SCRIPT, "--json", "out.json", "--", scenario)
    assert "reached the end" in ran.stdout, ran.stdout + ran.stderr
    findings = json.loads((tmp_path / "out.json").read_text())["findings"]
    lines = SCRIPT.read_text().splitlines()
    errors = (each for each in findings if each["severity"] == "error")
    return [(each["code"], lines[each["locations"][0]["line"] - 1].partition("  # ")[2]) for each in errors]


def atc(shell, *arguments):
    ran = shell("atc", "--soc_version=Ascend910B1", *arguments)
    assert ran.returncode == 0, ran.stdout + ran.stderr


def test_offline_models_are_matched_and_ordered_on_their_stream(shell, tmp_path):
    x, y = ({"format": "ND", "type": "float", "shape": [4, columns]} for columns in (32, 1))
    attribute = {"name": "scale", "type": "float", "value": 2}
    entry = {"op": "RowSum", "input_desc": [x], "output_desc": [y], "attr": [attribute]}
    (tmp_path / "op.json").write_text(json.dumps([entry]))
    atc(shell, "--singleop=op.json", "--output=op_models")
    assert errors_of(shell, tmp_path, "offline") == [("stream-race", "stream-race")]


def test_online_calls_infer_outputs_and_read_inputs_on_the_host(shell, tmp_path):
    assert errors_of(shell, tmp_path, "online") == [("stream-race", "stream-race")]


def test_a_whole_model(shell, tmp_path):
    onnx = pytest.importorskip("onnx")
    text = """<ir_version: 8, opset_import: ["": 13]> model (float[4, 32] x) => (float[4, 32] y) <float one = {1}> {
        square = Mul(x, x)
        y = Add(square, one)
    }"""
    onnx.save(onnx.parser.parse_model(text), tmp_path / "model.onnx")
    atc(shell, "--model=model.onnx", "--framework=5", "--output=model")
    assert errors_of(shell, tmp_path, "whole_model") == [("stream-race", "stream-race")]


@pytest.mark.parametrize("scenario", ["load_options", "launch_configuration"])
def test_settings_that_are_not_modelled_are_not_dropped(shell, scenario):
    ran = shell(sys.executable, "-m", "glasscore", "run", SCRIPT, "--", scenario)
    assert ran.returncode == 3, ran.stdout + ran.stderr
    assert "error[unsupported]" in ran.stderr


def test_a_callers_folder_runs_with_the_tbe_project_beside_it(tmp_path):
    shutil.copytree(HERE / "project", tmp_path / "operators")
    caller = tmp_path / "callers/row_sum"
    x, y = ({"format": "ND", "type": "float", "shape": [2, columns]} for columns in (8, 1))
    files = {
        "src/main.cpp": (HERE / "single_operator.cpp").read_text(),
        "src/CMakeLists.txt": CALLER_BUILD,
        "run/out/test_data/config/op.json": json.dumps([{"op": "RowSum", "input_desc": [x], "output_desc": [y]}]),
        "run/out/test_data/data/check.py": "import glob\nassert glob.glob('../../op_models/*.om')\nprint('test pass')",
    }
    for name, text in files.items():
        (caller / name).parent.mkdir(parents=True, exist_ok=True)
        (caller / name).write_text(text)
    ran = subprocess.run([sys.executable, "-m", "glasscore", "run", caller], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "reached the end\ntest pass" in ran.stdout
