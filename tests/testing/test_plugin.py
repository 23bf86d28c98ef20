import os
import re
import subprocess
import sys

from harness import ROOT

from glasscore.toolchain import DROP_IN_DIR

PLUGIN = "glasscore.testing.pytest_plugin"
TESTS = f"""
import numpy as np
import pytest
import glasscore

SCALE = {str(ROOT / "examples/scale/Scale")!r}
x = np.ones(5, np.float32)

def test_clean(glasscore_operator, glasscore_soc):
    assert glasscore_soc == "Ascend910B1"
    assert glasscore_operator(SCALE)(x).tolist() == [3] * 5

def test_op_info(glasscore_operator):
    assert glasscore_operator({str(ROOT / "tests/callers/project")!r})(x[None]).tolist() == [[5]]

def test_caught(glasscore_operator):
    try:
        glasscore_operator(SCALE)(x, fault="tail")
    except glasscore.KernelError:
        pass

@pytest.mark.glasscore(expect=["unwritten-output", "copy-truncated"])
def test_expected():
    glasscore.load_operator(SCALE)(x, fault="tail")

@pytest.mark.glasscore(expect="pipe-race")
def test_expected_in_vain():
    pass

@pytest.mark.glasscore(socs=["910b4", "310b4"])
def test_chips(glasscore_soc):
    from tbe.common import platform
    assert platform.get_soc_spec("FULL_SOC_VERSION") == glasscore_soc

@pytest.mark.parametrize("fault", ["", "second-tile"])
def test_sweep(glasscore_sweep, fault):
    glasscore_sweep(SCALE, lambda x: x * 3, dtypes="float32", attributes={{"fault": fault}}, max_elements=2000)

def test_unwatched():
    with pytest.raises(glasscore.KernelError):
        glasscore.load_operator(SCALE)(x, fault="tail")
"""


def run_pytest(folder, text, *words):
    (folder / "test_it.py").write_text(text)
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(DROP_IN_DIR)}
    command = [sys.executable, "-m", "pytest", "-p", PLUGIN, "-v", "--strict-markers", *words]
    output = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True).stdout
    return dict(re.findall(r"^test_it.py::(\S+) ([A-Z]+)", output, re.MULTILINE)), output


def test_findings_fail_the_tests_that_ask(tmp_path):
    outcomes, output = run_pytest(tmp_path, TESTS)
    assert outcomes == {
        "test_clean": "PASSED",
        "test_op_info": "PASSED",
        "test_caught": "FAILED",
        "test_expected": "PASSED",
        "test_expected_in_vain": "FAILED",
        "test_chips[Ascend910B4]": "PASSED",
        "test_chips[Ascend310B4]": "PASSED",
        "test_sweep[]": "PASSED",
        "test_sweep[second-tile]": "FAILED",
        "test_unwatched": "PASSED",
    }, output
    assert "error[unwritten-output]" in output
    assert "smallest failing case (wrong-result): x: float32[1, 801]" in output


def test_the_command_line_chooses_chips(tmp_path):
    outcomes, _ = run_pytest(tmp_path, TESTS, "-k", "chips or vain", "--glasscore-soc=310b4", "--glasscore-soc=910b2")
    assert sorted(outcomes) == [
        "test_chips[Ascend310B4]",
        "test_expected_in_vain[Ascend310B4]",
        "test_expected_in_vain[Ascend910B2]",
    ]


def test_it_loads_nothing_for_other_projects(tmp_path):
    text = "import sys\ndef test_it():\n    assert not {'numpy', 'glasscore.runtime'} & set(sys.modules)"
    assert run_pytest(tmp_path, text)[0] == {"test_it": "PASSED"}
    assert f'glasscore = "{PLUGIN}"' in (ROOT / "pyproject.toml").read_text()
