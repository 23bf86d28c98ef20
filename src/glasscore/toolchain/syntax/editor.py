"""Changes words without moving any to another line."""

import re
from collections.abc import Iterable

from glasscore.toolchain.syntax.tokens import QUALIFIERS, Tokens

_QUALIFIER = re.compile(r"__(?:" + "|".join(word[2:] for word in QUALIFIERS) + r")\b")


class Editor:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self._changed: dict[int, str] = {}
        self._dropped_pragmas: list[tuple[int, int]] = []

    def spelling(self, index: int) -> str:
        return self._changed.get(index, self.tokens.words[index])

    def replace(self, index: int, text: str) -> None:
        self._changed[index] = text

    def erase(self, indices: Iterable[int]) -> None:
        self._changed.update(dict.fromkeys(indices, ""))

    def prepend(self, index: int, text: str) -> None:
        self.replace(index, f"{text} {self.spelling(index)}")

    def append(self, index: int, text: str) -> None:
        self.replace(index, f"{self.spelling(index)} {text}")

    def drop_pragma(self, span: tuple[int, int]) -> None:
        self._dropped_pragmas.append(span)

    def copy(self, indices: range) -> str:
        """These words as they now are, on one line."""
        spans = self.tokens.spans
        # Words that touched must still touch: `>>` and `<<=` are two words each.
        return "".join(" " * (spans[at - 1][1] != spans[at][0]) + self.spelling(at) for at in indices).strip()

    def result(self) -> str:
        text = self.tokens.text
        edits = [(*self.tokens.spans[index], new) for index, new in self._changed.items()]
        edits += [(*span, "") for span in self._dropped_pragmas]
        for region in self.tokens.our_regions:
            edits += [(*match.span(), "") for match in _QUALIFIER.finditer(text, region.start, region.end)]
        pieces, done = [], 0
        for start, end, new in sorted(edits):
            pieces += [text[done:start], new or " ", "\n" * (text.count("\n", start, end) - new.count("\n"))]
            done = end
        return "".join([*pieces, text[done:]])
