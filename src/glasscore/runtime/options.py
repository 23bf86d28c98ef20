"""The options of a run, and how they reach the device runtime and a script's launches."""

import json
import math
import os
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from glasscore.chips import DEFAULT_CHIP, Chip, find_chip
from glasscore.chips.platforms import platforms_setting
from glasscore.toolchain import BuildOptions

MAX_JOBS = 1024
_OPTIONS_VARIABLE = "GLASSCORE_OPTIONS"
_CHIP_SETTINGS = (
    "name arch split_cores cube_cores vector_cores event_ids orders_vector_ops host_shares_memory memory_bytes"
    " clock_mhz l2_bytes"
)


def _host_cores() -> int:
    return min(len(os.sched_getaffinity(0)), MAX_JOBS)


@dataclass(frozen=True)
class RunOptions:
    soc: str = DEFAULT_CHIP
    defines: Mapping[str, str] = field(default_factory=dict)
    include_dirs: tuple[str, ...] = ()
    auto_sync: bool = True
    check: bool = True
    strict: bool = False
    debug: bool = False  # Build for a debugger, and trap at the first error
    jobs: int = field(default_factory=_host_cores)
    timeout: float = 0  # Seconds; 0 for none
    l2: str = "cold"  # Or "warm": kept from launch to launch
    timing_only: bool = False
    profile_folder: str = ""  # If set, each launch leaves there what `glasscore profile` shows of it
    watched: str = ""  # Addresses in arrays, between spaces: each launch says who wrote them

    def __post_init__(self) -> None:
        if not isinstance(self.jobs, int) or not 1 <= self.jobs <= MAX_JOBS:
            raise ValueError(f"jobs must be a whole number from 1 to {MAX_JOBS}, not {self.jobs!r}")
        if self.l2 not in ("cold", "warm"):
            raise ValueError(f"l2 must be 'cold' or 'warm', not {self.l2!r}")
        if not 0 <= self.timeout < math.inf:
            raise ValueError(f"timeout must be a number of seconds, or 0 for none, not {self.timeout!r}")

    @property
    def chip(self) -> Chip:
        return find_chip(self.soc)

    def for_build(self) -> BuildOptions:
        return BuildOptions(self.chip, self.defines, self.include_dirs, self.auto_sync, debug=self.debug)

    def settings_text(self) -> str:
        """As device/machine/settings.h reads it."""
        chip = self.chip
        settings = {
            **{f"chip.{name}": getattr(chip, name) for name in _CHIP_SETTINGS.split()},
            **{f"chip.capacity.{memory}": size for memory, size in chip.capacity.items()},
            **{f"support.{key}": " ".join(words) for key, words in chip.support.items()},
            "platforms": platforms_setting(),
            **{f"cost.{name}": value for name, value in chip.costs.items()},
            "check": self.check and not self.timing_only,
            "warm_l2": self.l2 == "warm",
            "timing_only": self.timing_only,
            "profile": bool(self.profile_folder),
            "profile_folder": self.profile_folder,
            **({"watched": self.watched} if self.watched else {}),
            "stop_at_error": self.debug,
            "jobs": self.jobs,
            "timeout": self.timeout,
        }
        return "".join(f"{key}={int(value) if isinstance(value, bool) else value}\n" for key, value in settings.items())

    def environment(self) -> dict[str, str]:
        """Variables that make these the options that a child process inherits."""
        return {_OPTIONS_VARIABLE: json.dumps(asdict(self)), "GLASSCORE_PYTHON": sys.executable}

    @staticmethod
    def inherited() -> "RunOptions":
        """The options of the `glasscore run` that started this process, or else the defaults."""
        values: dict[str, Any] = json.loads(os.environ.get(_OPTIONS_VARIABLE, "{}"))
        # A shell may have read `glasscore env` before an upgrade.
        values = {each.name: values[each.name] for each in fields(RunOptions) if each.name in values}
        values["include_dirs"] = tuple(values.get("include_dirs", ()))
        return RunOptions(**values)
