"""Deletes each synchronisation of mutants.cpp, and shifts each of its sizes and offsets, one at a time."""

import re
import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from harness import ROOT, compile_kernels, findings_of, marked_lines

import glasscore

SOURCE = Path(__file__).with_name("mutants.cpp")
BLOCKS, SHARE, LINE = 4, 512, 16
KINDS = ["count", "offset", "capacity", "delete", "delete_first", "delete_second"]
SHIFTS = [-40, -8, -1, 1, 8, 40]  # Elements: a part of a block, a block, and more than GM's padding
PAIR = [("delete", 0), ("delete_first", 0), ("delete_second", 0)]
MUTATIONS = {
    "NEEDED": [("delete", 0)],
    "PAIR": PAIR,
    "ORDER": PAIR,
    **{kind.upper(): [(kind, shift) for shift in SHIFTS] for kind in ("count", "offset", "capacity")},
}

X = np.random.default_rng(0).integers(1, 50, BLOCKS * SHARE).astype(np.float32)
RAISED_ROWS, NEXT_SHARES = X.reshape(-1, 64) + 1, np.roll(X.reshape(BLOCKS, SHARE), -1, axis=0)
EXPECTED = {
    "with_queues": 2 * X + X * X,
    "with_flags": RAISED_ROWS * RAISED_ROWS.sum(axis=1, keepdims=True),
    "ping_pong": -X,
    "across_cores": NEXT_SHARES * NEXT_SHARES[:, :1],
}


class Mutant(NamedTuple):
    kernel: str
    line: int = 0
    kind: str = "delete"
    shift: int = 0
    marks: tuple[str, ...] = ()

    def __str__(self):
        return f"{self.kernel}:{self.line}-{self.kind}{self.shift:+}"

    @property
    def is_harmless(self):
        """A buffer may be too large, and its size is rounded up to a block."""
        return self.kind == "capacity" and self.shift > -8

    @property
    def is_another_program(self):
        return "may_shrink" in self.marks and self.kind == "count" and self.shift < 0

    @property
    def right_lines(self):
        return {self.line}.union(*(marked_lines(SOURCE, mark) for mark in self.marks if mark != "may_shrink"))


def all_mutants():
    kernel = None
    for line, text in enumerate(SOURCE.read_text().splitlines(), 1):
        if entry := re.match(r"__global__.* void (\w+)", text):
            kernel = entry[1]
        code, _, marks = text.partition("// <- ")
        for macro in re.findall(r"\b([A-Z]+)\(", code) if kernel else []:
            for kind, shift in MUTATIONS[macro]:
                yield Mutant(kernel, line, kind, shift, tuple(marks.split()))


HARMLESS = [mutant for mutant in all_mutants() if mutant.is_harmless]
HARMFUL = [mutant for mutant in all_mutants() if not (mutant.is_harmless or mutant.is_another_program)]


def run(mutant):
    """The errors and warnings, and whether the result is right."""
    kernel = compile_kernels(SOURCE, auto_sync=False, strict=False)[mutant.kernel][BLOCKS]
    y, workspace = np.zeros_like(X), np.zeros(BLOCKS * (LINE + SHARE), np.float32)
    choice = struct.pack("3i", mutant.line, KINDS.index(mutant.kind), mutant.shift)
    outputs = [y, workspace] if mutant.kernel == "across_cores" else [y]
    findings = findings_of(lambda: kernel(X, y, workspace, choice, outputs=outputs))
    # Most of each scale's cache line is left unwritten on purpose.
    loud = [each for each in findings if each.severity != "note" and not is_about_unread_workspace(each)]
    return loud, np.array_equal(y, EXPECTED[mutant.kernel].ravel())


def is_about_unread_workspace(finding):
    return finding.code == "unwritten-output" and "`workspace`" in finding.message


@pytest.mark.parametrize("mutant", [*map(Mutant, EXPECTED), *HARMLESS], ids=str)
def test_the_originals_and_harmless_mutants_are_clean_and_right(mutant):
    assert run(mutant) == ([], True)


@pytest.mark.parametrize("mutant", HARMFUL, ids=str)
def test_a_harmful_mutant_is_reported_at_the_right_line(mutant):
    findings, _ = run(mutant)
    text = str(glasscore.GlasscoreError(findings))
    assert "unsupported" not in {finding.code for finding in findings}, text
    if mutant.kind.startswith("delete"):
        named = {finding.locations[0].line for finding in findings if finding.severity == "error"}
    else:
        named = {at.line for finding in findings for at in finding.locations}
    assert named & mutant.right_lines, text


def test_the_docs_give_the_count():
    text = " ".join((ROOT / "docs" / "findings.md").read_text().split())
    assert f"all {len(HARMFUL)} harmful mutants" in text
    assert f"{len(HARMLESS)} harmless" in text
