"""Pieces of C++: blocks, names, literals, and the helper functions that a source turns out to call."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cache
from pathlib import Path

import numpy as np

from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.graph import in_order

_HELPERS = Path(__file__).parent / "helpers"
_LONGEST_NAME = 48
_WIDTH = 120


def indented(lines: Iterable[str]) -> list[str]:
    return [line and "    " + line for line in lines]


def block(head: str, body: Iterable[str]) -> list[str]:
    return [head + " {", *indented(body), "}"]


def function(signature: str, body: Iterable[str]) -> list[str]:
    return [signature, "{", *indented(body), "}"]


def paragraphs(*parts: list[str]) -> list[str]:
    """The parts that are not empty, with a blank line between each two."""
    return [line for part in parts if part for line in ("", *part)][1:]


def wrapped(line: str) -> list[str]:
    """A long call or signature, broken after commas."""
    pieces, margin = [], " " * (len(line) - len(line.lstrip()) + 8)
    while len(line) > _WIDTH and "//" not in line and (end := line.rfind(", ", len(margin), _WIDTH)) > 0:
        pieces.append(line[: end + 1])
        line = margin + line[end + 2 :]
    return [*pieces, line]


class Names:
    """Identifiers that are safe and distinct, whatever text they are made from. Callers add a suffix to each."""

    def __init__(self) -> None:
        self._names: dict[Hashable, str] = {}
        self._taken: set[str] = set()
        self._counts: Counter[str] = Counter()

    def of(self, owner: Hashable, text: str, *, numbered: bool = False) -> str:
        if owner not in self._names:
            stem = re.sub(r"[\W_]+", "_", text, flags=re.ASCII).strip("_")[:_LONGEST_NAME]
            name = stem = stem if stem[:1].isalpha() else "tensor" + stem
            while numbered or name in self._taken:
                name, numbered = f"{stem}_{self._counts[stem]}", False
                self._counts[stem] += 1
            self._taken.add(name)
            self._names[owner] = name
        return self._names[owner]


def literal(value: float, dtype: str) -> str:
    if not dtypes.is_float(dtype):
        text = "-2147483647 - 1" if value == -(1 << 31) else str(int(value))
    elif math.isfinite(value):
        text = f"{np.float32(value)!s}F"
    else:
        text = '__builtin_nanf("")' if math.isnan(value) else "-" * (value < 0) + "__builtin_inff()"
    return text if dtype in ("float32", "int32") else f"static_cast<{dtypes.C_TYPES[dtype]}>({text})"


@cache
def _helpers() -> dict[str, str]:
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(_HELPERS.glob("*.h"))}


def helpers_for(code: str) -> list[list[str]]:
    """The helpers that the code calls, each after those that it calls itself."""

    def called(text: str) -> list[str]:
        return [name for name in _helpers() if re.search(rf"\b{name}\b", text)]

    return [_helpers()[name].splitlines() for name in in_order(called(code), lambda name: called(_helpers()[name]))]
