"""Sets of values, as options spell them."""

import contextlib
import re
from collections.abc import Sequence
from typing import Any

from glasscore.testing.usage import usage

_RANGE = re.compile(r"(-?\d+)\.\.(-?\d+)(?::(x?)(\d+))?")
_MOST_LISTED = 1_000_000


def parse_values(text: str) -> Sequence[Any]:
    """From `1,2,7`, `8..48`, `8..48:8` (a step), `128..8192:x2` (a factor), or several of these between commas."""
    parts = [_part(part.strip()) for part in text.split(",")]
    if len(parts) == 1:
        return parts[0]
    if sum(map(len, parts)) > _MOST_LISTED:
        raise usage(f"`{text}` lists over {_MOST_LISTED:,} values")
    return tuple(dict.fromkeys(value for part in parts for value in part))


def parse_range(text: str) -> tuple[float, float]:
    with contextlib.suppress(ValueError):
        low, high = map(float, text.split(".."))
        if low <= high and high - low < float("inf"):
            return low, high
    raise usage(f"`{text}` is not a range", "write LOW..HIGH, as in -1..1")


def _part(text: str) -> Sequence[Any]:
    if text and ".." not in text:
        return (_number_or_text(text),)
    if match := _RANGE.fullmatch(text):
        low, high, step = int(match[1]), int(match[2]), int(match[4] or 1)
        if low <= high < 1 << 62 and not match[3] and step > 0:
            return range(low, high + 1, step)
        if 0 < low <= high and match[3] and step > 1:
            return tuple(low * step**power for power in range(high.bit_length()) if low * step**power <= high)
    raise usage(f"`{text}` is not a set of values", "write 1,2,7 or 8..48 or 8..48:8 or 128..8192:x2")


def _number_or_text(text: str) -> Any:
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(text)
    return text
