"""The stand-ins for the vendor's profiler, under `glasscore env`."""

import csv
import shlex
import subprocess

import pytest
from harness import ROOT, glasscore_command

LAUNCH = "add_custom<<<kBlocks, nullptr, stream>>>"


def shell(script, folder):
    environment = f'eval "$({shlex.join(glasscore_command("env"))})"'
    command = ["bash", "-ec", f"{environment}\n{script}"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder with `demo`, which launches its kernel three times."""
    folder = tmp_path_factory.mktemp("msprof")
    source = (ROOT / "examples/add/add.asc").read_text()
    (folder / "add.asc").write_text(source.replace(LAUNCH, f"for (int n = 0; n < 3; n++) {LAUNCH}"))
    build = "bisheng --npu-arch=dav-2201 add.asc"
    done = shell(f"{build} -o demo; {build} -DFORGET_TO_WAIT -o racy", folder)
    assert done.returncode == 0, done.stderr
    return folder


def durations(folder, pattern):
    rows = (row for path in sorted(folder.glob(pattern)) for row in csv.DictReader(path.read_text().splitlines()))
    return [float(row["Task Duration(us)"]) for row in rows]


def test_op_takes_the_first_launch(built):
    done = shell("msprof op --application=./demo", built)
    assert done.returncode == 0, done.stderr
    (folder,) = built.glob("OPPROF_*")
    assert len(list(folder.glob("*.csv"))) == 8
    (duration,) = durations(folder, "OpBasicInfo.csv")
    assert "PASS" in done.stdout
    assert f"Task Duration(us): {duration:.6f}" in done.stdout
    assert (folder / "report.html").is_file()


def test_op_runs_cold_and_plain_msprof_runs_warm(built, tmp_path):
    script = f"""
    msopprof --launch-count=2 --launch-skip-before-match 1 --kernel-name='other|add' --output={tmp_path} ./demo
    msprof --application="demo" --output={tmp_path} --aic-metrics=ArithmeticUtilization
    msprof --export=on --output={tmp_path}
    """
    done = shell(script, built)
    assert done.returncode == 0, done.stderr
    cold = durations(tmp_path, "OPPROF_*/add_custom/[01]/OpBasicInfo_*.csv")
    first, second, third = durations(tmp_path, "PROF_000001_*/mindstudio_profiler_output/op_summary_*.csv")
    assert cold == [first, first]
    assert second == third < first


def test_the_simulator_has_a_folder_for_each_core(built, tmp_path):
    done = shell(f"msprof op simulator --output={tmp_path} ./demo --soc-version Ascend910B1", built)
    assert done.returncode == 0, done.stderr
    (table,) = tmp_path.glob("OPPROF_*/simulator/core7.veccore0/core7.veccore0_instr_exe.csv")
    calls = {row["instr"]: (row["pipe"], row["call_count"]) for row in csv.DictReader(table.read_text().splitlines())}
    assert calls["Add"] == ("VECTOR", "4")
    assert (table.parent.parent / "trace.json").is_file()


def test_a_finding_fails_the_run(built, tmp_path):
    done = shell(f"msprof op --output={tmp_path} ./racy", built)
    assert done.returncode == 1
    assert "pipe-race" in done.stderr


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        ("op", 2, "needs a program"),
        ("op ./absent", 2, "no program ./absent"),
        ("op --launch-count=many ./demo", 2, "whole number"),
        ("op --config=case.json", 3, "--config"),
    ],
)
def test_bad_usage(built, words, status, complaint):
    done = shell(f"msprof {words}", built)
    assert done.returncode == status
    assert complaint in done.stderr
