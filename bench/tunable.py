"""The tutorials' Add as a function to tune. As a script, it is one ordinary run of one candidate."""

from pathlib import Path

import numpy as np

import glasscore

KERNEL = Path(__file__).parent / "kernels" / "tunable_add.cpp"
COUNT = 1 << 24
SPACE = {
    "blocks": range(8, 49, 2),
    "tile": sorted(base << power for base in (128, 192) for power in range(8)),
    "buffers": [1, 2],
}
TYPICAL = {"blocks": 40, "tile": 2048, "buffers": 2}


def make_trial(count=COUNT, **options):
    x, y = (np.random.default_rng(seed).integers(0x3000, 0x4000, count, np.uint16).view(np.float16) for seed in (1, 2))
    expected, z = x + y, np.empty_like(x)

    def trial(blocks=8, tile=128, buffers=2):
        launch = glasscore.compile(KERNEL, **options).add[blocks](x, y, z, count, tile, buffers, outputs=[z])
        assert options.get("timing_only") or np.array_equal(z.view(np.uint16), expected.view(np.uint16))
        return launch

    return trial


if __name__ == "__main__":
    make_trial()(**TYPICAL)
