import itertools
import json
import math
import runpy
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from harness import ROOT, glasscore_command

import glasscore
from glasscore.cli import main
from glasscore.tuning.searches import SearchSpace, choose_search

TUNABLE = ROOT / "bench" / "tunable.py"
SAMPLES = ROOT / "tests" / "testing"
EXAMPLE = ROOT / "examples" / "scale"
SCALE = (EXAMPLE / "Scale", f"--reference={EXAMPLE}/reference.py:scale", "--dtype=float32", "--shape=8192")


@pytest.fixture(scope="module")
def trial():
    return runpy.run_path(str(TUNABLE))["make_trial"](1 << 16)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        code = main(["tune", "--json=record.json", *map(str, words)])
        return code, json.loads(Path("record.json").read_text()), capsys.readouterr()

    return run


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_grid_ranks_by_the_estimate_and_discards_faults(trial, tmp_path):
    def faulty(blocks=8, tile=128):
        trial(blocks, tile)
        assert (blocks, tile) != (4, 4096), "wrong sums"

    tuning = glasscore.tune(faulty, {"blocks": [4, 8], "tile": [4096, 24, 512, 32768]})
    right = [(4, 512), (8, 512), (8, 4096)]
    expected = sorted((trial(*values).estimated_us, values) for values in right)
    assert [(each.estimated_us, tuple(each.values.values())) for each in tuning.candidates] == expected
    reasons = {tuple(each.values.values()): each.reason for each in tuning.discarded}
    assert (reasons[4, 4096], reasons[8, 32768], len(reasons)) == ("check-failed", "capacity-exceeded", 5)
    assert tuning.baseline.estimated_us == trial().estimated_us
    assert tuning.code == "faulty(blocks={}, tile={})".format(*expected[0][1])

    tuning.plot(tmp_path / "plot.svg")
    dots = ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}circle")
    assert len(dots) == 2 * len(right)


def test_it_says_when_gaps_are_within_the_error(trial, tmp_path):
    tuning = glasscore.tune(lambda tile=4096, note="": trial(8, tile), {"tile": [128, 4096], "note": ["<a>", "&"]})
    assert [each.values["tile"] for each in tuning.ties] == [4096]
    text = str(tuning)
    assert "That gap is within the model's error of 10%" in text
    assert "1 other candidate is within" in text
    assert "note changed no estimate" in text
    tuning.plot(tmp_path / "plot.svg")
    assert {"<a>", "&"} <= {each.text for each in ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}text")}


@pytest.mark.parametrize("seed", range(3))
def test_the_guided_search_finds_a_narrow_optimum_with_a_quarter_of_the_space(seed):
    def cost(a, b, c):
        return math.inf if a * c > 40 else 100 + (a - 13) ** 2 + 3 * abs(b - 4) + 20 / c

    parameters = {"a": range(24), "b": range(12), "c": [1, 2, 3]}
    space = SearchSpace(parameters, lambda values: values["b"] != 7)
    search = choose_search(space, None, None, seed)
    for point in search.proposals():
        assert point not in search.times
        assert space.values_at(point)["b"] != 7
        search.learn(point, cost(**space.values_at(point)))
    assert len(search.times) == len(space.points) // 4
    assert min(search.times.values()) <= 1.02 * min(itertools.starmap(cost, itertools.product(*parameters.values())))


def test_results_are_reused_only_for_the_same_work(trial, tmp_path):
    def tuned(buffers, tiles):
        glasscore.tune(lambda tile: trial(8, tile, buffers), {"tile": tiles}, results=tmp_path / "results", jobs=1)
        return [line["values"]["tile"] for line in lines_of(tmp_path / "results")]

    assert tuned(2, [512, 1024]) == [512, 1024]
    assert tuned(2, [1024, 2048]) == [512, 1024, 2048]
    assert tuned(1, [1024]) == [512, 1024, 2048, 1024]


def test_results_are_not_reused_once_a_kernel_in_another_folder_has_changed(tmp_path):
    kernel = tmp_path / "add.cpp"
    text = (TUNABLE.parent / "kernels" / "tunable_add.cpp").read_text()

    def trial(tile):
        x, z = np.ones((2, 4096), np.float16)
        glasscore.compile(kernel).add[1](x, x, z, x.size, tile, 2)
        assert (z == 2).all()

    for source, is_right, lines in [(text, True, 1), (text, True, 1), (text.replace("Add(", "Sub("), False, 2)]:
        kernel.write_text(source)
        assert bool(glasscore.tune(trial, {"tile": [512]}, results=tmp_path / "results").best) == is_right
        assert len(lines_of(tmp_path / "results")) == lines


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_killing_the_command_loses_nothing(tmp_path, number):
    (tmp_path / "trial.py").write_text(
        "import os, runpy, time\n"
        f"add = runpy.run_path({str(TUNABLE)!r})['make_trial'](4096)\n"
        "def trial(blocks):\n"
        "    if blocks == 4 and not os.path.exists('stalled'):\n"
        "        with open('stalled', 'w') as file: file.write(str(os.getpid()))\n"
        "        time.sleep(1000)\n"
        "    add(blocks)\n"
    )
    words = glasscore_command("tune", "trial.py:trial", "--vary", "blocks=1..6", "--jobs", "1")
    stalled, results = tmp_path / "stalled", tmp_path / "tune-results.jsonl"
    with subprocess.Popen(words, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while not (stalled.exists() and stalled.read_text()) and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(number)
        assert ("tried 3 of 6" in process.communicate()[1]) == (number == signal.SIGINT)
    assert [line["values"]["blocks"] for line in lines_of(results)] == [1, 2, 3]

    again = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert [line["values"]["blocks"] for line in lines_of(results)] == [1, 2, 3, 4, 5, 6]
    assert "tried 6 of 6" in again.stderr
    worker = Path(f"/proc/{stalled.read_text()}/cmdline")
    assert not worker.exists() or not worker.read_bytes()


def test_tiling_fields_and_blocks(command):
    words = ("--vary=tile=64,1024,65536", "--vary=blocks=1,4")
    code, record, printed = command(*SCALE, *words, "--derive=share=align(length / blocks, 16)")
    assert (code, record["best"]["values"]) == (0, {"tile": 1024, "blocks": 4})
    assert printed.out == "tiling.set_tile(1024);\ncontext->SetBlockDim(4);\ntiling.set_share(2048);\n"
    assert (record["launches"][0]["block_dim"], record["baseline"]["values"]) == (4, {})
    # Without the share, one block does half of the work.
    _, record, _ = command(*SCALE, *words, "--where=tile == 1024")
    assert {each["values"]["blocks"]: each["discarded_for"] for each in record["candidates"]} == {
        4: None,
        1: "unwritten-output",
    }


def test_a_faster_but_wrong_candidate_loses(command):
    code, record, _ = command(*SCALE, "--vary=fault=0,3", "--vary=tile=4096")
    assert [each["discarded_for"] for each in record["candidates"]] == [None, "wrong-result"]
    code, record, printed = command(*SCALE, "--vary=fault=3", "--vary=tile=4096")
    assert (code, record["best"], record["findings"][0]["code"], printed.out) == (1, None, "wrong-result", "")


def test_an_operators_macro_reaches_its_tiling_function():
    call = {"reference": lambda x: x * 3, "shapes": (8192,), "dtypes": "float32"}
    by_macro, by_field = (glasscore.tune(EXAMPLE / "Scale", {name: [2048]}, **call) for name in ("TILE", "tile"))
    assert by_macro.best.estimated_us == by_field.best.estimated_us < by_macro.baseline.estimated_us
    assert by_macro.code == "#define TILE 2048"


def test_a_dsl_schedule(command):
    words = (
        f"{SAMPLES}/functions.py:log_sum",
        f"--reference={SAMPLES}/functions.py:log_sum_reference",
        "--attr=axis=1",
    )
    code, record, printed = command(*words, "--shape=64,2048", "--vary=blocks=1,16,999")
    assert (code, [each["values"]["blocks"] for each in record["candidates"]]) == (0, [16, 1, 999])
    assert '"overrides": {"blocks": 16}' in printed.out


def test_a_programs_macros_and_arguments(command, tmp_path):
    (tmp_path / "job.py").write_text(
        f"import runpy, sys\nrunpy.run_path({str(TUNABLE)!r})['make_trial'](1 << 16)(8, int(sys.argv[1]))\n"
        "sys.exit(sys.argv[1] == '4096')\n"
    )
    code, record, printed = command("job.py", "--vary=tile=128,1024,4096", "--", "{tile}")
    assert (code, printed.out, record["candidates"][-1]["discarded_for"]) == (0, "// Arguments: 1024\n", "check-failed")
    code, record, _ = command(ROOT / "examples" / "add" / "add.asc", "--vary=FORGET_TO_WAIT=1")
    assert (code, record["findings"][0]["code"], record["baseline"]["discarded_for"]) == (1, "pipe-race", None)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "nothing to tune"),
        (["--vary=tiel=1"], "has no tiling field named tiel"),
        (["--vary=tile=1..9999", "--vary=share=1..9999"], "over 1,000,000 candidates"),
        (["--vary=tile=8", "--where=tile > 8"], "no candidate meets"),
        (["--vary=tile=-8"], "does not fit"),
        (["--vary=tile=8", "--shape=m,n"], "tune needs one shape"),
    ],
)
def test_bad_usage_is_rejected(command, words, complaint):
    code, record, _ = command(*SCALE, *words)
    assert code == 2
    assert complaint in record["findings"][0]["message"]
