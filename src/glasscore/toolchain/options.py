"""What a build is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from glasscore.chips import Chip
from glasscore.findings import Finding, GlasscoreError, Location


@dataclass(frozen=True)
class BuildOptions:
    chip: Chip
    defines: Mapping[str, str | None] = field(default_factory=dict)  # None is a bare -DNAME
    include_dirs: Sequence[str | Path] = ()
    auto_sync: bool = True
    cpu_debug: bool = False  # Defines ASCENDC_CPU_DEBUG; turned on anyway for a program that needs it
    debug: bool = False  # No optimisation and full debug information, for gdb
    compile_flags: Sequence[str] = ()  # For the C++ compiler, after our own
    link_flags: Sequence[str] = ()
    launch_functions: bool = False  # As in ascendc_library: aclrtlaunch_KERNEL is defined, and HAVE_WORKSPACE counts


@dataclass(frozen=True)
class Artifact:
    """An object file, a program or a module. It lives in the cache: do not change it."""

    path: Path
    units: tuple[str, ...]  # One for each source, for glasscore_kernels
    warnings: tuple[Finding, ...]
    cached: bool  # Nothing had to be compiled or linked
    files: tuple[str, ...] = ()  # The user's files that went into it
    launch_functions: Mapping[str, str] = field(default_factory=dict)  # Of an object: declarations, by kernel
    # Of a program or a module: how to build it again
    sources: tuple[Path, ...] = ()
    options: BuildOptions | None = None


class BuildError(GlasscoreError):
    """The findings have the codes `compile-error`, `not-on-chip`, `unsupported`, `usage` and `environment`."""


def refusal(code: str, message: str, advice: str = "", *locations: Location) -> BuildError:
    return BuildError([Finding(code, "error", message, advice, locations)])


def split_define(definition: str) -> tuple[str, str | None]:
    """What follows -D, as an item of `defines`."""
    name, equals, value = definition.partition("=")
    return name, value if equals else None


def auto_sync_setting(flag: str) -> bool | None:
    """None if the flag is not the vendor's --cce-auto-sync."""
    name, _, value = flag.partition("=")
    return value not in ("off", "false") if name == "--cce-auto-sync" else None
