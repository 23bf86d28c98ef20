"""The estimated time against each parameter, as an SVG picture."""

import math
from typing import Any

import jinja2

from glasscore.tuning.candidates import MODEL_ERROR, Tuning, time_of
from glasscore.tuning.text import best_times, spelled

_WIDTH, _HEIGHT = 300, 220  # Of a panel's plotting area
_MOST_LABELS = 7


def svg(tuning: Tuning) -> str:
    """Time is on a logarithmic scale, and a parameter's values are evenly spaced."""
    times = [time_of(each) for each in tuning.candidates] or [1.0]
    low, high = min(times) / 1.1, max(times) * 1.2

    def y_of(time: float) -> float:
        return round(_HEIGHT * math.log(high / time) / math.log(high / low), 1)

    def panel(name: str) -> dict[str, Any]:
        values = tuning.space[name]
        x_of = {value: round(_WIDTH * (place + 0.5) / len(values), 1) for place, value in enumerate(values)}
        return {
            "name": name,
            "labels": [(x_of[value], value) for value in values[:: math.ceil(len(values) / _MOST_LABELS)]],
            "line": [(x_of[value], y_of(time)) for value, time in best_times(tuning, name).items() if time < math.inf],
            "dots": [
                (x_of[each.values[name]], y_of(time_of(each)), f"{each.estimated_us:,.2f} us: {spelled(each.values)}")
                for each in tuning.candidates
            ],
        }

    ticks = [low * (high / low) ** (step / 4) for step in range(5)]
    environment = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True, trim_blocks=True)
    return environment.get_template("plot.svg.jinja").render(
        width=_WIDTH,
        height=_HEIGHT,
        panels=[*map(panel, tuning.space)],
        ticks=[(y_of(time), f"{time:,.0f}" if time >= 100 else f"{time:.3g}") for time in ticks],
        band=(y_of(min(times) * (1 + MODEL_ERROR)), y_of(min(times))),
        error=f"{MODEL_ERROR:.0%}",
    )
