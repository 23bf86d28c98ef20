"""Makes the tree: links to glasscore's headers, library and CMake files, and a script for each command."""

import contextlib
import os
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from glasscore.chips import DEFAULT_CHIP, all_chips, find_chip
from glasscore.chips.data import read_table
from glasscore.operators.ascendc.sources import unit_of
from glasscore.sdk.dispatch import command_line
from glasscore.sdk.environment import shell_lines, variables_of
from glasscore.toolchain import INCLUDE_DIR, cache_dir, runtime_library
from glasscore.toolchain.cache import key_of
from glasscore.toolchain.chip_header import chip_header
from glasscore.toolchain.files import replace_file

_HERE = Path(__file__).parent
_ROOT = "ascend-toolkit/latest"


def shared_tree() -> Path:
    """The root of the tree that `glasscore env` names. What users install in it stays."""
    return make_tree(cache_dir() / "sdk" / key_of(sys.executable, str(_HERE))[:12] / "Ascend")


def make_tree(prefix: Path) -> Path:
    """Makes a tree where the vendor's would be /usr/local/Ascend, or brings it up to date. Returns its root."""
    root = prefix / _ROOT
    layout = read_table(_HERE / "layout.toml")
    for folder in layout["empty_dirs"]:
        (root / folder).mkdir(parents=True, exist_ok=True)
    for place, target in _links(root, layout):
        _link(Path(os.path.normpath(root / place)), target)
    for place, text in _files(root, layout):
        write_script(Path(os.path.normpath(root / place)), text)
    return root


def write_script(path: Path, text: str) -> None:
    """Replaces the file in one step, since a build may be running it."""
    content = os.fsencode(text)
    with contextlib.suppress(OSError):
        if path.read_bytes() == content:
            return
    path.parent.mkdir(parents=True, exist_ok=True)
    replace_file(path, content, mode=0o755)


def _links(root: Path, layout: dict[str, Any]) -> Iterator[tuple[str, Path]]:
    for kind, suffix in (("libraries", "so"), ("archives", "a")):
        for name in layout[kind]:
            yield f"lib64/lib{name}.{suffix}", runtime_library()
    for file in (_HERE / "cmake").iterdir():
        yield f"cmake/{file.name}", file
    yield "libexec/before_script.sh", _HERE / "before_script.sh"
    folders = {"include": INCLUDE_DIR, "library": root / "lib64", "cmake": root / "cmake", "command": root / "bin"}
    for kind, target in {**folders, "root": root}.items():
        for place in layout[f"{kind}_dirs"]:
            yield place, target


def _files(root: Path, layout: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for module in (path.stem for path in (_HERE / "commands").glob("*.py") if path.stem != "__init__"):
        usual = f"libexec/{module[1:]}" if module.startswith("_") else f"bin/{module}"
        for place in layout["commands"].get(module, [usual]):
            yield place, f'#!/bin/sh\nexec {shlex.join(command_line(module))} "$@"\n'
    for place in layout["scripts"]:
        yield place, shell_lines(variables_of(root))
    for name in ("python", "python3"):
        yield f"python/bin/{name}", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'
    yield "editor/glasscore_chip.h", chip_header(find_chip(DEFAULT_CHIP))
    for chip in all_chips():
        text = f"[version]\nSoC_version={chip.name}\nShort_SoC_version={chip.name[: len(unit_of(chip))]}\n"
        for folder in ("data", "compiler/data"):
            yield f"{folder}/platform_config/{chip.name}.ini", text
    names = {name for chip in all_chips() for name in (chip.name, *chip.aliases)}
    spellings = names | {name.lower() for name in names} | {name.replace("Ascend", "ascend") for name in names}
    yield "cmake/chips.cmake", f"set(GLASSCORE_CHIPS {' '.join(sorted(spellings))})\n"


def _link(path: Path, target: Path) -> None:
    if path.is_symlink() and path.readlink() == target:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(8).hex()}")
    draft.symlink_to(target)
    draft.replace(path)
