"""Figures as every part of a profile writes them."""

from glasscore.findings.source import short_path
from glasscore.profile.capture import Line

STANDINGS = {
    "calibrated": "The model is fitted to published times of this chip family.",
    "indicative": "The model rests on a few community measurements of this chip family.",
    "uncalibrated": "The model has not been compared with any measurement of this chip family.",
}


def duration(us: float) -> str:
    if us >= 10_000:
        return f"{us / 1000:,.1f} ms"
    return f"{us:,.0f} us" if us >= 1000 else f"{us:.{1 if us >= 100 else 2}f} us"


def size(count: float) -> str:
    for unit, scale in (("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)):
        if count >= scale:
            return f"{count / scale:.1f}".removesuffix(".0") + f" {unit}"
    return f"{count:.0f} B"


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "<0.1%"
    return f"{share:.1%}" if 0 < share < 0.095 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('ch') else 's'}"


def place(at: Line) -> str:
    return f"{short_path(at.file)}:{at.line}"
