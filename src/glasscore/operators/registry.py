"""Finds an operator by its type, or in a folder."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path

from glasscore.chips import Chip
from glasscore.operators.ascendc.project import load_project
from glasscore.operators.ascendc.sources import Sources
from glasscore.operators.faults import OperatorError, fault
from glasscore.operators.op_info.layout import Layout
from glasscore.operators.packages import Package
from glasscore.operators.plan import Implementation
from glasscore.runtime.options import RunOptions
from glasscore.toolchain.encoding import read_text

# By type. Each is made only when it is wanted, since another may not suit the chip.
Operators = Mapping[str, Callable[[], Implementation]]


class UnknownOperatorError(OperatorError):
    """Nothing has an operator of that type."""


class Registry:
    """Looks in the packages of ASCEND_CUSTOM_OPP_PATH, then in those of ASCEND_OPP_PATH, then among the built-ins."""

    def __init__(self, options: RunOptions) -> None:
        self.options = options
        self._found: dict[str, Implementation] = {}
        self._packages: dict[Path, Operators] = {}

    def add(self, implementation: Implementation) -> None:
        """It comes before any package's."""
        self._found[implementation.prototype.type] = implementation

    def find(self, op_type: str, more_packages: Sequence[Path] = ()) -> Implementation:
        """Raises GlasscoreError."""
        if op_type not in self._found:
            self._found[op_type] = self._search(op_type, [*vendor_folders(), *more_packages])
        return self._found[op_type]

    def _search(self, op_type: str, folders: Sequence[Path]) -> Implementation:
        for folder in folders:
            package = Package.read(folder)
            if package and op_type not in package.operators:
                continue
            if folder not in self._packages:
                self._packages[folder] = self._load(folder, package)
            if op_type in self._packages[folder]:
                return self._packages[folder][op_type]()
        # By name, since the library is written with this package's own parts.
        built_in: Implementation | None = import_module("glasscore.models.library").built_in(op_type, self.options)
        if built_in:
            return built_in
        searched = ", ".join(map(str, folders)) or "nowhere: no package is installed"
        advice = f"install its package, or add its folder to ASCEND_CUSTOM_OPP_PATH; looked in {searched}"
        message = f"no installed package that glasscore built has the operator {op_type}"
        raise UnknownOperatorError(fault("bad-operator", message, advice).findings)

    def _load(self, place: Path, package: Package | None) -> Operators:
        """The DSL is imported only where it is needed, so that an aclnn call starts quickly."""
        if place.suffix == ".py" and place.is_file():
            from glasscore.operators.decorator import load_definitions

            return load_definitions(place, self.options)
        is_known = package or has_op_info(place)
        return operators_in(place, self.options, override_auto_sync=False) if is_known else {}


def has_op_info(folder: Path) -> bool:
    """Whether op-info files, and not OpDefs, declare its operators. Raises OperatorError."""
    package = Package.read(folder)
    return not package.has_op_defs if package else bool(Layout(folder).declarations())


def default_chip(folder: Path, op_type: str | None = None) -> Chip | None:
    """The best of those that a project, a package or a folder with op-info declares. Raises GlasscoreError."""
    if has_op_info(folder):
        from glasscore.operators.op_info.project import declared_chip

        return declared_chip(folder, op_type)
    return next(iter(_sources_in(folder).declared_chips()), None)


def operators_in(folder: Path, options: RunOptions, *, override_auto_sync: bool) -> Operators:
    """Raises GlasscoreError."""
    if has_op_info(folder):
        from glasscore.operators.op_info.project import load_op_info

        return load_op_info(folder, options)
    sources = _sources_in(folder)
    return load_project(sources.without_auto_sync_setting() if override_auto_sync else sources, options)


def _sources_in(folder: Path) -> Sources:
    package = Package.read(folder)
    return package.sources() if package else Sources.of_folder(folder)


def vendor_folders() -> list[Path]:
    """The installed packages, folders with op-info and files of `define_operator`, in order of priority."""
    custom = [Path(folder) for folder in os.environ.get("ASCEND_CUSTOM_OPP_PATH", "").split(os.pathsep) if folder]
    return list(dict.fromkeys(folder.absolute() for folder in (*custom, *_default_vendors())))


def _default_vendors() -> Iterator[Path]:
    config = Path(os.environ.get("ASCEND_OPP_PATH", os.devnull), "vendors", "config.ini")
    if config.is_file():
        for names in re.findall(r"^\s*load_priority\s*=(.*)", read_text(config), re.MULTILINE):
            yield from (config.parent / name.strip() for name in names.split(",") if name.strip())
