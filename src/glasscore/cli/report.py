"""How a run ends: its findings and verdict on standard error, and its JSON record."""

import json
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from glasscore.findings import Finding, Status
from glasscore.findings.explain import has_example
from glasscore.findings.render import paint, print_findings, tally, wants_colour
from glasscore.runtime.estimates import estimate_line
from glasscore.runtime.options import RunOptions
from glasscore.runtime.record import SCHEMA, Json


def machine_trouble(error: OSError, path: Path | None = None) -> Finding:
    subject = path or error.filename
    message = f"{subject}: {error.strerror}" if subject and error.strerror else str(error)
    return Finding("environment", "error", message)


@dataclass
class Report:
    options: RunOptions | None = None  # None if the command line was bad
    findings: list[Finding] = field(default_factory=list)
    silenced: list[Finding] = field(default_factory=list)
    launches: list[dict[str, Any]] = field(default_factory=list)
    exit_code: int | None = None  # The program's own, if it ended by itself
    project: dict[str, str] | None = None  # For a project's folder: its shape, its command and what its check said
    more: Json = field(default_factory=dict)  # The fields that a command adds to the record

    @property
    def status(self) -> Status:
        status = Status.of(self.findings)
        # Without results, a program's own check cannot but fail.
        succeeded = self.exit_code == 0 or (self._timing_only and bool(self.launches))
        return Status.FAILED if status == Status.PASSED and not succeeded else status

    @property
    def _timing_only(self) -> bool:
        return self.options is not None and self.options.timing_only

    def conditions(self) -> Json:
        return {
            "soc": self.options and self.options.soc,
            "auto_sync": self.options and self.options.auto_sync,
            "check": self.options and self.options.check,
            "l2": self.options and self.options.l2,
            "timing_only": self.options and self.options.timing_only,
            "exit_code": self.exit_code,
            "project": self.project,
        }

    def json(self) -> str:
        record = {
            "schema": SCHEMA,
            "status": self.status.name.lower(),
            **self.conditions(),
            "findings": [asdict(finding) for finding in self.findings],
            "silenced": [asdict(finding) for finding in self.silenced],
            "launches": self.launches,
            **self.more,
        }
        return json.dumps(record, indent=1) + "\n"

    def print(self) -> None:
        print_findings(self.findings)
        if self.options is None:
            return
        codes = [finding.code for finding in self.findings if finding.severity != "note" and has_example(finding.code)]
        if codes:
            print(f"For the rule and an example, run `glasscore explain {codes[0]}`.", file=sys.stderr)
        if remark := self._remark():
            print(f"glasscore: {remark}", file=sys.stderr)
        style = "passed" if self.status == Status.PASSED else "error"
        word = self.status.name.lower()
        if self.status == Status.PASSED and self.project and self.project["check"] == "unchecked":
            word, style = "unchecked", "warning"
        status = paint(word, style, wants_colour(sys.stderr))
        print(f"glasscore: {status} on {self._setting(self.options)}: {self._tally()}", file=sys.stderr)

    def _remark(self) -> str:
        return estimate_line(self.launches)

    def _setting(self, options: RunOptions) -> str:
        used = {launch["auto_sync"] for launch in self.launches} or {options.auto_sync}
        auto_sync = " and ".join("on" if setting else "off" for setting in sorted(used, reverse=True))
        return f"{options.soc} (auto-sync {auto_sync}{'' if options.check else ', checks off'})"

    def _tally(self) -> str:
        has_run = self.launches or self.exit_code is not None
        launches = sum(launch["count"] for launch in self.launches)
        parts = tally(launches if has_run else None, self.findings, self.silenced)
        if self.project and self.project["check"] == "passed":
            parts.append("the project's check passed")
        if self._timing_only:
            parts.append("timing only: results were neither computed nor checked")
        elif self.exit_code:
            parts.append(f"the program exited with status {self.exit_code}")
        return ", ".join(parts)


@dataclass
class JobsReport(Report):
    """Of a command that runs many jobs, and no program of its own."""

    verdict: Status = Status.PASSED  # Of the jobs
    lines: list[str] = field(default_factory=list)  # They follow the findings
    summary: str = ""

    @property
    def status(self) -> Status:
        return self.verdict or Status.of(self.findings)

    def _remark(self) -> str:
        return "\n".join(self.lines)

    def _tally(self) -> str:
        return ", ".join([self.summary, *tally(None, self.findings, self.silenced)])
