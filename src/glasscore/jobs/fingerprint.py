"""Tells whether an earlier result is of the same work."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import glasscore
from glasscore.jobs.result import Result
from glasscore.runtime.options import RunOptions
from glasscore.toolchain import cache_dir
from glasscore.toolchain.cache import digest, key_of

SOURCE_SUFFIXES = (".asc", ".cce", ".cpp", ".cc", ".cxx", ".c", ".h", ".hpp", ".py")
_BUILD_SUFFIXES = (".sh", ".cmake", ".ini")
_BUILD_FILES = ("CMakeLists.txt", "CMakePresets.json", "Makefile")
_SKIPPED_FOLDERS = re.compile(r"\..*|build.*|out|venv|kernel_meta|__pycache__|node_modules")
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\r\n]+)', re.MULTILINE)
_DEPTH_BELOW_A_SCRIPT = 1
_DEPTH_IN_A_PROJECT = 8


def fingerprint(targets: Iterable[Path], options: RunOptions, *facts: object) -> str:
    """Of the sources, the options that can change a result, and whatever else the caller knows."""
    files = _with_headers((file for target in targets for file in _sources_of(target.resolve())), options.include_dirs)
    settings = {name: value for name, value in asdict(options).items() if name != "jobs"}
    return key_of(glasscore.__version__, sorted(files.items()), settings, repr(facts))


def sources_named_by(result: Result) -> str:
    """A digest of the files of its kernels and findings, which a script may have taken from anywhere."""
    names = {launch["file"] for launch in result.launches if "file" in launch}
    names |= {location.file for finding in result.findings for location in finding.locations}
    # What is generated follows from the other sources.
    files = [file for file in map(Path, names) if file.parent.name != "kernel_meta" and cache_dir() not in file.parents]
    return key_of(sorted(_with_headers(files, ()).items()))


def _sources_of(target: Path) -> Iterator[Path]:
    """Which files a script uses cannot be told, so those around it count."""
    if target.is_dir():
        yield from _sources_in(target, _DEPTH_IN_A_PROJECT)
    elif target.suffix == ".py":
        yield from _sources_in(target.parent, _DEPTH_BELOW_A_SCRIPT)
    else:
        yield target


def _sources_in(folder: Path, depth: int) -> Iterator[Path]:
    for path in folder.iterdir() if os.access(folder, os.R_OK | os.X_OK) else ():
        if path.suffix in SOURCE_SUFFIXES + _BUILD_SUFFIXES or path.name in _BUILD_FILES:
            yield path
        elif depth and path.is_dir() and not _SKIPPED_FOLDERS.fullmatch(path.name):
            yield from _sources_in(path, depth - 1)


def _with_headers(sources: Iterable[Path], include_dirs: Sequence[str]) -> dict[str, str]:
    digests: dict[str, str] = {}
    waiting = list(sources)
    while waiting:
        file = waiting.pop()
        if os.access(file, os.R_OK) and file.is_file() and str(file.resolve()) not in digests:
            text = file.read_bytes()
            digests[str(file.resolve())] = digest(text)
            names = map(os.fsdecode, _INCLUDE.findall(text))
            waiting += [Path(folder, name) for name in names for folder in (str(file.parent), *include_dirs)]
    return digests
