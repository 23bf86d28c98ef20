"""What a finding is, and what a set of them means for a run."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Location:
    file: str
    line: int
    label: str = ""
    column: int = 0  # From 1; 0 if unknown


@dataclass(frozen=True)
class Finding:
    """One fault, however often it happened. The first location is where."""

    code: str
    severity: Severity
    message: str
    help: str = ""
    locations: Sequence[Location] = ()
    core: str = ""  # Where it first happened
    count: int = 1
    fatal: bool = False  # It left the run incomplete, so no comment can silence it

    def __post_init__(self) -> None:
        object.__setattr__(self, "locations", tuple(self.locations))


def fault_of(finding: Finding) -> Hashable:
    """Equal for findings of one fault. The numbers in a message change from launch to launch; the lines do not."""
    where = tuple((location.file, location.line) for location in finding.locations) or finding.message
    # One line may read several outputs.
    names = tuple(re.findall(r"`\w+`", finding.message)) if finding.code == "unwritten-output" else ()
    return finding.code, finding.severity, finding.fatal, where, names


class Status(IntEnum):
    """The outcome of a run. The value is the exit code."""

    PASSED = 0
    FAILED = 1
    REJECTED = 2
    UNSUPPORTED = 3

    @staticmethod
    def of(findings: Iterable[Finding]) -> "Status":
        errors = {finding.code for finding in findings if finding.severity == "error"}
        # What follows from something that is not modelled is no evidence against the user.
        if "unsupported" in errors:
            return Status.UNSUPPORTED
        if errors & {"usage", "environment", "compile-error", "not-on-chip"}:
            return Status.REJECTED
        return Status.FAILED if errors else Status.PASSED
