"""The geometry of the report's roofline, on logarithmic axes of operations a byte and operations a second."""

import math
from dataclasses import dataclass

from glasscore.profile.analysis import KernelProfile

LEFT, RIGHT, TOP, BOTTOM = 52, 508, 12, 228
_PREFIXES = ((15, "P"), (12, "T"), (9, "G"), (6, "M"), (3, "k"))

Point = tuple[float, float]


@dataclass(frozen=True)
class RooflineChart:
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    roof: list[Point]  # At this launch's mix of L2 and memory
    slopes: dict[str, list[Point]]  # If every byte came from L2, or from memory
    point: Point
    ceiling: Point  # On the roof, above the point
    intensity: float
    rate: str
    peak: str


def roofline_chart(kernel: KernelProfile) -> RooflineChart | None:
    """None for a kernel that only computes, or only copies."""
    roofline, costs = kernel.roofline, kernel.capture.chip.costs
    if not roofline.operations or not roofline.gm_bytes:
        return None
    intensity = roofline.operations / roofline.gm_bytes
    rate, peak = (roofline.operations / us * 1e6 for us in (kernel.estimated_us, roofline.compute_us))
    bandwidth = roofline.gm_bytes / max(roofline.memory_us, roofline.l2_us) * 1e6
    sources = {"L2": float(costs["l2_gbps"]) * 1e9, "memory": float(costs["memory_gbps"]) * 1e9}
    ridges = [peak / speed for speed in (bandwidth, *sources.values())]
    x_low = math.floor(math.log10(min(intensity, *ridges)) - 0.7)
    x_high = math.ceil(math.log10(max(intensity, *ridges)) + 0.7)
    y_low = math.floor(math.log10(min(rate, min(bandwidth, *sources.values()) * 10.0**x_low)) - 0.1)
    y_high = math.ceil(math.log10(peak) + 0.2)

    def at(x: float, y: float) -> Point:
        across, up = (math.log10(x) - x_low) / (x_high - x_low), (math.log10(y) - y_low) / (y_high - y_low)
        return round(LEFT + across * (RIGHT - LEFT), 1), round(BOTTOM - up * (BOTTOM - TOP), 1)

    def slope(speed: float) -> list[Point]:
        return [at(10.0**x_low, speed * 10.0**x_low), at(peak / speed, peak)]

    return RooflineChart(
        x_ticks=[(at(10.0**power, peak)[0], f"{10.0**power:g}") for power in range(x_low, x_high + 1)],
        y_ticks=[(at(intensity, 10.0**power)[1], _prefixed(10.0**power)) for power in range(y_low, y_high + 1)],
        roof=[*slope(bandwidth), at(10.0**x_high, peak)],
        slopes={name: slope(speed) for name, speed in sources.items()},
        point=at(intensity, rate),
        ceiling=at(intensity, min(peak, bandwidth * intensity)),
        intensity=intensity,
        rate=_prefixed(rate),
        peak=_prefixed(peak),
    )


def _prefixed(value: float) -> str:
    power, prefix = next(((power, prefix) for power, prefix in _PREFIXES if value >= 10.0**power), (0, ""))
    return f"{value / 10.0**power:.3g} {prefix}"
