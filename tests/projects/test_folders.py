"""Folders as people really have them, with scripts that need no compiler."""

import json

import pytest

from glasscore.chips import find_chip
from glasscore.cli import main
from glasscore.projects import copying
from glasscore.projects.declared import chips_declared_in
from glasscore.projects.phrases import meaning_of
from glasscore.projects.verify_script import fails_on_a_mismatch


@pytest.fixture
def run(tmp_path, capfd):
    """Writes the files, runs the folder `project`, and gives its record and its output."""

    def action(files, *words):
        for name, content in files.items():
            path = tmp_path / "project" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        main(["run", str(tmp_path / "project"), f"--json={tmp_path / 'record.json'}", *words])
        return json.loads((tmp_path / "record.json").read_text()), capfd.readouterr().out

    return action


@pytest.mark.parametrize(
    ("files", "status", "text"),
    [
        ({"notes.txt": ""}, "rejected", "glasscore looked for:"),
        ({"Add/run.sh": ""}, "rejected", "may be projects: Add"),
        ({"CMakeLists.txt": "link_libraries(torch_npu)", "run.sh": "exit 1"}, "unsupported", "PyTorch extension"),
        ({"run.sh": "python3 -c 'import no_such_module'; true"}, "rejected", "module no_such_module, which is not"),
        ({"run.sh": "python3 -c 'import torch_npu'"}, "unsupported", "module torch_npu"),
        ({"run.sh": "no-such-tool; true"}, "rejected", "the command no-such-tool"),
        ({"run.sh": "mssanitizer ./demo"}, "unsupported", "runs mssanitizer"),
        ({"run.sh": "cmake .; true", "CMakeLists.txt": "oops("}, "rejected", "does not build: CMake Error"),
        ({"run.sh": "SOC_VERSION=Ascend950PR_9599"}, "unsupported", "does not model the chip"),
        ({"run.sh": "cat built", "build.sh": "echo '[ERROR] stale' >built"}, "failed", "[ERROR] stale"),
        ({"run.sh": "echo 'a.c:1:2: warning: x'; echo ' 1 | puts(\"[ERROR]\")'"}, "passed", "launched no kernel"),
        ({"run.sh": "exit 7"}, "failed", "exited with status 7"),
        ({"run.sh": "python3 verify.py; echo test pass", "verify.py": "exit(1)"}, "failed", "verify.py exited with"),
        ({"run.sh": "python3.7.5 -u -W ignore check.py; true", "check.py": "exit(4)"}, "failed", "with status 4"),
        ({"run.sh": "echo a >input_x; cp input_x golden; echo b >y; md5sum *"}, "failed", "different checksums"),
        ({"run.sh": "echo test pass; printf '[ERROR] no line end'"}, "failed", "[ERROR] no line end"),
        ({"run.sh": "echo test pass"}, "passed", "launched no kernel"),
    ],
)
def test_each_outcome_has_one_message(run, files, status, text):
    record, _ = run(files)
    (finding,) = record["findings"]
    assert record["status"] == status
    assert text in finding["message"] + finding["help"]


def test_a_time_out_ends_the_script(run):
    record, output = run({"run.sh": "echo begun; sleep 60"}, "--timeout=0.5")
    assert ([finding["code"] for finding in record["findings"]], output) == (["timeout"], "begun\n")


def test_a_script_saved_on_windows_reads_like_a_clean_one(run):
    files = {"../shared/real.sh": b"\xef\xbb\xbf#!/bin/bash\r\nif true; then\r\n echo ran\r\nfi\r\n"}
    assert run(files | {"run.sh": "../shared/real.sh"})[1] == "ran\n"
    assert run({"run.sh": "echo 结果\r\n".encode("gbk")})[1] == "结果\n"


def test_a_script_reaches_only_copies(run, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    files = {"../common/data": "shared\n", "../linked": "linked\n", "../log": ""}
    script = 'cat ../common/data link; echo x | tee ../common/data link >"$HOME/log"; rm run.sh'
    (tmp_path / "project").mkdir()
    (tmp_path / "project/link").symlink_to(tmp_path / "linked")
    (tmp_path / "project/loop").symlink_to(tmp_path / "project")
    assert run(files | {"run.sh": script})[1] == "shared\nlinked\n"
    assert {name: (tmp_path / "project" / name).read_text() for name in files} == files
    assert (tmp_path / "project/run.sh").exists()


def test_what_a_script_installs_goes_to_the_work_folder_where_its_examples_find_it(tmp_path, run):
    copier = copying.Copier(tmp_path, tmp_path.with_suffix(".copy"), tmp_path / "system")
    (tmp_path / "run.sh").write_text("sudo cp -r a.so /usr/lib\n  install a.h /usr/local/include/\nls /usr/lib\n")
    copied = (copier.copy(tmp_path) / "run.sh").read_text().replace(str(tmp_path), "")
    assert copied == "cp -r a.so /system/lib\n  install a.h /system/include/\nls /usr/lib\n"
    files = {"run.sh": 'echo found >"$HOME/include/a.h"', "examples/c/run.sh": "echo '#include <a.h>' | g++ -E -P -"}
    assert run(files)[1] == "found\n"


@pytest.mark.parametrize(
    "word",
    [
        "/usr/local/Ascend/ascend-toolkit/8.0.RC2.alpha003",
        "${UNSET:-/usr/local/Ascend/cann-8.5.0}",
        '"/data/me/Ascend/ascend-toolkit/latest"',
        "-I/home/me/Ascend/latest",
        '"$HOME"/Ascend/cann',
        "~/Ascend/ascend-toolkit/7.0.0",
    ],
)
def test_an_authors_own_install_leads_to_the_tree(run, word):
    script = f'set -e; source ~/.bashrc\nset -- {word}; test "${{1#-I}}" -ef "$ASCEND_HOME_PATH"; echo found'
    assert run({"run.sh": script})[1] == "found\n"


def test_a_folder_over_the_limit_is_refused(run, monkeypatch):
    monkeypatch.setattr(copying, "MAX_FILES", 2)
    record, _ = run({"run.sh": "", "a": "", "b": ""})
    assert "over the limit of 2 files" in record["findings"][0]["message"]


@pytest.mark.parametrize(
    ("script", "readme", "words", "arguments"),
    [
        ("case $1 in\n(-r | --run-mode ) ;;\n(-v|--soc-version) ;; esac", "", [], "--run-mode npu --soc-version 910B1"),
        ("while getopts r:v: o; do case $o in\nr) RUN_MODE=1;;\nv) SOC=1;; esac done", "", [], "-r npu -v 910B1"),
        ('RUN_MODE_LIST="cpu sim"\nRUN_MODE=$1\nCASE=$2', "`bash run.sh cpu case2`", [], "sim case2"),
        ("RUN_MODE=$1\nCASE=$2\n: 'eg.: run.sh sim case1'", "bash run.sh -r cpu\nrun.sh MODE CASE", [], "npu case1"),
        ("CASE=$1\n: 'CASE should be in [big small]'", "", [], "big"),
        ('f() {\nMODE=$2\n}\nSOC_VERSION="${1:-Ascend910B2}"', "", [], "910B2"),
        ("RUN_MODE=$1", "", ["--", "cpu", "$(x)"], "cpu $(x)"),
    ],
)
def test_the_scripts_arguments_follow_from_its_text(run, script, readme, words, arguments):
    output = run({"run.sh": f'{script}\necho "$@"', "README.md": readme}, *words)[1]
    assert output.replace("Ascend", "") == f"{arguments}\n"


@pytest.mark.parametrize(
    ("script", "readme", "soc"),
    [
        ('SOC_VERSION=Ascend310P3\nVERSION_LIST="Ascend910B Ascend310P3 Ascend910B1"', "", "Ascend910B1"),
        ('SOC_VERSION=Ascend310B4\nVERSION_LIST="Ascend310B4 Ascend910B1"', "", "Ascend310B4"),
        ('VERSION_LIST="Ascend910B1 Ascend310P3"', "- Atlas 推理系列产品AI Core", "Ascend310P3"),
        ('VERSION_LIST="Ascend910B1 Ascend910B4"', "bash run.sh -v Ascend910B4", "Ascend910B4"),
        ('VERSION_LIST="Ascend310P1"', "Atlas A2 训练系列", "Ascend310P1"),
    ],
)
def test_the_chip_is_one_that_the_project_declares(tmp_path, script, readme, soc):
    (tmp_path / "run.sh").write_text(script)
    (tmp_path / "README.md").write_text(readme, encoding="gbk")
    assert chips_declared_in(tmp_path, tmp_path / "run.sh")[0] is find_chip(soc)


FAILURES = """
[ERROR] result error
[Failed] Case accuracy is verification failed!
ERROR: execute op on npu failed!
test failed
Result does not match the golden data
compare result: False
FAILED
3 failed, 5 passed
Mismatch at index 4
精度验证失败
验证没有通过
测试不成功
NOT PASSED
you have not passed the Precision!
3/5 tests passed
Summary: 4 of 5 passed
PASS: 0/10
0 tests passed
passed: False
allclose: False
run.sh: line 9: 4 Segmentation fault ./demo
"""
SUCCESSES = """
test pass
[Success] Case accuracy is verification passed.
INFO: you have passed the Precision!
Result check PASSED
5 tests passed, 0 failed
验证通过
5/5 tests passed
Test 1/5 PASSED
[2/5] test pass
case 0 passed
no errors test pass
"""
NEITHER = """
error ratio: 0.0000, tolerance: 0.0010
max error: 0.001
Error: 1e-05
mismatch count: 0
Pass 1 of 3: warm up
warning: do not pass a null stream
INFO: execute op on npu succeed!
[INFO]  Write output success
[INFO]  Copy result success
-- Performing Test HAVE_FLAG - Failed
"""


@pytest.mark.parametrize(("lines", "meaning"), [(FAILURES, "failure"), (SUCCESSES, "success"), (NEITHER, "")])
def test_what_a_line_of_output_means(lines, meaning):
    assert [line for line in lines.strip().splitlines() if meaning_of(line) != meaning] == []


USAGE = "if len(sys.argv) != 3:\n sys.exit(1)\nassert a.shape == b.shape\n"


@pytest.mark.parametrize(
    ("code", "fails"),
    [
        ("assert np.allclose(a, b)", True),
        ("np.testing.assert_allclose(a, b)", True),
        ("sys.exit(0 if np.array_equal(a, b) else 1)", True),
        ("bad = np.where(~np.isclose(a, b))[0]\nif bad.size > 3:\n raise ValueError(bad)", True),
        ("def same():\n if np.allclose(a, b):\n  return True\n return False\nif not same():\n exit(1)", True),
        ("def main():\n if np.allclose(a, b):\n  return\n sys.exit(1)", True),
        ("ok = True\nfor a in all:\n if not np.allclose(a, b):\n  ok = False\nraise SystemExit(not ok)", True),
        ("try:\n assert np.allclose(a, b)\nexcept Exception:\n sys.exit(1)", True),
        ("try:\n if not np.allclose(a, b):\n  sys.exit(1)\nexcept OSError:\n print(a)", True),
        ("print(np.allclose(a, b))", False),
        ("if not np.allclose(a, b):\n print('differs')\n sys.exit(0)", False),
        ("try:\n np.testing.assert_allclose(a, b)\nexcept AssertionError as error:\n print(error)", False),
        ("assert np.allclose(", False),
    ],
)
def test_a_silent_verify_script_counts_only_if_a_mismatch_would_fail_it(code, fails):
    assert fails_on_a_mismatch(USAGE + code) == fails
