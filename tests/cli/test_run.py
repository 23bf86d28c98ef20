import json
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, glasscore_command, marked_lines, run_program

PROGRAM = Path(__file__).with_name("program.asc")
EXAMPLE = ROOT / "examples" / "add" / "add.asc"


def lines_of(finding):
    return {at["line"] for at in finding["locations"] if Path(at["file"]).name == PROGRAM.name}


def test_the_example_passes():
    run = run_program(EXAMPLE, "--soc", "ascend910b1")
    assert (run.exit_code, run.stdout) == (0, "PASS: 32768 of 32768 sums are right\n")
    estimate, verdict = run.stderr.splitlines()
    assert estimate.startswith("glasscore: estimated ")
    assert verdict == "glasscore: passed on Ascend910B1 (auto-sync on): 1 launch, no findings"
    assert run.record.items() >= {"schema": 1, "status": "passed", "soc": "Ascend910B1", "findings": []}.items()
    assert run.record["launches"][0].items() >= {"kernel": "add_custom", "block_dim": 8}.items()


def test_the_examples_race_fails_although_its_numbers_are_right():
    run = run_program(EXAMPLE, "-DFORGET_TO_WAIT", "--auto-sync", "off")
    assert (run.exit_code, run.record["status"], run.stdout[:4]) == (1, "failed", "PASS")
    assert "pipe-race" in run.codes
    assert "glasscore explain pipe-race" in run.stderr
    assert "(auto-sync off)" in run.stderr


def test_a_fault_in_many_launches_is_one_finding():
    run = run_program(PROGRAM, "--", "misalign", "launch", "misalign", "misalign", "--json")
    (finding,) = run.record["findings"]
    assert (finding["code"], finding["count"], len(run.record["launches"])) == ("misaligned", 6, 4)
    assert lines_of(finding) >= marked_lines(PROGRAM, "misaligned")
    assert run.stdout.endswith("--json\n")


def test_a_comment_silences_a_finding():
    run = run_program(PROGRAM, "--", "silenced")
    assert (run.exit_code, run.codes, len(run.record["silenced"])) == (0, [], 1)
    assert "1 silenced" in run.stderr


@pytest.mark.parametrize(
    ("options", "exit_code", "codes"),
    [([], 0, ["copy-truncated"]), (["--strict"], 1, ["copy-truncated"]), (["--no-check", "--strict"], 0, [])],
)
def test_a_warning_fails_only_a_strict_run(options, exit_code, codes):
    run = run_program(PROGRAM, *options, "--", "truncate")
    assert (run.exit_code, run.codes) == (exit_code, codes)


def test_the_programs_own_failure_fails_the_run():
    run = run_program(PROGRAM, "--", "launch", "fail")
    assert (run.exit_code, run.record["status"], run.record["exit_code"]) == (1, "failed", 7)
    assert "the program exited with status 7" in run.stderr


@pytest.mark.parametrize(
    ("deed", "code", "marked"), [("crash", "crash", True), ("spin", "timeout", True), ("sleep", "timeout", False)]
)
def test_a_sudden_end_is_one_finding_beside_those_so_far(deed, code, marked):
    run = run_program(PROGRAM, "--timeout", 30 if code == "crash" else 1, "--", "misalign", deed)
    assert (run.exit_code, run.codes) == (1, ["misaligned", code])
    if marked:
        assert lines_of(run.record["findings"][1]) >= marked_lines(PROGRAM, code)


def test_no_child_of_the_program_outlives_the_run():
    # The child holds standard output open, so this returns only once it is gone.
    assert run_program(PROGRAM, "--", "fork").exit_code == 0


def started(record, deed):
    command = glasscore_command("run", PROGRAM, "--json", record, "--", "misalign", deed)
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert [process.stdout.readline() for _ in range(2)] == ["misalign\n", f"{deed}\n"]
    return process


@pytest.mark.parametrize(("deed", "how"), [("spin", signal.SIGINT), ("sleep", signal.SIGTERM)])
def test_an_interrupted_run_keeps_its_findings(tmp_path, deed, how):
    process = started(tmp_path / "record.json", deed)
    process.send_signal(how)
    _, stderr = process.communicate(timeout=60)
    findings = json.loads((tmp_path / "record.json").read_text())["findings"]
    assert (process.returncode, [finding["code"] for finding in findings]) == (1, ["misaligned", "interrupted"])
    assert "Traceback" not in stderr


def test_killing_glasscore_kills_the_program_and_leaves_no_old_verdict(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    record = tmp_path / "record.json"
    record.write_text('{"status": "passed"}')
    process = started(record, "sleep")
    process.kill()
    process.communicate(timeout=60)
    assert record.read_text() == ""


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_gdb_stops_in_the_users_frame():
    run = run_program(PROGRAM, "--gdb", "--", "launch", "misalign", input="print deed\nquit\n")
    (line,) = marked_lines(PROGRAM, "misaligned")
    assert f"program.asc:{line}\n" in run.stdout
    assert "$1 = 1" in run.stdout
    assert "error[misaligned]" in run.stderr
    assert run.exit_code == 1


SCRIPT = f"""
import contextlib, sys, numpy, glasscore
module = glasscore.compile({str(ROOT / "tests" / "runtime" / "kernels.cpp")!r})
module.greet[1]()
print(sys.argv[1:])
with contextlib.suppress(glasscore.KernelError):
    module["copy<half, 64>"][1](numpy.ones(16), numpy.ones(128), 512)
"""


def test_a_scripts_launches_take_the_options_and_join_the_record(tmp_path):
    script = tmp_path / "算子 test.py"
    script.write_text(SCRIPT)
    run = run_program(script, "-DANSWER=42", "--", "an argument")
    assert run.stdout == "block 0 of 42\n['an argument']\n"
    assert (run.exit_code, run.record["exit_code"], len(run.record["launches"])) == (1, 0, 2)
    assert "local-out-of-bounds" in run.codes


def test_a_script_compiles_for_the_chip_of_the_run(tmp_path):
    (tmp_path / "kernel.cpp").write_text("#if __NPU_ARCH__ == 3002\n#error not for this chip\n#endif\n")
    (tmp_path / "script.py").write_text("import glasscore\nglasscore.compile('kernel.cpp')\n")
    run = run_program("script.py", "--soc", "Ascend310B4", cwd=tmp_path)
    assert (run.exit_code, run.record["status"], run.codes) == (2, "rejected", ["compile-error"])
