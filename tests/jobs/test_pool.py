import json
import os
import select
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from harness import ROOT, glasscore_command

from glasscore.cli import main
from glasscore.findings import GlasscoreError, Status
from glasscore.jobs.cluster import ClusterPool
from glasscore.jobs.journal import Journal
from glasscore.jobs.pool import ProcessPool
from glasscore.jobs.result import Result
from glasscore.runtime.forked_pages import unshare

ADD = ROOT / "examples" / "add" / "add.asc"


def make_work():
    """A closure, so that it goes to a cluster by value."""

    def work(job):
        print(f"doing {job}")
        if job == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        if job == "exit":
            os._exit(7)
        if job == "hang":
            time.sleep(1000)
        if job == "raise":
            raise KeyError("oops")
        if isinstance(job, os.PathLike) and not job.exists():
            job.touch()
            os.kill(os.getppid(), signal.SIGKILL)  # The cluster's worker that runs this job
            time.sleep(1000)
        return Result(Status.PASSED)

    return work


def outcomes(pool, jobs):
    with pool:
        return {job: ([f.code for f in result.findings], result.output) for job, result in pool.run(jobs)}


@pytest.fixture(scope="module")
def cluster():
    """A scheduler in this process, and two workers of their own, all on the loopback address."""
    import distributed

    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=0, **settings) as cluster:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--host=127.0.0.1"]
        flags = ["--nthreads=1", "--no-nanny", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        workers = [subprocess.Popen([*command, *flags], stderr=subprocess.DEVNULL) for _ in range(2)]
        cluster.wait_for_workers(2, timeout=600)  # One of them gets killed
        yield cluster.scheduler_address
        for worker in workers:
            worker.kill()
            worker.wait()


def test_a_crash_or_a_hang_costs_only_its_own_job():
    class Impatient(ProcessPool):
        """Only the job that hangs has a deadline, so that a busy machine cannot make another one late."""

        def _start(self, job):
            super()._start(job)
            for worker in (worker for worker, its_job in self._busy.items() if its_job == "hang"):
                worker.deadline = 0

    codes = {"hang": ["timeout"], 1: [], "crash": ["crash"], 2: [], "exit": ["crash"], "raise": ["crash"], 3: []}
    found = outcomes(Impatient(make_work(), 2, 0), codes)
    assert found.pop("hang")[0] == codes.pop("hang")
    assert found == {job: (each, f"doing {job}\n") for job, each in codes.items()}


def test_a_hang_ends_at_the_limit():
    assert outcomes(ProcessPool(make_work(), 1, 0.01), ["hang"])["hang"][0] == ["timeout"]


def test_the_traceback_of_a_crash_is_the_jobs_own_output(request):
    if not request.config.pluginmanager.has_plugin("faulthandler"):
        pytest.skip("Python prints no such traceback")
    codes, output = outcomes(ProcessPool(lambda _: os.abort(), 1, 0), [1])[1]
    assert (codes, output.partition("\n")[0]) == (["crash"], "Fatal Python error: Aborted")


def test_unsharing_an_array_keeps_its_contents():
    array = np.arange(1 << 21, dtype=np.uint32)[3:]

    def work(_):
        unshare(array.ctypes.data, array.nbytes)
        assert (array == np.arange(3, 1 << 21)).all()
        array[:] = 0
        return Result(Status.PASSED)

    assert outcomes(ProcessPool(work, 1, 0), [1]) == {1: ([], "")}
    assert array.all()


def test_a_worker_that_is_killed_while_idle_costs_nothing():
    with ProcessPool(lambda _: Result(Status.PASSED, details={"pid": os.getpid()}), 1, 0) as pool:
        for _, result in pool.run(range(3)):
            assert result.status == Status.PASSED
            os.kill(result.details["pid"], signal.SIGKILL)
            os.waitid(os.P_PID, result.details["pid"], os.WEXITED | os.WNOWAIT)


def test_a_cluster_outlives_a_crash_and_the_death_of_a_worker(cluster, tmp_path):
    codes = {1: [], "crash": ["crash"], tmp_path / "killed": [], 2: []}
    found = outcomes(ClusterPool(make_work(), cluster, 0), codes)
    assert {job: each for job, (each, _) in found.items()} == codes
    assert (tmp_path / "killed").exists()


def test_run_each_on_a_cluster(cluster, capsys):
    assert main(["run", "--each", str(ADD), "missing.asc", "--scheduler", cluster]) == Status.REJECTED
    lines = {line["target"]: line for line in map(json.loads, capsys.readouterr().out.splitlines())}
    assert {target: line["status"] for target, line in lines.items()} == {str(ADD): "passed", "missing.asc": "rejected"}
    assert lines[str(ADD)]["output"].startswith("PASS")


def test_test_and_tune_on_a_cluster(cluster, tmp_path):
    folder = ROOT / "examples" / "scale"
    words = [str(folder / "Scale"), f"--reference={folder}/reference.py:scale", "--dtype=float32", "--shape=4096"]
    assert main(["test", *words, "--attr=fault=second-tile", "--scheduler", cluster]) == Status.FAILED
    assert main(["tune", *words, "--vary=tile=64,128", f"--results={tmp_path}/r", "--scheduler", cluster]) == 0


def test_run_each_resumes_only_what_has_not_changed(tmp_path, monkeypatch):
    scripts = {"good": "print('ran')", "bad": "raise SystemExit(3)", "crash": "import os; os.abort()"}
    monkeypatch.chdir(tmp_path)
    for name, text in scripts.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "job.py").write_text(text)
    words = ["run", "--each", *(f"{name}/job.py" for name in scripts), "--json", "jobs.jsonl"]

    def lines():
        return [(line["target"], line["status"]) for line in map(json.loads, (tmp_path / "jobs.jsonl").open())]

    assert main(words) == Status.FAILED
    first = lines()
    assert sorted(first) == [("bad/job.py", "failed"), ("crash/job.py", "failed"), ("good/job.py", "passed")]
    (tmp_path / "bad" / "job.py").write_text("pass")
    assert main([*words, "--resume"]) == Status.FAILED
    assert lines() == [*first, ("bad/job.py", "passed")]


def test_ctrl_c_ends_the_programs_of_run_each(tmp_path):
    (tmp_path / "job.py").write_text("import os\nos.system('echo $$ > pid; exec sleep 1000')")
    pid = tmp_path / "pid"
    with subprocess.Popen(glasscore_command("run", "--each", "job.py"), cwd=tmp_path) as process:
        while not (pid.exists() and pid.read_text()) and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == Status.FAILED
    assert has_ended(int(pid.read_text()))


def has_ended(pid):
    """A signal takes a moment to arrive."""
    try:
        return bool(select.select([os.pidfd_open(pid)], [], [], 30)[0])
    except ProcessLookupError:
        return True


def test_a_journal_keeps_every_whole_line_wherever_it_is_cut(tmp_path):
    path = tmp_path / "results"
    for number in (1, 2):
        Journal(path).add(Result(Status.PASSED, details={"n": number}))
    whole = path.read_bytes()
    for cut in range(whole.index(b"\n") + 1, len(whole) - 1):
        path.write_bytes(whole[:cut])
        Journal(path).add(Result(Status.PASSED, details={"n": 3}))
        assert [each.details["n"] for each in Journal(path).earlier()] == [1, 3]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("notes", "not a file"),
        ('{\n "schema": 1\n}', "not a file"),
        ("[1]", "not a file"),
        ('{"schema": 2}', "schema 2"),
    ],
)
def test_a_journal_refuses_other_files(tmp_path, text, complaint):
    (tmp_path / "file").write_text(text)
    with pytest.raises(GlasscoreError, match=complaint):
        Journal(tmp_path / "file")
    assert (tmp_path / "file").read_text() == text
