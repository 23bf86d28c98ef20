"""What is known of a size before the launch, from the ranges of its variables."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from glasscore.dsl.ir.sizes import Size, Symbolic, apply, terms_of

_Polynomial = Counter[tuple[Symbolic, ...]]


@dataclass(frozen=True)
class Requirement:
    """A launch is refused, with the complaint, if the margin is negative."""

    margin: Size
    complaint: str


@lru_cache(maxsize=4096)
def never_negative(size: Size) -> bool:
    """False also when it cannot be proved."""
    if isinstance(size, int):
        return size >= 0
    distances = _above_lows(size)
    if all(times == 0 or (times > 0 and all(map(_has_low, parts))) for parts, times in distances.items()):
        return True
    for part, coefficient in terms_of(size).items():
        if not isinstance(part, Symbolic):
            continue
        rest, rises = size - coefficient * part, coefficient > 0
        if part.function in ("max", "min"):
            enough = any if rises == (part.function == "max") else all
            return enough(never_negative(rest + coefficient * each) for each in part.arguments)
        if part.function == "quotient" and isinstance(divisor := part.arguments[1], int) and divisor > 0:
            dividend = part.arguments[0] - (divisor - 1) * rises
            return never_negative(divisor * rest + coefficient * dividend + divisor - 1)
    return interval(size)[0] >= 0


def at_least_zero(size: Size) -> Size:
    return size if never_negative(size) else 0 if never_negative(-size) else apply("max", size, 0)


def least(first: Size, second: Size) -> Size:
    if never_negative(second - first):
        return first
    return second if never_negative(first - second) else apply("min", first, second)


def greatest(first: Size, second: Size) -> Size:
    if never_negative(first - second):
        return first
    return second if never_negative(second - first) else apply("max", first, second)


def interval(size: Size) -> tuple[float, float]:
    """No value lies outside it. An end may be infinite."""
    if isinstance(size, int):
        return size, size
    if size.function == "variable":
        _, low, high, _ = size.arguments
        return -math.inf if low is None else low, math.inf if high is None else high
    lows, highs = zip(*map(interval, size.arguments), strict=True)
    if size.function in ("sum", "max", "min"):
        join = {"sum": sum, "max": max, "min": min}[size.function]
        return join(lows), join(highs)  # type: ignore[operator]
    if size.function == "product":
        ends = [1.0]
        for pair in zip(lows, highs, strict=True):
            ends = [end * factor if end and factor else 0 for end in (min(ends), max(ends)) for factor in pair]
        return min(ends), max(ends)
    if size.function == "quotient" and lows[0] >= 0 and lows[1] > 0:
        return lows[0] // highs[1], highs[0] if math.isinf(highs[0]) else highs[0] // lows[1]
    return (0, 1) if size.function == "step" else (-math.inf, math.inf)


def typical(size: Size, guess: int) -> int:
    """The value nearest to the guess that the size can have."""
    low, high = interval(size)
    return int(max(min(guess, high), low))


def _has_low(size: Size) -> bool:
    return math.isfinite(interval(size)[0])


def _above_lows(size: Size) -> _Polynomial:
    """Multiplied out, in how far each part is above its lowest value."""
    if isinstance(size, int):
        return Counter({(): size})
    if size.function not in ("sum", "product"):
        return Counter({(size,): 1, (): int(interval(size)[0]) if _has_low(size) else 0})
    total, *others = map(_above_lows, size.arguments)
    for other in others:
        if size.function == "sum":
            total.update(other)
            continue
        factor, total = total, Counter()
        for first, times in factor.items():
            for second, more in other.items():
                total[tuple(sorted(first + second, key=repr))] += times * more
    return total
