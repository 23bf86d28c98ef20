"""Chips by name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from glasscore.chips.data import read_folder
from glasscore.chips.support_tables import support_entries
from glasscore.findings import refusal

DEFAULT_CHIP = "Ascend910B1"

_MIB = 1 << 20
_REAL_BUT_NOT_MODELLED = r"(ascend)?(950|910_95|910d|610|615|910pro|910premium|310$).*|kirin.*"


@dataclass(frozen=True, eq=False)
class Chip:
    name: str
    aliases: tuple[str, ...]
    assumed: bool  # No figures are published: they are those of the nearest sibling
    family: str  # Its column in the support tables
    title: str  # Of the family
    arch: int  # __NPU_ARCH__
    aicore: int  # __CCE_AICORE__
    split_cores: bool
    cube_cores: int
    vector_cores: int  # Cores that run a vector kernel
    extra_vector_cores: int  # Beside the AI Cores of a 310P. PlatformAscendC counts them; no kernel runs on them.
    event_ids: int
    orders_vector_ops: bool
    host_shares_memory: bool
    clock_mhz: int
    l2_bytes: int
    memory_bytes: int
    platform_rates: tuple[int, ...]  # Bytes a cycle from L2 and from GM, as PlatformAscendC states them
    capacity: Mapping[str, int]  # Bytes of UB, L1, L0A, L0B, L0C, BiasTable and FixpipeBuffer
    vector_macros: Mapping[str, str]  # What the vendor's compiler defines for a vector core
    cube_macros: Mapping[str, str]  # The same as vector_macros unless the cores are split
    costs: Mapping[str, float | str]  # For the timing model; the data file explains each

    @cached_property
    def support(self) -> Mapping[str, tuple[str, ...]]:
        """The words (types, `*`, ...) of each API key that this chip has."""
        return {key: entry.words[self.family] for key, entry in support_entries().items() if self.family in entry.words}


@cache
def all_chips() -> tuple[Chip, ...]:
    families = read_folder("families")
    for data in families.values():
        data["costs"] = _figures(data["costs"], {family: other["costs"] for family, other in families.items()})
    chips = (_make_chip(name, family, data) for family, data in families.items() for name in data["chips"])
    return tuple(sorted(chips, key=lambda chip: chip.name))


def find_chip(name: str) -> Chip:
    """The chip with this name or alias, in any letter case. Raises GlasscoreError if there is none."""
    spellings = {spelling.lower(): chip for chip in all_chips() for spelling in (chip.name, *chip.aliases)}
    wanted = name.strip().lower()
    if chip := spellings.get(wanted) or spellings.get("ascend" + wanted):
        return chip
    listed = "`glasscore chips` lists the chips"
    if re.fullmatch(_REAL_BUT_NOT_MODELLED, wanted):
        raise refusal("unsupported", f"glasscore does not model the chip {name}", listed)

    import difflib

    (nearest,) = difflib.get_close_matches(wanted, spellings, n=1, cutoff=0)
    advice = f"the nearest name is {spellings[nearest].name}; {listed}"
    raise refusal("usage", f"there is no chip named '{name}'", advice)


def _make_chip(name: str, family: str, data: dict[str, Any]) -> Chip:
    own = data["chips"][name]
    figures = _figures(own, data["chips"])
    arch_macros = {"__NPU_ARCH__": str(data["arch"]), "__CCE_AICORE__": str(data["aicore"])}
    return Chip(
        name=name,
        aliases=tuple(own.get("aliases", ())),
        assumed=own.get("assumed", False),
        family=family,
        title=data["title"],
        arch=data["arch"],
        aicore=data["aicore"],
        split_cores=data["split_cores"],
        cube_cores=figures["cube_cores"],
        vector_cores=figures["vector_cores"],
        extra_vector_cores=figures.get("extra_vector_cores", 0),
        event_ids=data["event_ids"],
        orders_vector_ops=data["orders_vector_ops"],
        host_shares_memory=data["host_shares_memory"],
        clock_mhz=figures["clock_mhz"],
        l2_bytes=figures["l2_mib"] * _MIB,
        memory_bytes=figures["memory_mib"] * _MIB,
        platform_rates=tuple(figures["platform_rates"]),
        capacity=data["capacity"],
        vector_macros=arch_macros | dict.fromkeys(data["vector_macros"], "1"),
        cube_macros=arch_macros | dict.fromkeys(data["cube_macros"], "1"),
        costs=_flat_costs(data["costs"] | figures.get("costs", {})),
    )


def _flat_costs(costs: dict[str, Any]) -> dict[str, float | str]:
    flat = {name: value for name, value in costs.items() if name not in ("like", "vector", "library")}
    flat |= {f"library.{name}": cycles for name, cycles in costs["library"].items()}
    for group in costs["vector"]:
        figures = {name: value for name, value in group.items() if name != "names"}
        flat |= {f"vector.{api}.{name}": value for api in group["names"].split() for name, value in figures.items()}
    return flat


def _figures(own: dict[str, Any], siblings: dict[str, Any]) -> dict[str, Any]:
    """A table, completed from the sibling that it is `like`."""
    return _figures(siblings[own["like"]], siblings) | own if "like" in own else own
