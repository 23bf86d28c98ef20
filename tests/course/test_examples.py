"""Runs the lessons and the mistakes that examples/README.md lists. Each lesson checks its own result."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness import ROOT, run_program

COURSE = (ROOT / "examples/README.md").read_text(encoding="utf-8")
LESSONS = re.findall(r"\| `glasscore run (\S+)` \|", COURSE)
MISTAKES = re.findall(r"\| `([a-z-]+)` \| `glasscore run (\S+) (.+)` \|", COURSE)


def test_every_example_and_every_mistake_is_in_the_course():
    folders = {path.parent.name for path in ROOT.glob("examples/*/*.*")}
    assert {lesson.split("/")[1] for lesson in LESSONS} == folders - {"deploy", "resnet18", "scale"}  # No lessons
    sources = ROOT.glob("examples/*/*.asc")
    macros = {(path.parent.name, macro) for path in sources for macro in re.findall(r"FORGET_\w+", path.read_text())}
    assert {(path.split("/")[1], re.search(r"FORGET_\w+", flags)[0]) for _, path, flags in MISTAKES} == macros


@pytest.mark.parametrize(
    ("lesson", "soc"),
    [*((lesson, "Ascend910B1") for lesson in LESSONS), ("examples/matmul/matmul.asc", "Ascend310P3")],
)
def test_a_lesson_is_clean_even_without_auto_sync(lesson, soc, tmp_path):
    run = run_program(ROOT / lesson, "--soc", soc, "--strict", "--auto-sync", "off", cwd=tmp_path)
    assert (run.exit_code, run.codes) == (0, []), run.stderr
    assert ("Hello from block 3 of 4" if "hello" in lesson else "PASS") in run.stdout


@pytest.mark.parametrize(("code", "lesson", "flags"), MISTAKES)
def test_a_mistake_gives_its_finding(code, lesson, flags):
    run = run_program(ROOT / lesson, *flags.split())
    assert run.exit_code == 1
    assert code in run.codes, run.stderr


def test_the_walk_through_of_the_deployment_page(tmp_path):
    page = (ROOT / "docs/deployment.md").read_text(encoding="utf-8")
    shutil.copytree(ROOT / "examples/deploy", tmp_path / "examples/deploy")
    command = ["bash", "-ec", re.search(r"(?s)```sh\n(.*?)```", page)[1]]
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, "PASS" in done.stdout) == (0, True), done.stderr
