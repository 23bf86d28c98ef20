"""What PlatformAscendC tells host code about each chip."""

from functools import cache

from glasscore.chips.catalog import Chip, all_chips

_MEMORIES = ("UB", "L1", "L0A", "L0B", "L0C", "BiasTable", "FixpipeBuffer")


@cache
def platforms_setting() -> str:
    """Every name of every chip, each followed by its figures, as device/library/platform/platforms.cpp reads them."""
    return " ".join(f"{name} {_figures(chip)}" for chip in all_chips() for name in (chip.name, *chip.aliases))


def _figures(chip: Chip) -> str:
    cores = (chip.cube_cores, chip.vector_cores, chip.extra_vector_cores)
    sizes = (*(chip.capacity[memory] for memory in _MEMORIES), chip.l2_bytes, chip.memory_bytes)
    return " ".join(map(str, (chip.arch, *cores, *sizes, *chip.platform_rates)))
