"""An operator package: the folder vendors/NAME, with its aclnn library and the sources that kernels are built from."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from glasscore.operators.aclnn import functions
from glasscore.operators.ascendc.definitions import Definition
from glasscore.operators.ascendc.project import Project
from glasscore.operators.ascendc.sources import HEADER_SUFFIXES, SOURCE_SUFFIXES, KernelSetting, Sources, source_files
from glasscore.operators.faults import fault
from glasscore.operators.generated import generated_file
from glasscore.operators.prototype import Prototype
from glasscore.runtime.options import RunOptions
from glasscore.toolchain import build_module, cache
from glasscore.toolchain.encoding import read_text

FORMAT = 1
MANIFEST = "glasscore_package.json"
PLUGINS = "framework"
_KEPT_SOURCES = "op_impl/ai_core/tbe/sources"
_PATH_LISTS = ("host_files", "kernel_folders", "host_include_dirs")


@dataclass(frozen=True)
class Package:
    folder: Path
    operators: tuple[str, ...]
    manifest: Mapping[str, Any]

    @staticmethod
    def read(folder: Path) -> "Package | None":
        """None if glasscore did not make it. Raises OperatorError."""
        path = folder / MANIFEST
        if not path.is_file():
            return None
        try:
            manifest = json.loads(read_text(path))
            if manifest["format"] > FORMAT:
                message = f"{folder} is a package of format {manifest['format']}, and this glasscore reads {FORMAT}"
                raise fault("environment", message, "upgrade glasscore, or build the package again")
            return Package(folder, tuple(manifest["operators"]), manifest)
        except (ValueError, LookupError, TypeError):
            raise _damaged(folder) from None

    @property
    def has_op_defs(self) -> bool:
        """Otherwise op-info files declare its operators."""
        return not self.manifest.get("op_info")

    def sources(self) -> Sources:
        """The author's own files while they are as they were, so that findings name them. Otherwise the copies."""
        try:
            files, origin = self.manifest["files"], Path(self.manifest["origin"])
            root = origin if _are_intact(origin, files) else self.folder.resolve() / _KEPT_SOURCES
            if not _are_intact(root, files):
                raise _damaged(self.folder)
            return _moved(sources_from_json(self.manifest["sources"]), lambda path: _inside(root, path))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise _damaged(self.folder) from None


def prototypes_of(project: Project) -> list[Prototype]:
    return [Definition(said).prototype for said in project.operators.values()]


def write_aclnn_sources(
    prototypes: Sequence[Prototype], folder: Path, suffixes: Sequence[str] = (".h", ".cpp")
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for prototype in filter(functions.has_functions, prototypes):
        texts = {".h": functions.header_of(prototype), ".cpp": functions.source_of(prototype)}
        for suffix in suffixes:
            (folder / (functions.file_stem(prototype) + suffix)).write_text(texts[suffix], encoding="ascii")


def write_package(project: Project, folder: Path) -> None:
    """Raises GlasscoreError."""
    prototypes = prototypes_of(project)
    write_aclnn_sources(prototypes, folder / "op_api/include", [".h"])
    text = "\n".join(map(functions.source_of, filter(functions.has_functions, prototypes)))
    library = build_module([generated_file("aclnn.cpp", text)], RunOptions().for_build())
    _copy(library.path, folder / "op_api/lib/libcust_opapi.so")

    sources = project.sources
    files = sorted(_needed_files(sources))
    root = Path(os.path.commonpath([*(file.parent for file in files), *sources.kernel_folders]))
    for file in files:
        _copy(file, folder / _KEPT_SOURCES / file.relative_to(root))
    copy_plugins(sources.kernel_folders[0].parent, folder)
    # A folder that gave no file is of no use.
    used = tuple(each for each in sources.host_include_dirs if each.is_relative_to(root))
    manifest = {
        "format": FORMAT,
        "operators": [prototype.type for prototype in prototypes],
        "origin": str(root),
        "sources": _to_json(_moved(replace(sources, host_include_dirs=used), lambda path: path.relative_to(root))),
        "files": {str(file.relative_to(root)): cache.digest(file.read_bytes()) for file in files},
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="ascii")


def copy_plugins(project: Path, package: Path) -> None:
    """The sources of the project's parser plugins, which atc builds when a model needs one."""
    for file in source_files(project / PLUGINS, (*SOURCE_SUFFIXES, *HEADER_SUFFIXES)):
        _copy(file, package / file.relative_to(project))


def sources_from_json(data: Mapping[str, Any]) -> Sources:
    def settings(name: str) -> tuple[KernelSetting, ...]:
        return tuple(KernelSetting(op_type, tuple(units), tuple(values)) for op_type, units, values in data[name])

    host_files, kernel_folders, include_dirs = (tuple(map(Path, data[name])) for name in _PATH_LISTS)
    options, files = settings("kernel_options"), settings("kernel_files")
    defines, units = tuple(data["host_defines"]), tuple(data["units"])
    return Sources(host_files, kernel_folders, include_dirs, defines, options, files, units)


def _to_json(sources: Sources) -> dict[str, Any]:
    return vars(sources) | {name: list(map(str, getattr(sources, name))) for name in _PATH_LISTS}


def _moved(sources: Sources, move: Callable[[Path], Path]) -> Sources:
    changes: dict[str, Any] = {name: tuple(map(move, getattr(sources, name))) for name in _PATH_LISTS}
    return replace(sources, **changes)


def _needed_files(sources: Sources) -> set[Path]:
    """The host's sources, all that is in the kernel folders, and whatever these include from the project's folders."""
    suffixes = (*SOURCE_SUFFIXES, *HEADER_SUFFIXES)
    pending = [*sources.host_files, *(file for each in sources.kernel_folders for file in source_files(each, suffixes))]
    found: set[Path] = set()
    while pending:
        file = pending.pop()
        if file not in found:
            found.add(file)
            pending += _included_by(file, [*sources.host_include_dirs, *sources.kernel_folders])
    return found


def _included_by(file: Path, folders: Sequence[Path]) -> Iterator[Path]:
    for name in re.findall(r'^\s*#\s*include\s*["<]([^">\n\0]+)', read_text(file), re.MULTILINE):
        paths = (Path(os.path.normpath(folder / name)) for folder in (file.parent, *folders))
        yield from (path for path in paths if path.is_file() and not Path(name).is_absolute())


def _copy(source: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, place)


def _inside(root: Path, relative: Path) -> Path:
    if relative.is_absolute() or ".." in relative.parts:
        raise ValueError(relative)
    return root / relative


def _are_intact(root: Path, digests: Mapping[str, str]) -> bool:
    paths = {_inside(root, Path(name)): digest for name, digest in digests.items()}
    try:
        return all(cache.digest(path.read_bytes()) == digest for path, digest in paths.items())
    except OSError:
        return False


def _damaged(folder: Path) -> Exception:
    return fault("environment", f"the operator package {folder} is damaged", "install it again")
