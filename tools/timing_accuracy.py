"""Prints docs/timing-accuracy.md."""

import statistics
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from timing.measurements import CUBE, INDICATIVE, VECTOR, Measurement


def table(rows: list[tuple[Measurement, float]]) -> str:
    lines = ["| Kernel | Variant | Silicon, µs | Estimate, µs | Ratio |", "|---|---|--:|--:|--:|"]
    for each, estimate in rows:
        times = f"{each.silicon_us:,.2f} | {estimate:,.2f} | {estimate / each.silicon_us:.2f}"
        lines.append(f"| {each.family} | {each.variant} | {times} |")
    return "\n".join(lines)


def main() -> None:
    rows = [(each, each.estimate()) for each in VECTOR + CUBE]
    errors = [abs(estimate / each.silicon_us - 1) for each, estimate in rows]
    near = sum(error <= 0.2 for error in errors)
    print(f"""# Estimates against silicon

`make docs` writes this page. Over these {len(rows)} published times,
the median error is {statistics.median(errors):.0%},
{near} are within 20%, and the worst is {max(errors):.0%} off. **The same times were used to calibrate the model**, so
expect larger errors on other kernels.

Each estimate is of a kernel in `tests/timing/` that issues the operations which the publication describes. The `warm_`
times are a community measurement of launch loops. `short_add` and `stream_add` were published with the samples of
`Ascend/msopprof`, and the others with those of `cannmirror/asc-devkit`. The chips (910B1, 910B2 and 910B4) are mostly
inferred from clocks and core counts.

{table(rows)}

## The 310B

These community measurements give too little for the kernels to be known to match. They set the 310B's start-up time and
bandwidth, and are not counted above.

{table([(each, each.estimate()) for each in INDICATIVE])}""")


main()
