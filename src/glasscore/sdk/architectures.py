"""The chip that a compiler's architecture option stands for."""

import re

from glasscore.chips import Chip, all_chips, find_chip
from glasscore.findings import refusal

_USUAL_CHIPS = {1001: "Ascend910A", 2002: "Ascend310P3", 2201: "Ascend910B1", 3002: "Ascend310B1"}
_CORE_NAMES = {"c100": 1001, "m200": 2002, "c220": 2201, "m300": 3002}


def chip_of_architecture(name: str, preferred: Chip | None = None) -> Chip:
    """For `dav-2201` or `dav-c220-vec`. Several chips share each: `preferred` is taken if it is one of them."""
    match = re.fullmatch(r"dav[-_](\d{4}|[a-z]\d{3})(?:-(?:vec|cube))?", name)
    known = ", ".join(f"dav-{arch}" for arch in sorted({chip.arch for chip in all_chips()}))
    if not match:
        raise refusal("usage", f"'{name}' is not an architecture", f"write one of {known}")
    arch = int(match[1]) if match[1].isdigit() else _CORE_NAMES.get(match[1], 0)
    if arch not in _USUAL_CHIPS:
        message = f"glasscore does not model the architecture {name}"
        raise refusal("unsupported", message, f"it models {known}")
    return preferred if preferred and preferred.arch == arch else find_chip(_USUAL_CHIPS[arch])
