"""Findings as text, in the manner of rustc."""

import os
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TextIO

from glasscore.findings.model import Finding, Location
from glasscore.findings.source import short_path, source_line

_COLOURS = {"error": "1;31", "warning": "1;33", "note": "1;36", "passed": "1;32", "margin": "1;34", "headline": "1"}
_WIDEST_EXCERPT = 160


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if colour else text


def render(findings: Iterable[Finding], *, colour: bool = False) -> str:
    return "\n\n".join("\n".join(_Printer(finding, colour).lines()) for finding in findings)


def print_findings(findings: Sequence[Finding]) -> None:
    if findings:
        print(render(findings, colour=wants_colour(sys.stderr)), end="\n\n", file=sys.stderr)


def tally(launches: int | None, findings: Sequence[Finding], silenced: Sequence[Finding]) -> list[str]:
    """The counts of a run's last line. `launches` is None if nothing ran."""
    parts = [] if launches is None else [{0: "no launches", 1: "1 launch"}.get(launches, f"{launches} launches")]
    severities = Counter(finding.severity for finding in findings)
    parts += [f"{n} {severity}{'s' * (n > 1)}" for severity, n in severities.items()] or ["no findings"]
    return [*parts, f"{len(silenced)} silenced"] if silenced else parts


def harmless(text: str) -> str:
    """Spells out what a terminal would act on: escapes, direction overrides and the like."""
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if unicodedata.category(c)[0] == "C" else c for c in text.expandtabs(4))


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


class _Printer:
    def __init__(self, finding: Finding, colour: bool) -> None:
        self.finding = finding
        self.colour = colour
        self.indent = " " * max((len(str(location.line)) for location in finding.locations), default=1)

    def lines(self) -> Iterator[str]:
        finding = self.finding
        headline, *details = finding.message.split("\n")
        kind = self._paint(f"{finding.severity}[{finding.code}]", finding.severity)
        yield kind + self._paint(f": {harmless(headline)}", "headline")
        yield from self._excerpts()
        footers = list(self._footers("\n".join(details)))
        if finding.locations and footers:
            yield self._margin(f"{self.indent} |")
        yield from footers

    def _footers(self, details: str) -> Iterator[str]:
        finding = self.finding
        if details:
            yield from self._footer("note", details)
        times = f"{finding.count:,} times" if finding.count > 1 else ""
        if finding.core:
            yield from self._footer("note", f"{times}, first on {finding.core}" if times else f"on {finding.core}")
        elif times:
            yield from self._footer("note", times)
        if finding.help:
            yield from self._footer("help", finding.help)

    def _excerpts(self) -> Iterator[str]:
        locations = self.finding.locations
        for file in dict.fromkeys(location.file for location in locations):
            in_file = [location for location in locations if location.file == file]
            arrow = self._margin("-->" if in_file[0] is locations[0] else ":::")
            column = f":{in_file[0].column}" if in_file[0].column else ""
            yield f"{self.indent}{arrow} {harmless(short_path(file))}:{in_file[0].line}{column}"
            yield self._margin(f"{self.indent} |")
            previous = None
            for line, on_line in groupby(sorted(in_file, key=lambda at: at.line), key=lambda at: at.line):
                if previous is not None and line > previous + 1:
                    yield self._margin("...")
                yield from self._excerpt(list(on_line))
                previous = line

    def _excerpt(self, on_line: list[Location]) -> Iterator[str]:
        source = source_line(on_line[0].file, on_line[0].line)
        text = "(source not available)" if source is None else harmless(source.rstrip())
        if len(text) > _WIDEST_EXCERPT:
            text = text[:_WIDEST_EXCERPT] + "..."
        yield self._margin(f"{on_line[0].line:>{len(self.indent)}} |") + f" {text}"
        code = text.partition("//")[0].rstrip() or text
        lead = " " * (len(code) - len(code.lstrip()))
        for location in on_line:
            mark, style = ("^", self.finding.severity) if location is self.finding.locations[0] else ("-", "margin")
            underline = f"{mark * max(_width(code.lstrip()), 1)} {harmless(location.label)}".rstrip()
            yield self._margin(f"{self.indent} |") + f" {lead}{self._paint(underline, style)}"

    def _footer(self, title: str, text: str) -> Iterator[str]:
        first, *rest = (harmless(line) for line in text.rstrip().split("\n"))
        yield f"{self.indent} {self._margin('=')} {self._paint(title, 'headline')}: {first}"
        yield from (f"{self.indent}   {' ' * len(title)}  {line}".rstrip() for line in rest)

    def _margin(self, text: str) -> str:
        return self._paint(text, "margin")

    def _paint(self, text: str, style: str) -> str:
        return paint(text, style, self.colour)
