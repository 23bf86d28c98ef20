"""Operator projects of each shape: through `glasscore run`, and through msopgen, build.sh and the installer."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from harness import marked_lines, run_program

import glasscore
from glasscore.operators.descriptions import read_descriptions
from glasscore.operators.packages import MANIFEST
from glasscore.operators.prototype import snake_case
from glasscore.sdk.environment import variables_of
from glasscore.sdk.tree import make_tree
from glasscore.toolchain import INCLUDE_DIR, cache_dir
from glasscore.toolchain.compiler import find_compiler

SAMPLE, NEGATE = Path(__file__).with_name("sample"), Path(__file__).with_name("negate")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_old_project_runs_with_its_caller_and_then_compiles_nothing(monkeypatch, tmp_path):
    monkeypatch.setenv("GLASSCORE_CACHE_DIR", str(tmp_path))  # Tests beside this one add to the usual cache
    before = contents(SAMPLE)
    run = run_program(SAMPLE / "Toolbox")
    assert (run.record["status"], set(run.codes)) == ("passed", {"acl-error"}), run.stdout + run.stderr
    assert [launch["kernel"] for launch in run.record["launches"]] == ["affine", "twice", "twice", "weighted_sum"]
    assert contents(SAMPLE) == before

    entries = {path: path.stat().st_mtime_ns for path in cache_dir().rglob("*.entry")}
    run = run_program(SAMPLE / "Toolbox", "--", "refuse")
    assert {path: path.stat().st_mtime_ns for path in cache_dir().rglob("*.entry")} == entries
    assert (run.exit_code, run.codes[0]) == (1, "tiling-failed")
    assert "status 561002" in run.stdout
    places = [(Path(at["file"]), {at["line"]}) for at in run.record["findings"][0]["locations"]]
    host, caller = SAMPLE / "Toolbox/op_host/toolbox.cpp", SAMPLE / "AclNNInvocation/main.cpp"
    assert places == [(host, marked_lines(host, "tiling-failed")), (caller, marked_lines(caller, "call"))]


@pytest.mark.parametrize("folder", [SAMPLE, SAMPLE / "Toolbox", SAMPLE / "AclNNInvocation"])
def test_the_project_its_caller_or_their_parent_may_be_named(folder):
    from glasscore.projects.callers import pairing_for

    assert pairing_for(folder) == (SAMPLE / "Toolbox", [SAMPLE / "AclNNInvocation"], [])


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    root = make_tree(tmp_path_factory.mktemp("tree") / "Ascend")
    environment = variables_of(root).applied_to(os.environ)
    environment["PATH"] += os.pathsep + str(Path(sys.executable).parent)

    def run(script, folder, status=0):
        done = subprocess.run(["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture(scope="module")
def generated(shell, tmp_path_factory):
    """A folder with a project from msopgen, with our kernel copied over it, and its installer."""
    folder = Path(shutil.copytree(NEGATE, tmp_path_factory.mktemp("work") / "negate"))
    shell(
        """
        msopgen gen -i negate.json -c ai_core-Ascend910B1 -lan cpp -out Project
        mv op_kernel/* Project/op_kernel
        echo 'npu_op_kernel_options(ascendc_kernels ALL OPTIONS -DFACTOR=-1)' >>Project/op_kernel/CMakeLists.txt
        Project/build.sh
        mv Project/build_out/custom_opp_*.run package.run
        """,
        folder,
    )
    return folder


def test_a_package_works_without_its_project(shell, generated, tmp_path):
    prefix = tmp_path / "it's installed"
    shell(f'./package.run --quiet --install-path="{prefix}"', generated)
    package = prefix / "vendors/customize"
    manifest = json.loads((package / MANIFEST).read_text())
    (package / MANIFEST).write_text(json.dumps(manifest | {"origin": "/gone"}))
    output = shell(
        f"""
        source "{package}/bin/set_env.bash"
        api=$ASCEND_CUSTOM_OPP_PATH/op_api
        cp "$api/lib/libcust_opapi.so" .  # Elsewhere, so that only the variable leads to the package
        {" ".join(find_compiler().command)} -std=c++11 -Wall -Werror {generated}/caller/main.cpp -I"$api/include" \
            -I$ASCEND_HOME_PATH/include -L. -lcust_opapi -lascendcl -o caller
        LD_LIBRARY_PATH=.:$LD_LIBRARY_PATH ./caller
        """,
        tmp_path,
    )
    assert "test pass" in output
    negate = glasscore.load_operator(package)
    np.testing.assert_array_equal(negate(np.arange(3, dtype=np.int32)), [0, -1, -2])
    assert """label='a"); 中文 \\\\??/', axes=(1, -1), default=False""" in repr(negate)

    for change, words in [({"format": 2}, "of format 2"), ({"files": {"../../x": ""}}, "is damaged")]:
        (package / MANIFEST).write_text(json.dumps(manifest | change))
        with pytest.raises(glasscore.OperatorError, match=words):
            glasscore.load_operator(package)


def test_the_installer_sets_the_priority_and_harms_nothing(shell, generated, tmp_path):
    (tmp_path / "vendors/customize").mkdir(parents=True)
    (tmp_path / "vendors/customize/real.o").touch()
    (tmp_path / "vendors/config.ini").write_text("load_priority=other,customize\n")
    install = f"ASCEND_OPP_PATH={tmp_path} ./package.run"
    assert "did not build" in shell(install, generated, status=1)
    (tmp_path / "vendors/customize/real.o").unlink()
    shell(f"{install} && {install}", generated)
    assert (tmp_path / "vendors/config.ini").read_text() == "load_priority=customize,other\n"
    assert sorted(path.name for path in (tmp_path / "vendors").iterdir()) == ["config.ini", "customize"]
    assert "cut short" in shell("head -c -9 package.run >short.run; sh short.run", generated, status=1)


def test_a_project_with_npu_op_functions_runs(generated):
    shutil.copy(SAMPLE / "AclNNInvocation/CMakeLists.txt", generated / "caller")
    run = run_program(generated / "Project")
    assert (run.record["status"], run.codes) == ("passed", []), run.stdout + run.stderr
    assert "test pass" in run.stdout


def test_msopgen_overwrites_nothing(shell, generated):
    before = contents(generated)
    command = "msopgen gen -i negate.json -c ai_core-ascend910b -lan cpp -out Project"
    assert "is there already" in shell(command, generated, status=2)
    assert contents(generated) == before


@pytest.mark.parametrize(
    ("old", "new", "words", "line"),
    [
        ('"Negate2D"', '"../x; touch y"', "must be a name that C allows", 3),
        ('"fp32"', '"fp33"', "'fp33' cannot be a type of x", 4),
        ('"Float"]', '"Float", "int8"]', "x must list 1 or 3 types", 4),
        ('"{1,-1}"', '"one"', "the default of axes must be of type list_int", 8),
        ('"attr":', '"attr"', "is not valid JSON", 6),
    ],
)
def test_a_bad_description_is_refused_at_its_line(tmp_path, old, new, words, line):
    (tmp_path / "op.json").write_text((NEGATE / "negate.json").read_text().replace(old, new))
    with pytest.raises(glasscore.OperatorError) as raised:
        read_descriptions(tmp_path / "op.json")
    assert words in raised.value.findings[0].message
    assert raised.value.findings[0].locations[0].line == line


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_a_description_as_people_save_it(tmp_path, encoding):
    (tmp_path / "op.json").write_bytes((NEGATE / "negate.json").read_text().replace("\n", "\r\n").encode(encoding))
    assert read_descriptions(tmp_path / "op.json") == read_descriptions(NEGATE / "negate.json")


def test_file_names_follow_the_vendors_rule():
    names = ["AddCustom", "Conv2D", "ThreeNN", "LpNormV2Custom", "GELUGrad"]
    assert [*map(snake_case, names)] == ["add_custom", "conv2_d", "three_nn", "lp_norm_v2_custom", "gelu_grad"]


def test_host_headers_are_cpp11_under_the_old_string_abi():
    flags = ["-std=c++11", "-D_GLIBCXX_USE_CXX11_ABI=0", "-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
    folders = [f"-I{INCLUDE_DIR}", f"-I{SAMPLE}/Toolbox/op_kernel"]
    subprocess.run([*find_compiler().command, *flags, *folders, SAMPLE / "Toolbox/op_host/toolbox.cpp"], check=True)
