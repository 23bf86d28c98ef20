"""The host side, through programs: each fault beside its mended twin."""

import json
import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest
from harness import assert_marked, marked_lines
from hypothesis import given
from hypothesis import strategies as st

from glasscore.runtime.options import RunOptions
from glasscore.runtime.process import run_program
from glasscore.toolchain import INCLUDE_DIR, build_program

LAUNCHES, CALLS = (Path(__file__).with_name(name) for name in ("launches.asc", "calls.cpp"))
SHARED_MEMORY = "Ascend310B1"


@cache
def program(soc="Ascend910B1"):
    return str(build_program([LAUNCHES, CALLS], RunOptions(soc=soc).for_build()).path)


def run(*words, soc="Ascend910B1", check=True):
    return run_program([program(soc), *words], RunOptions(soc=soc, check=check, timeout=60))


def raw_record(scenario, text=""):
    with tempfile.TemporaryDirectory() as folder:
        settings, record = Path(folder, "settings"), Path(folder, "record")
        settings.write_text(RunOptions().settings_text())
        variables = {"GLASSCORE_SETTINGS": settings, "GLASSCORE_RECORD": record}
        subprocess.run([program(), scenario], env=os.environ | variables, input=text, text=True, check=True)
        return [json.loads(line) for line in record.read_text().splitlines()]


def assert_only(outcome, scenario, code, severity, text):
    path = LAUNCHES if marked_lines(LAUNCHES, scenario) else CALLS
    finding = assert_marked(outcome.findings, path, code, scenario)
    assert {(found.code, found.severity) for found in outcome.findings} == {(code, severity)}
    assert text in finding.message


def assert_clean(outcome):
    assert (outcome.findings, outcome.exit_code) == ([], 0)


@pytest.mark.parametrize(
    ("scenario", "code", "text"),
    [
        ("copy_back_early", "stream-race", "aclrtMemcpy reads bytes 0 to 8191 of `y` while copy may still be writing"),
        ("default_stream_is_no_barrier", "stream-race", "aclrtMemcpy reads"),
        ("overwrite_input_early", "stream-race", "aclrtMemset writes bytes 0 to 63 of `x`"),
        ("free_early", "stream-race", "aclrtFree releases"),
        ("second_stream", "stream-race", "on another stream"),
        ("streams_share_an_array", "stream-race", "bytes 4096 to 4127"),
        ("atomics_commute", "stream-race", "aclrtMemsetAsync"),
        ("event_covers_only_earlier_work", "stream-race", "aclrtMemcpy reads"),
        ("read_pinned_early", "stream-race", "byte 20 of a host buffer"),
        ("refill_pinned_early", "stream-race", "the host writes"),
        ("pageable_copy_waits", "stream-race", "aclrtMemcpyAsync reads"),
        ("host_pointer", "gm-out-of-bounds", "`x` points to host memory"),
        ("memcpy_from_device", "crash", "cannot reach device memory"),
        ("half_an_output", "unwritten-output", "4096"),
        ("junk_is_read", "uninitialized", ""),
        ("no_blocks", "bad-parameter", "0"),
        ("no_device", "bad-parameter", "no device"),
        ("dead_stream", "bad-parameter", "destroyed"),
        ("double_free", "bad-free", "freed already"),
        ("wrong_free", "bad-free", "memory from aclrtMalloc"),
        ("copy_past_the_end", "gm-out-of-bounds", "byte 256 of an allocation of 64"),
        ("copy_after_free", "gm-out-of-bounds", "has been freed"),
        ("wrong_direction", "bad-parameter", "ACL_MEMCPY_HOST_TO_DEVICE"),
        ("null_pointer", "crash", "null pointer"),
        ("second_device", "unsupported", "a second device"),
    ],
)
def test_a_fault_is_an_error_at_its_line_and_its_fix_is_clean(scenario, code, text):
    assert_only(run(scenario), scenario, code, "error", text)
    assert_clean(run(scenario, "mended"))


@pytest.mark.parametrize(
    ("scenario", "code", "severity", "text"),
    [("leak", "leak", "note", "64 bytes"), ("cpu_debugging", "unwritten-output", "warning", "4096")],
)
def test_a_lesser_fault_is_not_an_error(scenario, code, severity, text):
    assert_only(run(scenario), scenario, code, severity, text)
    assert_clean(run(scenario, "mended"))


@pytest.mark.parametrize("scenario", ["host_functions", "unused_host_pointer", "descriptors", "secure_c"])
def test_a_correct_program_is_clean(scenario):
    assert_clean(run(scenario))


@pytest.mark.parametrize("scenario", ["devices_and_contexts", "events", "memory"])
def test_misuse_returns_the_manuals_code_and_leaves_a_note(scenario):
    outcome = run(scenario)
    assert {(finding.code, finding.severity) for finding in outcome.findings} == {("acl-error", "note")}
    assert outcome.exit_code == 0


def test_the_host_reaches_device_memory_only_where_the_chip_shares_it():
    scenario = "host_touches_device"
    assert_only(run(scenario, "mended"), scenario, "crash", "error", "byte 36 of `y`")
    assert_only(run(scenario, soc=SHARED_MEMORY), scenario, "stream-race", "error", "byte 36 of `y`")
    assert_clean(run(scenario, "mended", soc=SHARED_MEMORY))


@pytest.mark.parametrize(
    ("scenario", "code"),
    [("second_stream", "stream-race"), ("read_pinned_early", "stream-race"), ("half_an_output", "unwritten-output")],
)
def test_shared_memory_is_checked_too(scenario, code):
    assert_only(run(scenario, soc=SHARED_MEMORY), scenario, code, "error", "")
    assert_clean(run(scenario, "mended", soc=SHARED_MEMORY))


@pytest.mark.parametrize("scenario", ["copy_back_early", "read_pinned_early", "half_an_output", "leak"])
def test_checks_can_be_off(scenario):
    assert_clean(run(scenario, check=False))


@pytest.mark.parametrize(
    ("soc", "text"), [("Ascend910B1", "Ascend910B1 24 48 192 host\n"), (SHARED_MEMORY, "Ascend310B1 1 1 4 device\n")]
)
def test_the_device_describes_the_chip(capfd, soc, text):
    assert_clean(run("describe_device", soc=soc))
    assert capfd.readouterr().out == text


def count_races(steps):
    """Keeps, for each stream, the host and each event, the set of all accesses that are known to be over."""
    host = 3
    over, marked, accesses, races = [set() for _ in range(4)], [set(), set()], [], 0
    for step, who, at, length in steps:
        over[who] |= over[host]
        if step in "rw":
            touched = set(range(at, at + length))
            unordered = (access for index, access in enumerate(accesses) if index not in over[who])
            races += any("w" in (step, kind) and touched & others for kind, others in unordered)
            over[who].add(len(accesses))
            accesses.append((step, touched))
        elif step == "a":
            over[who] |= marked[at % 2]
        elif step == "s":
            over[host] |= set(range(len(accesses))) if who == host else over[who]
        elif who != host:
            marked[at % 2] = set(over[who])
    return races


STEP = st.tuples(st.sampled_from("rrwwaaees"), st.integers(0, 3), st.integers(0, 47), st.integers(1, 16))


@given(st.lists(STEP, min_size=20, max_size=80))
def test_stream_order_agrees_with_an_obvious_oracle(steps):
    events = raw_record("steps", "\n".join(" ".join(map(str, step)) for step in steps))
    latest = {event["id"]: event["finding"] for event in events if event["event"] == "finding"}
    assert sum(found["count"] for found in latest.values() if found["code"] == "stream-race") == count_races(steps)


def test_a_kernels_output_keeps_its_place(capfd):
    outcome = run("output_in_order")
    assert capfd.readouterr().out.splitlines() == ["host 0", "kernel 0", "host 1", "kernel 1"]
    assert [(launch["kernel"], launch["block_dim"], launch["auto_sync"]) for launch in outcome.launches] == [
        ("say", 1, True)
    ] * 2


def test_the_record_stays_small_and_counts_everything():
    events = raw_record("many_launches")
    assert len(events) < 1030
    assert events[-1]["event"] == "end"
    assert sum({event["id"]: event["count"] for event in events if event["event"] == "launch"}.values()) == 3000
    assert {event["id"]: event["finding"]["count"] for event in events if event["event"] == "finding"} == {0: 2999}


@pytest.mark.parametrize(
    ("variables", "text"),
    [
        ({}, "start it with `glasscore run`"),
        ({"GLASSCORE_SETTINGS": "missing", "GLASSCORE_RECORD": "record"}, "cannot read the settings file missing"),
        ({"GLASSCORE_SETTINGS": "settings", "GLASSCORE_RECORD": "/dev/full"}, "No space left"),
    ],
)
def test_a_program_that_cannot_keep_a_record_does_not_run(tmp_path, variables, text):
    (tmp_path / "settings").write_text(RunOptions().settings_text())
    done = subprocess.run([program(), "events"], env=variables, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert text in done.stderr


@pytest.mark.parametrize("language", [["-xc", "-std=c99"], ["-xc++", "-std=c++11"]])
def test_the_headers_serve_old_languages(language):
    source = '#include "acl/acl.h"\n#include "securec.h"\nint main(void) { return aclInit(NULL) != ACL_SUCCESS; }\n'
    flags = ["-fsyntax-only", "-pedantic", "-Wall", "-Wextra", "-Werror", f"-I{INCLUDE_DIR}"]
    done = subprocess.run(["g++", *flags, *language, "-"], input=source, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
