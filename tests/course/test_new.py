"""`glasscore new`: each project passes at once, and fails once its computation is wrong."""

import os
import subprocess
import sys

import pytest
from harness import glasscore_command, run_program

from glasscore.cli import main
from glasscore.operators.prototype import custom_type


def names_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def run_pytest(folder):
    """With glasscore's plugin alone, since the others are slow to load."""
    command = [sys.executable, "-m", "pytest", "-q", "-p", "glasscore.testing.pytest_plugin"]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("template", ["kernel", "operator", "matmul", "dsl"])
def test_a_new_project_passes_its_check_and_its_tests(template, tmp_path):
    folder = tmp_path / "我的 first $(op)"
    subprocess.run(glasscore_command("new", folder, "--template", template), check=True)
    assert {"reference.py", "test_first_op_custom.py", ".github/workflows/ci.yml"} <= set(names_in(folder))

    run = run_program(folder, "--strict")
    assert (run.exit_code, run.codes, run.record["project"]["check"]) == (0, [], "passed"), run.stdout + run.stderr
    tests = run_pytest(folder)
    assert tests.returncode == 0, tests.stdout


@pytest.mark.parametrize("template", ["kernel", "dsl"])
def test_a_project_that_differs_from_its_reference_fails(template, tmp_path):
    assert main(["new", str(tmp_path), "--template", template]) == 0
    reference = tmp_path / "reference.py"
    reference.write_text(reference.read_text().replace("x + y", "x - y"))
    run = run_program(tmp_path)
    assert (run.exit_code, run.codes) == (1, ["check-failed"])


@pytest.mark.parametrize("name", ["", "full", "full/mine.txt", "full/mine.txt/inside", "link"])
def test_nothing_is_overwritten(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "full").mkdir()
    (tmp_path / "full/mine.txt").write_text("mine")
    (tmp_path / "link").symlink_to("nowhere")
    assert main(["new", name, "--template", "operator"]) == 2
    assert names_in(tmp_path) == ["full/mine.txt"]
    assert (tmp_path / "full/mine.txt").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "op_type"),
    [
        ("leaky_relu", "LeakyReluCustom"),
        ("AddCustom", "AddCustom"),
        ("3d-pool", "DPoolCustom"),
        ("int", "IntCustom"),
        ("算子", "MyCustom"),
        ('{{ a }}"; b', "ABCustom"),
    ],
)
def test_any_name_gives_an_identifier(name, op_type):
    assert custom_type(name) == op_type
