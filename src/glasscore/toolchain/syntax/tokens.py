"""The tokens of the user's part of preprocessed text."""

import bisect
import codecs
import os
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from glasscore.findings import Location
from glasscore.toolchain.paths import is_ours

CORE_QUALIFIERS = frozenset({"__aicore__", "__host_aicore__", "__vector__", "__cube__", "__mix__"})
# By qualifier, a position in that memory.
ON_CHIP_SPACES = {
    "__ubuf__": "VECCALC",
    "__cbuf__": "A1",
    "__ca__": "A2",
    "__cb__": "B2",
    "__cc__": "CO1",
    "__fbuf__": "C2PIPE2GM",
}
SPACES = frozenset({"__gm__", *ON_CHIP_SPACES})
QUALIFIERS = CORE_QUALIFIERS | SPACES | {"__global__", "__host__", "__kfc_workspace__"}
# Words after which an expression starts, so that what follows is not being declared.
BEFORE_EXPRESSION = frozenset({"return", "else", "case", "do", "throw", "sizeof", "delete", "new", "and", "or", "not"})

_MARKER = re.compile(r'\n# (\d+) "(.*)"(.*)')
_TOKEN = re.compile(
    r"""
    (?:u8|[uUL])?(?: R"([^ (\n]*)\((?s:.*?)\)\1" | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)+' )
    | \.?\d(?:[eEpP][+-]|'\w|[\w.])*
    | [\w$\\]+
    | ^\#.*
    | \[\s*(?:host\s*,\s*aicore|aicore\s*,\s*host|aicore|host(?!\s*\]\s*\{))\s*\](?=\s*(?:[\w~{\#]|::))
    | :: | -> | \.\.\. | << | && | \|\| | \+\+ | -- | [-+*/%&|^<>=!]= | \S
    """,
    re.VERBOSE | re.MULTILINE,
)
_CLOSERS = {")": "(", "]": "[", "}": "{"}


class Region(NamedTuple):
    """The text between two line markers."""

    start: int
    end: int
    file: str
    line: int


class Tokens:
    """Words are known by their index. The last word is empty, so that looking one past either end is safe."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words: list[str] = []
        self.spans: list[tuple[int, int]] = []
        self.pragmas: list[tuple[int, int]] = []
        self.our_regions: list[Region] = []
        self._regions: list[Region] = []
        is_users: dict[str, bool] = {}
        for region, is_system in _regions_of(text):
            if is_ours(region.file):
                self.our_regions.append(region)
                is_users[region.file] = False
            # A kernel library may well be included as a system header.
            elif is_users.setdefault(region.file, not is_system or _has_device_code(region.file)):
                self._regions.append(region)
                self._read(region)
        self.user_files = [file for file, users in is_users.items() if users]
        self.other_files = [file for file, users in is_users.items() if not users]
        self.words.append("")
        self.spans.append((len(text), len(text)))
        self.partner: dict[int, int] = {}
        self.balanced = self._pair_brackets()

    def location(self, index: int, label: str = "") -> Location:
        offset = self.spans[index][0]
        region = self._regions[bisect.bisect(self._regions, offset, key=lambda each: each.start) - 1]
        return Location(region.file, region.line + self.text.count("\n", region.start + 1, offset), label)

    def our_text(self, wanted: Callable[[str], bool] = bool) -> str:
        """The preprocessed text of glasscore's own headers, or of those whose paths are wanted."""
        return "".join(self.text[each.start : each.end] for each in self.our_regions if wanted(each.file))

    def is_name(self, index: int) -> bool:
        return self.words[index].isidentifier()

    def find(self, wanted: str, start: int = 0, end: int | None = None) -> Iterator[int]:
        try:
            while True:
                start = self.words.index(wanted, start, len(self.words) if end is None else end) + 1
                yield start - 1
        except ValueError:
            return

    def closing_angle(self, opening: int) -> int | None:
        """The `>` of this `<`, or None if it is a comparison."""
        depth, index = 0, opening
        while (word := self.words[index]) not in ("", ";", *_CLOSERS):
            depth += (word == "<" and (index == opening or self.is_name(index - 1))) - (word == ">")
            if depth == 0:
                return index
            index = self.partner.get(index, index) + 1
        return None

    def opening_angle(self, closing: int) -> int | None:
        depth, index = 0, closing
        while (word := self.words[index]) not in ("", ";", *_CLOSERS.values()):
            depth += (word == ">") - (word == "<")
            if depth == 0:
                return index
            index = self.partner.get(index, index) - 1
        return None

    def outermost(self, start: int, end: int) -> Iterator[int]:
        """The words from `start` to before `end`, less what follows the opening of any bracket or template list."""
        while start < end:
            yield start
            if self.words[start] == "<" and self.is_name(start - 1):
                closing = self.closing_angle(start)
                start = closing if closing is not None and closing < end else start
            start = max(start, self.partner.get(start, start)) + 1

    def items(self, opening: int, closing: int) -> list[range]:
        """The comma-separated parts between two brackets."""
        commas = [index for index in self.outermost(opening + 1, closing) if self.words[index] == ","]
        parts = (range(left + 1, right) for left, right in zip([opening, *commas], [*commas, closing], strict=True))
        return [part for part in parts if part]

    def _read(self, region: Region) -> None:
        for match in _TOKEN.finditer(self.text, region.start, region.end):
            word = match[0]
            if word[0] == "#":
                self.pragmas.append(match.span())
                continue
            if word[0] == "[" and len(word) > 1:
                word = "__" + "_".join(space for space in ("host", "aicore") if space in word) + "__"
            self.words.append(word)
            self.spans.append(match.span())

    def _pair_brackets(self) -> bool:
        unclosed: list[int] = []
        for index, word in enumerate(self.words):
            if word in _CLOSERS:
                if not unclosed or self.words[unclosed[-1]] != _CLOSERS[word]:
                    return False
                self.partner[index] = unclosed.pop()
                self.partner[self.partner[index]] = index
            elif word in ("(", "[", "{"):
                unclosed.append(index)
        return not unclosed


def _regions_of(text: str) -> Iterator[tuple[Region, bool]]:
    markers = list(_MARKER.finditer(text))
    for marker, end in zip(markers, [*(each.start() for each in markers[1:]), len(text)], strict=False):
        file = marker[2]
        if "\\" in file:
            file = os.fsdecode(codecs.decode(os.fsencode(file), "unicode_escape").encode("latin-1"))
        if not file.startswith("<"):
            yield Region(marker.end(), end, file, int(marker[1])), "3" in marker[3]


def _has_device_code(file: str) -> bool:
    if file.startswith(("/usr/include/", "/usr/lib/")) or "/include/c++/" in file:
        return False
    with open(file, "rb") as header:  # noqa: PTH123
        return re.search(rb"aicore|__gm__|GM_ADDR|AscendC", header.read()) is not None
