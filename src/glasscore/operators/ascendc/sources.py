"""Which files make up an operator project, and how they are compiled."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from glasscore.chips import Chip, find_chip
from glasscore.findings import GlasscoreError, Location
from glasscore.operators.ascendc.build_files import kernel_option_calls, preset_value
from glasscore.operators.faults import fault
from glasscore.toolchain.encoding import read_text
from glasscore.toolchain.options import auto_sync_setting

SOURCE_SUFFIXES = (".cpp", ".cc", ".cxx", ".asc")
HEADER_SUFFIXES = (".h", ".hpp", ".inc", ".inl")
_NOT_SOURCE_FOLDERS = re.compile(r"\..*|build.*|op_api|tests?|testcases|ut|st")
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


class KernelSetting(NamedTuple):
    """Compiler options, or the kernel's file, for some operators on some chips."""

    op_type: str  # Or ALL
    units: tuple[str, ...]  # Empty for every chip
    values: tuple[str, ...]

    def applies(self, op_type: str, chip: Chip) -> bool:
        return self.op_type in ("ALL", op_type) and (not self.units or unit_of(chip) in map(unit_named, self.units))


@dataclass(frozen=True)
class Sources:
    """Every path is absolute."""

    host_files: tuple[Path, ...]
    kernel_folders: tuple[Path, ...]
    host_include_dirs: tuple[Path, ...] = ()
    host_defines: tuple[str, ...] = ()  # NAME or NAME=VALUE
    kernel_options: tuple[KernelSetting, ...] = ()
    kernel_files: tuple[KernelSetting, ...] = ()  # Each is relative to the first kernel folder
    units: tuple[str, ...] = ()  # The kinds of chip that the project is set to build for

    @staticmethod
    def of_folder(folder: Path) -> "Sources":
        """Without running the project's own build. Raises OperatorError."""
        if not folder.is_dir():
            raise fault("usage", f"{folder} is not a folder" if folder.exists() else f"there is no folder {folder}")
        host, kernel = (folder / name if (folder / name).is_dir() else folder for name in ("op_host", "op_kernel"))
        found = source_files(host) if host != folder else filter(defines_operator, source_files(folder))
        files = tuple(sorted(found))
        if not any(map(defines_operator, files)):
            advice = "an operator project has op_host/, with a source that registers an OpDef by OP_ADD, and op_kernel/"
            raise fault("usage", f"{folder} is not an operator project", advice)
        options = map(kernel_setting, kernel_option_calls(folder, kernel))
        units = tuple(re.findall(r"\w+", preset_value(folder, "ASCEND_COMPUTE_UNIT")))
        return Sources(files, (kernel,), (host, kernel), kernel_options=tuple(options), units=units)

    def without_auto_sync_setting(self) -> "Sources":
        """For a user who has chosen it for the run."""
        settings = (
            each._replace(values=tuple(flag for flag in each.values if auto_sync_setting(flag) is None))
            for each in self.kernel_options
        )
        return replace(self, kernel_options=tuple(settings))

    def declared_chips(self) -> list[Chip]:
        """Best first: those that the build is set to, then the fastest."""
        code = " ".join(map(code_of, self.host_files))
        names = re.findall(r'(?:AddConfig\s*\(\s*"|REGISTER_OP_AICORE_CONFIG\s*\(\s*\w+\s*,\s*)(\w+)', code)
        chips = dict.fromkeys(chip for name in names or self.units for chip in _chips_named(name))
        built = set(map(unit_named, self.units))
        return sorted(chips, key=lambda chip: (unit_of(chip) not in built, not chip.split_cores, chip.arch < 2000))

    def find_kernel(self, op_type: str, stem: str, entry: str, chip: Chip) -> Location | None:
        """Where the kernel is defined: in the file that the build names, else in STEM.cpp, else in any."""
        named = [self.kernel_folders[0] / each.values[0] for each in self.kernel_files if each.applies(op_type, chip)]
        files = [file for folder in self.kernel_folders for file in source_files(folder) if file not in self.host_files]
        expected = [file for file in named[-1:] or files if file.is_file() and (named or file.stem == stem)]
        for file in expected or files:
            code = code_of(file)
            if match := re.search(rf"__global__[^;{{]*?\b{re.escape(entry)}\s*\(", code):
                return Location(str(file), code.count("\n", 0, match.end()) + 1)
        return Location(str(expected[0]), 1) if expected else None


def unit_of(chip: Chip) -> str:
    """The name that AddConfig and ASCEND_COMPUTE_UNIT give the chip's kind."""
    return unit_named(chip.name)


def unit_named(name: str) -> str:
    match = re.match(r"ascend(910_93|910b|310[bp]|910(?=a?$))", name.lower())
    return match[0] if match else name.lower()


def code_of(file: Path) -> str:
    """Its text less its comments, on the same lines."""
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n") or " ", read_text(file))


def defines_operator(file: Path) -> bool:
    return file.suffix in SOURCE_SUFFIXES and file.is_file() and bool(re.search(r"\bOP_ADD\s*\(", code_of(file)))


def source_files(folder: Path, suffixes: Sequence[str] = SOURCE_SUFFIXES) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _NOT_SOURCE_FOLDERS.fullmatch(name))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.suffix in suffixes and path.is_file())


def kernel_setting(words: Sequence[str]) -> KernelSetting:
    """From `OP_TYPE [COMPUTE_UNIT unit...] OPTIONS option...`."""
    lists: dict[str, list[str]] = {"COMPUTE_UNIT": [], "OPTIONS": []}
    current: list[str] = []
    for word in words[1:]:
        if word in lists:
            current = lists[word]
        else:
            current.append(word)
    return KernelSetting(words[0], tuple(lists["COMPUTE_UNIT"]), tuple(lists["OPTIONS"]))


def _chips_named(name: str) -> list[Chip]:
    try:
        return [find_chip(name)]
    except GlasscoreError:
        return []
