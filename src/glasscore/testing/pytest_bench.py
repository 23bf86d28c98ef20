"""What the pytest plugin does for a test that asks for it."""

import contextlib
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from glasscore.chips import find_chip
from glasscore.findings import Finding, GlasscoreError, render, review
from glasscore.findings.model import fault_of
from glasscore.operators.operator import Operator, load_operator
from glasscore.operators.registry import default_chip
from glasscore.runtime import module
from glasscore.runtime.module import StrPath
from glasscore.runtime.options import RunOptions
from glasscore.runtime.record import RECORD_VARIABLE, read_record
from glasscore.runtime.recorder import append_to_record
from glasscore.runtime.recording import recording
from glasscore.testing.functions import Function
from glasscore.testing.keywords import examiner_and_request
from glasscore.testing.space import Space
from glasscore.testing.summary import repeat_command, summary_lines
from glasscore.testing.sweep import TIMEOUT, Session


def chips_for(suited: Sequence[str] | str | None, asked: Sequence[str], configured: Sequence[str]) -> list[str] | None:
    """None if nobody has named a chip."""

    def names(spellings: Sequence[str] | str) -> list[str]:
        try:
            chips = map(find_chip, [spellings] if isinstance(spellings, str) else spellings)
            return list(dict.fromkeys(chip.name for chip in chips))
        except GlasscoreError as error:
            pytest.fail(str(error), pytrace=False)

    if suited is None:
        return names(asked or configured) or None
    return [name for name in names(suited) if not asked or name in names(asked)]


class Bench:
    """One test. `expect` has the codes that it must provoke. Unless `strict` is off, a warning fails it too."""

    def __init__(self, soc: str | None, folder: Path, expect: Collection[str] | str = (), strict: bool = True) -> None:
        self._folder, self._strict, self._chip_is_chosen = folder, strict, soc is not None
        self._expected = {expect} if isinstance(expect, str) else set(expect)
        self._options = RunOptions.inherited()
        self.soc = soc or self._options.soc
        self._notes: list[str] = []

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        with recording(replace(self._options, soc=self.soc)):
            self._record = Path(os.environ[RECORD_VARIABLE])
            yield

    @contextlib.contextmanager
    def judging(self) -> Iterator[None]:
        """Around the test's body. Findings come first, since they often explain a failed assert."""
        try:
            yield
        except GlasscoreError as error:
            self._judge(error.findings)
        except Exception:
            self._judge_faults(self._findings(()), with_traceback=True)
            raise
        else:
            self._judge(())

    def compile(self, sources: StrPath | Iterable[StrPath], **options: Any) -> module.Module:
        paths = [sources] if isinstance(sources, str | os.PathLike) else sources
        return module.compile([self._folder / path for path in paths], **options)

    def operator(self, folder: StrPath, **options: Any) -> Operator:
        return load_operator(self._folder / folder, **{"soc": self._chip_for(folder), **options})

    def sweep(self, target: StrPath | Function, reference: Function | str, **options: Any) -> None:
        source = target if callable(target) else str(self._folder / target)
        golden = reference if callable(reference) else str(self._folder / reference)
        keywords = {"soc": self._chip_for(target), "strict": self._strict, **options}
        examiner, request = examiner_and_request(source, golden, keywords, TIMEOUT)
        outcome = Session(examiner).sweep(Space(examiner, request))
        commands = [repeat_command(examiner, each.case, request) for each in outcome.failures]
        self._notes += summary_lines(outcome, commands)
        if any(finding.severity == "error" for finding in outcome.findings):
            raise GlasscoreError(outcome.findings)
        append_to_record(outcome.findings)

    def _chip_for(self, target: StrPath | Function) -> str:
        """Unless the test has one, a project's own."""
        if self._chip_is_chosen or callable(target) or not (self._folder / target).is_dir():
            return self.soc
        chip = default_chip(self._folder / target)
        return chip.name if chip else self.soc

    def _findings(self, raised: Sequence[Finding]) -> list[Finding]:
        recorded = read_record(self._record).findings
        known = set(map(fault_of, recorded))
        return review([*recorded, *(each for each in raised if fault_of(each) not in known)], strict=self._strict)[0]

    def _judge(self, raised: Sequence[Finding]) -> None:
        findings = self._findings(raised)
        self._judge_faults(findings, with_traceback=False)
        if missing := self._expected - {finding.code for finding in findings}:
            pytest.fail(f"glasscore expected {', '.join(sorted(missing))}, and found no such fault", pytrace=False)

    def _judge_faults(self, findings: Sequence[Finding], *, with_traceback: bool) -> None:
        if faults := [each for each in findings if each.severity == "error" and each.code not in self._expected]:
            text = "\n".join(
                [f"glasscore found {', '.join(each.code for each in faults)}\n", render(faults), *self._notes]
            )
            if with_traceback:
                pytest.fail(text)
            raise pytest.fail.Exception(text, pytrace=False) from None
