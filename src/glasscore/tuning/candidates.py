"""What a search tried, and what it found."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from glasscore.findings import Finding, Status
from glasscore.jobs.result import Result

Values = Mapping[str, Any]
MODEL_ERROR = 0.1  # A smaller gap between two estimates may not be there on the chip


@dataclass(frozen=True)
class Candidate:
    values: Values
    estimated_us: float | None  # Of all its launches. None if it is discarded.
    findings: Sequence[Finding] = ()

    @property
    def reason(self) -> str:
        """The code of the finding for which it is discarded."""
        return "" if self.estimated_us else self.findings[0].code


@dataclass(frozen=True)
class Tuning:
    """The outcome of `tune`. Print it for a summary."""

    space: Mapping[str, Sequence[Any]]
    size: int  # Candidates in the space
    candidates: Sequence[Candidate]  # Those that are correct and free of findings, fastest first
    discarded: Sequence[Candidate]
    baseline: Candidate | None  # The target as it is written, if it can run without values
    code: str  # The best, to paste into the source

    @property
    def best(self) -> Candidate | None:
        return next(iter(self.candidates), None)

    @property
    def ties(self) -> list[Candidate]:
        """The others that the timing model cannot tell from the best."""
        return [each for each in self.candidates[1:] if is_tie(self.candidates[0], each)]

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Writes an SVG picture of the time against each parameter."""
        from glasscore.tuning.plot import svg

        Path(path).write_text(svg(self), encoding="utf-8")

    def __str__(self) -> str:
        from glasscore.tuning.text import summary_lines

        return "\n".join([*summary_lines(self), "", self.code]).rstrip()


def time_of(candidate: Candidate) -> float:
    return candidate.estimated_us or float("inf")


def is_tie(first: Candidate, second: Candidate) -> bool:
    faster, slower = sorted(map(time_of, (first, second)))
    return slower < faster * (1 + MODEL_ERROR)


def judge(values: Values, result: Result) -> Candidate:
    faults = [finding for finding in result.findings if finding.severity != "note"]
    time = sum((launch.get("estimated_us") or 0) * launch["count"] for launch in result.launches)
    if not faults and result.status != Status.PASSED:
        message = f"the program exited with status {result.details.get('exit_code')}"
        faults = [Finding("check-failed", "error", "\n".join([message, *result.output.splitlines()[-3:]]))]
    if not faults and not time:
        faults = [Finding("usage", "error", "no kernel was launched, so there is nothing to time")]
    return Candidate(values, None, faults) if faults else Candidate(values, time, result.findings)
