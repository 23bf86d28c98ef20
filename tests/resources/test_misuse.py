from pathlib import Path

import pytest
from harness import assert_marked, compile_kernels, findings_of, marked_lines

SOURCE = Path(__file__).with_name("misuse.cpp")


def run(kernel, *arguments):
    return findings_of(lambda: compile_kernels(SOURCE, strict=False)[kernel][1](*arguments))


@pytest.mark.parametrize(
    ("kernel", "code", "severity"),
    [
        ("exhausted", "queue-misuse", "error"),
        ("empty", "queue-misuse", "error"),
        ("past_depth", "queue-misuse", "error"),
        ("freed_twice", "queue-misuse", "error"),
        ("used_after_free", "queue-misuse", "warning"),
        ("enqueued_after_free", "queue-misuse", "error"),
        ("wrong_queue", "queue-misuse", "error"),
        ("wrong_positions", "queue-misuse", "error"),
        ("frees_tbuf", "queue-misuse", "error"),
        ("never_dequeued", "queue-misuse", "warning"),
        ("never_freed", "queue-misuse", "note"),
        ("no_buffers", "queue-misuse", "error"),
        ("tbuf_without_memory", "queue-misuse", "error"),
        ("pool_without_memory", "queue-misuse", "error"),
        ("too_many_buffers", "queue-misuse", "error"),
        ("too_many_events", "queue-misuse", "error"),
        ("ids_never_released", "queue-misuse", "error"),
        ("two_pipes", "queue-misuse", "warning"),
        ("get_too_much", "local-out-of-bounds", "warning"),
        ("count_wraps", "bad-parameter", "error"),
        ("pool_full", "capacity-exceeded", "error"),
        ("static_past_end", "capacity-exceeded", "error"),
    ],
)
def test_fault_is_reported_at_its_line(kernel, code, severity):
    assert assert_marked(run(kernel), SOURCE, code, kernel).severity == severity


def test_exhausted_queue_says_who_holds_each_buffer():
    (finding,) = run("exhausted")
    assert "input" in finding.message
    holders = {at.line: at.label for at in finding.locations if at.label.startswith("buffer ")}
    (enqueued,) = marked_lines(SOURCE, "holder")
    assert "not dequeued" in holders[enqueued]
    assert "neither enqueued nor freed" in holders[enqueued + 1]


@pytest.mark.parametrize("used", [True, False])
def test_full_memory_lists_every_buffer(used):
    (finding,) = run("ub_full", used)
    assert_marked([finding], SOURCE, "capacity-exceeded", "ub_full")
    assert "194 KiB" in finding.message
    assert "192 KiB" in finding.message
    for row in ("tiles: 2 x 65536", "sums: 1 x 66560", "later: 1 x 1024"):
        assert row in finding.help.replace("`", "")
