"""`glasscore profile` on each kind of target, and the files that it writes."""

import csv
import json
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from harness import ROOT, glasscore_command

from glasscore.profile.output import folder_names
from glasscore.profile.tables import csv_text

ADD = ROOT / "examples/add/add.asc"
TWINS = Path(__file__).with_name("twins.asc")
MANY_LAUNCHES = f"""
import numpy as np, glasscore
module = glasscore.compile({str(TWINS)!r})
x, y = np.zeros(1 << 18, np.float32), np.zeros(1 << 18, np.float32)
for count in (4096, 1 << 18, 8192):
    module.stream[1](x, y, count, 4096, 1, 2, 0, 0)
for _ in range(1200):
    module.twice[1](x, y, 0)
"""
RAW_LOOP = """\
#include "acl/acl.h"
#include "kernel_operator.h"
extern "C" __global__ __aicore__ void count_up(GM_ADDR y)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    for (int i = 0; i < 4096; i++) ((__gm__ int*)y)[i] = i;
}
int main()
{
    aclInit(nullptr);
    aclrtSetDevice(0);
    uint8_t* y;
    aclrtMalloc((void**)&y, 4 * 4096, ACL_MEM_MALLOC_HUGE_FIRST);
    count_up<<<1, nullptr, nullptr>>>(y);
    aclrtSynchronizeDevice();
    aclrtFree(y);
}
"""


def profile(*words):
    return subprocess.run(glasscore_command("profile", *words), capture_output=True, text=True, timeout=300)


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def kernels_in(out):
    return json.loads((out / "profile.json").read_text())["kernels"]


@pytest.fixture(scope="module")
def add(tmp_path_factory):
    out = tmp_path_factory.mktemp("add") / "结果 1"
    done = profile(ADD, "--out", out, "--json", out.parent / "record.json")
    assert done.returncode == 0, done.stderr
    (launch,) = json.loads((out.parent / "record.json").read_text())["launches"]
    return out, done, launch


def test_the_summary_goes_to_standard_error(add):
    _, done, launch = add
    assert done.stdout == "PASS: 32768 of 32768 sums are right\n"
    assert f"estimated {launch['estimated_us']:.2f} us (Ascend910B1, calibrated model, L2 cold)" in done.stderr
    for part in ("bottleneck", "roofline", "24 KiB of 192 KiB", "DataCopy(xTile, xGm[at], kTile);"):
        assert part in done.stderr
    assert not {"profile", "sites", "detailed"} & set(launch)


def test_tables_agree_with_the_record_and_the_kernel(add):
    out, _, launch = add
    (basics,) = rows_of(out / "OpBasicInfo.csv")
    assert (basics["Op Name"], basics["Op Type"], basics["Block Dim"]) == ("add_custom", "vector", "8")
    assert float(basics["Task Duration(us)"]) == launch["estimated_us"]
    pipes = rows_of(out / "PipeUtilization.csv")
    assert [(row["block_id"], row["sub_block_id"]) for row in pipes] == [(str(n), "vector0") for n in range(8)]
    assert {row[name] for row in pipes for name in ("aic_time(us)", "aiv_icache_miss_rate")} == {"NA"}
    mean = sum(float(row["aiv_mte2_time(us)"]) for row in pipes) / 8
    assert mean == pytest.approx(launch["pipes_us"]["mte2"], rel=0.01)
    # Each block has 4 tiles of 1024 floats from x and from y.
    memory, arithmetic = rows_of(out / "Memory.csv")[0], rows_of(out / "ArithmeticUtilization.csv")[0]
    assert (float(memory["GM_to_UB_datas(KB)"]), float(memory["UB_to_GM_datas(KB)"])) == (32, 16)
    assert (memory["aiv_mte2_instructions"], arithmetic["aiv_vec_fops"]) == ("8", "4096")
    assert float(rows_of(out / "L2Cache.csv")[0]["aiv_read_hit_rate(%)"]) == 0


def test_the_trace_has_every_op_and_no_slices_overlap(add):
    events = json.loads((add[0] / "trace.json").read_text())["traceEvents"]
    threads = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    slices = [event for event in events if event["ph"] == "X"]
    adds = [event for event in slices if event["name"] == "Add"]
    assert len(adds) == 8 * 4
    assert {threads[event["tid"]] for event in adds} == {"VECTOR"}
    file, line = adds[0]["args"]["code"].rsplit(":", 1)
    assert "Add(zTile" in Path(file).read_text().splitlines()[int(line) - 1]
    assert any(event["name"] == "wait for MTE2" for event in slices)
    assert all(event["dur"] for event in slices if event["cat"] == "wait")
    for thread in threads:
        spans = sorted((event["ts"], event["ts"] + event["dur"]) for event in slices if event["tid"] == thread)
        assert all(first[1] <= second[0] + 1e-9 for first, second in pairwise(spans))


def test_another_chip_is_compared_and_states_its_standing(add, tmp_path):
    done = profile(ADD, "--soc", "Ascend310P3", "--compare", add[0], "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    assert "uncalibrated model" in done.stderr
    change = kernels_in(tmp_path)[0]["total_us"] / add[2]["estimated_us"] - 1
    assert f"{change:+.0%}" in done.stderr.partition("estimates beside")[2]
    assert 'id="comparison"' in (tmp_path / "report.html").read_text()
    (row,) = rows_of(tmp_path / "PipeUtilization.csv")
    assert float(row["aic_vec_time(us)"]) > 0


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(None, "there is no profile"), ('{"schema": 2}', "newer glasscore"), ("[]", "damaged"), ('{"schema', "damaged")],
)
def test_a_bad_comparison_is_refused_before_the_run(tmp_path, content, complaint):
    if content:
        (tmp_path / "profile.json").write_text(content)
    done = profile(ADD, "--compare", tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr


def test_a_run_without_launches_leaves_the_earlier_profile(add, tmp_path):
    (tmp_path / "nothing.py").write_text("raise SystemExit(1)")
    before = (add[0] / "report.html").read_bytes()
    done = profile(tmp_path / "nothing.py", "--out", add[0])
    assert done.returncode == 1
    assert "no profile" in done.stderr
    assert (add[0] / "report.html").read_bytes() == before


@pytest.mark.parametrize("l2", ["cold", "warm"])
def test_many_launches_are_summed_by_kernel(tmp_path, l2):
    (tmp_path / "many.py").write_text(MANY_LAUNCHES)
    (tmp_path / "kernels/old").mkdir(parents=True)
    (tmp_path / "kernels/old/Memory.csv").touch()
    done = profile(tmp_path / "many.py", "--out", tmp_path, "--l2", l2)
    assert done.returncode == 0, done.stderr
    twice, stream = kernels_in(tmp_path)
    assert (twice["kernel"], twice["launches"], stream["kernel"], stream["launches"]) == ("twice", 1200, "stream", 3)
    times = [float(row["Task Duration(us)"]) for row in rows_of(tmp_path / "op_summary.csv")[:3]]
    assert (stream["estimated_us"], stream["total_us"]) == pytest.approx((times[1], sum(times)))
    # In a warm loop the first launch is slower, and must not stand for the rest.
    assert twice["estimated_us"] == pytest.approx(twice["total_us"] / 1200, rel=0.01)
    assert "no-overlap" in [advice["code"] for advice in stream["advice"]]
    assert [row["Count"] for row in rows_of(tmp_path / "op_statistic.csv")] == ["1200", "3"]
    assert sorted(path.name for path in (tmp_path / "kernels").iterdir()) == ["stream", "twice"]


def test_a_project_that_calls_msprof_has_its_own_lines(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    (project / "main.asc").write_text(RAW_LOOP)
    (project / "run.sh").write_text("set -e\nbisheng --npu-arch=dav-2201 main.asc -o demo\nmsprof op ./demo\n")
    done = profile(project, "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    (kernel,) = kernels_in(tmp_path / "out")
    (advice,) = (advice for advice in kernel["advice"] if advice["code"] == "scalar-loop")
    assert advice["lines"] == [{"file": str(project / "main.asc"), "line": 6}]


def test_text_in_a_table_is_never_a_formula():
    names = ["=cmd|' /C calc'!A0", "+1", "-1", "@SUM(A1)", "\t=1", " =1", 'add<half, 2> "x"']
    rows = list(csv.reader(csv_text(["name", "time"], [{"name": name} for name in names]).splitlines()))
    assert rows[1:] == [*(["'" + name, "NA"] for name in names[:-1]), [names[-1], "NA"]]


def test_kernels_get_folders_of_their_own():
    names = folder_names(["../add<half>", "add<half>", "add<half*>", "ADD<half>", "?"])
    assert len({name.lower() for name in names.values()}) == 5
    assert all(Path(name).name == name and name[0] != "." for name in names.values())
