"""A kernel's source with each line's cost, for the report."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from glasscore.findings.source import short_path, source_line
from glasscore.profile.analysis import KernelProfile, LineCost
from glasscore.profile.capture import Line

_CONTEXT_LINES, _LONGEST_LINE = 12, 400
_TOKEN = re.compile(
    r"""(?P<comment>//.*|/\*.*?\*/)
      | (?P<string>"(?:\\.|[^"\\])*")
      | (?P<keyword>^\s*\#\s*\w+|\b(?:__\w+__|auto|bool|break|case|class|const|constexpr|continue|else|extern|float|for
            |half|if|inline|int|namespace|private|public|return|sizeof|static|struct|switch|template|this|typename
            |u?int\d+_t|using|void|while)\b)
      | (?P<number>\b\d[\w.]*)""",
    re.VERBOSE,
)


class Row(NamedTuple):
    at: Line
    tokens: list[tuple[str, str]]  # A kind, which may be empty, and the text
    cost: LineCost | None
    marks: list[str]  # The codes of advice and findings that name it
    after_gap: bool


def listings(kernel: KernelProfile, marked: Iterable[tuple[Line, str]]) -> dict[str, list[Row]]:
    """By file: the lines that have a cost, a buffer or a mark, and those around them."""
    costs = {cost.at: cost for cost in kernel.lines}
    marks: dict[Line, list[str]] = defaultdict(list)
    for at, code in dict.fromkeys(marked):
        marks[at].append(code)
    wanted: dict[str, set[int]] = defaultdict(set)
    for at in (*costs, *marks, *(buffer.at for buffer in kernel.capture.buffers if buffer.at)):
        wanted[at.file].update(range(at.line - _CONTEXT_LINES, at.line + _CONTEXT_LINES + 1))
    files = {}
    for file, numbers in wanted.items():
        rows: list[Row] = []
        for number in sorted(numbers):
            at, text = Line(file, number), source_line(file, number)
            if text is None and at in costs:
                text = f"// {', '.join(costs[at].calls)}: the file is no longer there"
            if text is not None:
                after_gap = bool(rows) and number - 1 not in numbers
                rows.append(Row(at, list(_tokens(text[:_LONGEST_LINE])), costs.get(at), marks.get(at, []), after_gap))
        files[short_path(file)] = rows
    return files


def _tokens(text: str) -> Iterator[tuple[str, str]]:
    done = 0
    for match in _TOKEN.finditer(text):
        yield "", text[done : match.start()]
        yield match.lastgroup or "", match[0]
        done = match.end()
    yield "", text[done:]
