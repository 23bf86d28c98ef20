"""A search's outcome, for a terminal."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from glasscore.tuning.candidates import MODEL_ERROR, Candidate, Tuning, Values, is_tie, time_of

_BAR_WIDTH = 32
_MOST_BARS = 16
_RUNNERS_UP = 4


def spelled(values: Values) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())


def best_times(tuning: Tuning, name: str) -> dict[Any, float]:
    """For each value that was tried. Infinite if all its candidates were discarded."""
    times: dict[Any, float] = {}
    for each in (*tuning.candidates, *tuning.discarded):
        times.setdefault(each.values[name], time_of(each))
    return {value: times[value] for value in tuning.space[name] if value in times}


def summary_lines(tuning: Tuning) -> Iterator[str]:
    tried = len(tuning.candidates) + len(tuning.discarded)
    reasons = Counter(each.reason for each in tuning.discarded).most_common()
    discards = f"; discarded {', '.join(f'{count} for {code}' for code, count in reasons)}" if reasons else ""
    yield f"tried {tried:,} of {tuning.size:,} candidates{discards}"
    if tuning.best is None:
        return
    for name in (name for name, values in tuning.space.items() if len(values) > 1):
        yield from ["", f"  lowest estimate for each {name}", *_bars(best_times(tuning, name))]
    yield ""
    for rank, each in enumerate(tuning.candidates[: 1 + _RUNNERS_UP], 1):
        yield f"  {rank}. {each.estimated_us:>10,.2f} us  {spelled(each.values)}"
    yield ""
    yield from (f"  {line}" for line in _remarks(tuning, tuning.best))


def _bars(times: dict[Any, float]) -> Iterator[str]:
    values = list(times)
    if len(values) > _MOST_BARS:
        spread = {values[round(at * (len(values) - 1) / (_MOST_BARS - 2))] for at in range(_MOST_BARS - 1)}
        values = [value for value in values if value in spread or value == min(times, key=times.__getitem__)]
    longest = max(time for time in times.values() if time < float("inf"))
    width = max(len(str(value)) for value in values)
    for value in values:
        time = times[value]
        if time == float("inf"):
            yield f"    {value!s:>{width}}  discarded"
        else:
            bar = "#" * max(round(_BAR_WIDTH * time / longest), 1)
            yield f"    {value!s:>{width}}  {bar:<{_BAR_WIDTH}} {time:,.2f} us"


def _remarks(tuning: Tuning, best: Candidate) -> Iterator[str]:
    error = f"the model's error of {MODEL_ERROR:.0%}"
    baseline = tuning.baseline
    if baseline and baseline.estimated_us:
        gain = time_of(baseline) / time_of(best)
        if is_tie(baseline, best):
            yield f"As written it takes {baseline.estimated_us:,.2f} us. That gap is within {error}: it may be none."
        elif gain < 1:
            yield f"As written it takes {baseline.estimated_us:,.2f} us, which beats every candidate: keep it."
        else:
            yield f"As written it takes {baseline.estimated_us:,.2f} us: the best is {gain:.2f} times as fast."
    elif baseline:
        yield f"As written it is discarded, for {baseline.reason}."
    if ties := len(tuning.ties):
        others = "1 other candidate is" if ties == 1 else f"{ties} other candidates are"
        yield f"{others} within {error}: on the chip, any of them may be the fastest."
    for name in filter(lambda name: _has_no_effect(tuning, name), tuning.space):
        yield f"{name} changed no estimate. Does the source use it? A macro's default needs #ifndef around it."


def _has_no_effect(tuning: Tuning, name: str) -> bool:
    """Candidates that differ only in it were tried, and none of them differed in time."""
    groups: dict[str, list[float]] = {}
    for each in tuning.candidates:
        groups.setdefault(spelled({**each.values, name: None}), []).append(time_of(each))
    compared = [times for times in groups.values() if len(times) > 1]
    return bool(compared) and all(len(set(times)) == 1 for times in compared)
