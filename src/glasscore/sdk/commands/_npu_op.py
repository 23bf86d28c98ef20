"""The work behind the npu_op_* functions of cmake/asc/npu_op.cmake.

Each call of one leaves notes for a target: lines of a key, a tab and a CMake list, in NOTES/TARGET.N.txt.
"""

import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from glasscore.operators.ascendc.project import Project
from glasscore.operators.ascendc.sources import SOURCE_SUFFIXES, KernelSetting, Sources, kernel_setting, unit_of
from glasscore.operators.faults import fault
from glasscore.operators.installer import checked_vendor, write_installer
from glasscore.operators.packages import prototypes_of, write_aclnn_sources, write_package
from glasscore.runtime.options import RunOptions
from glasscore.toolchain import INCLUDE_DIR

Notes = dict[str, list[list[str]]]


def main(words: Sequence[str]) -> int:
    action, folder, package = words
    notes = _read_notes(Path(folder), [package])
    notes = _read_notes(Path(folder), [package, "ALL", *_items(notes, "libraries")])
    sources = _sources(notes)
    project = Project(sources, _options(sources))
    if action == "generate":
        write_aclnn_sources(prototypes_of(project), Path(notes["generated"][-1][0]))
    else:
        _package(project, checked_vendor(package), notes)
    return 0


def _package(project: Project, vendor: str, notes: Notes) -> None:
    kind, folder = notes["type"][-1][0], Path(notes["install_path"][-1][0])
    if kind == "STATIC":
        raise fault("unsupported", "glasscore does not build static operator libraries", "use TYPE SHARED or RUN")
    project.compile_kernels()
    with tempfile.TemporaryDirectory(prefix="glasscore-") as scratch:
        draft = Path(scratch, vendor)
        write_package(project, draft)
        for place, *files in notes["files"]:
            if Path(place).is_absolute() or ".." in Path(place).parts:
                raise fault("usage", f"PACKAGE_PATH {place} is outside the package")
            (draft / place).mkdir(parents=True, exist_ok=True)
            for file in files:
                shutil.copy(file, draft / place)
        if kind == "INSTALLER":
            print(f"Built {write_installer(draft, vendor, folder)}")
        else:
            target = folder if kind == "SHARED" else folder / "packages/vendors" / vendor
            shutil.copytree(draft, target, dirs_exist_ok=True)


def _read_notes(folder: Path, targets: Sequence[str]) -> Notes:
    notes: Notes = defaultdict(list)
    files = [file for file in folder.glob("*.txt") if file.name.rsplit(".", 2)[0] in targets]
    for file in sorted(files, key=lambda file: int(file.name.rsplit(".", 2)[1])):
        for line in os.fsdecode(file.read_bytes()).splitlines():
            key, _, values = line.partition("\t")
            notes[key].append([value for value in values.split(";") if value])
    return notes


def _items(notes: Notes, key: str) -> list[str]:
    return list(dict.fromkeys(item for items in notes[key] for item in items))


def _paths(notes: Notes, key: str) -> list[Path]:
    """Each list starts with the folder that the rest are relative to."""
    return list(
        dict.fromkeys(Path(os.path.normpath(Path(base, item))) for base, *items in notes[key] for item in items)
    )


def _sources(notes: Notes) -> Sources:
    generated = [Path(folder) for folder in _items(notes, "generated")]
    files = [
        file for file in _paths(notes, "sources") if file.suffix in SOURCE_SUFFIXES and file.parent not in generated
    ]
    flags = _items(notes, "flags")
    folders = [*dict.fromkeys(file.parent for file in files), *_paths(notes, "include_dirs")]
    folders += [Path(flag[2:]) for flag in flags if flag.startswith("-I")]
    bases = [Path(os.path.normpath(base)) for base in _items(notes, "kernel_base")]
    subfolders = [base / name for base in bases for name in _items(notes, "kernel_folders")]
    kernel_files = (KernelSetting(op_type, tuple(units), (file,)) for op_type, file, *units in notes["kernel_file"])
    return Sources(
        host_files=tuple(files),
        kernel_folders=tuple(bases + subfolders),
        host_include_dirs=tuple(each for each in dict.fromkeys(folders) if _is_users(each)),
        host_defines=(*_items(notes, "defines"), *(flag[2:] for flag in flags if flag.startswith("-D"))),
        kernel_options=tuple(map(kernel_setting, notes["kernel_options"])),
        kernel_files=tuple(kernel_files),
        units=tuple(_items(notes, "units")),
    )


def _is_users(folder: Path) -> bool:
    return folder.is_dir() and not folder.resolve().is_relative_to(INCLUDE_DIR)


def _options(sources: Sources) -> RunOptions:
    """For the chip of the run, if the project declares it."""
    options, declared = RunOptions.inherited(), sources.declared_chips()
    if declared and unit_of(options.chip) not in map(unit_of, declared):
        return replace(options, soc=declared[0].name)
    return options
