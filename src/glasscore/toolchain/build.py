"""Sources to objects to a program or a module, through the cache. A cached build imports and starts nothing more."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache as once
from pathlib import Path

from glasscore.findings import Finding, Location
from glasscore.toolchain import cache, dependencies
from glasscore.toolchain.chip_header import chip_header
from glasscore.toolchain.compiler import Compiler, find_compiler
from glasscore.toolchain.options import Artifact, BuildOptions, refusal
from glasscore.toolchain.paths import INCLUDE_DIR, cache_dir, runtime_library

MAX_SOURCE_BYTES = 8 << 20
_COMPILER_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH", "GCC_EXEC_PREFIX", "COMPILER_PATH", "LIBRARY_PATH")


def build_program(sources: Sequence[str | Path], options: BuildOptions) -> Artifact:
    """An executable. Raises BuildError."""
    return _build(sources, options, shared=False)


def build_module(sources: Sequence[str | Path], options: BuildOptions) -> Artifact:
    """A shared library that registers its kernels with the runtime when it is loaded. Raises BuildError."""
    return _build(sources, options, shared=True)


def compile_object(source: str | Path, options: BuildOptions) -> Artifact:
    """A position-independent object, to link with any others and with runtime_library(). Raises BuildError."""
    with _explaining_system_errors():
        (built,) = _objects([_checked(source)], options, find_compiler(), alone=False)
    return built


def _build(sources: Sequence[str | Path], options: BuildOptions, *, shared: bool) -> Artifact:
    if not sources:
        raise refusal("usage", "no source file was given")
    with _explaining_system_errors():
        files = list(dict.fromkeys(map(_checked, sources)))
        compiler = find_compiler()
        if not shared and not options.cpu_debug and any(map(_is_cpu_debug_program, files)):
            options = replace(options, cpu_debug=True)
        objects = _objects(files, options, compiler, alone=len(files) == 1)
        runtime = runtime_library()
        libraries = [dependencies.stamp(flag) for flag in options.link_flags if Path(flag).is_file()]
        inputs = [built.path.name for built in objects], [str(runtime), dependencies.stamp(runtime), libraries]
        key = cache.key_of(_setting(compiler), inputs, shared, list(options.link_flags))
        entry = cache.load(key)
        cached = entry is not None and all(built.cached for built in objects)
        if entry is None:
            from glasscore.toolchain.link import link

            entry = {"file": link([built.path for built in objects], options, compiler, shared=shared)}
            cache.save(key, entry)
    warnings = dict.fromkeys(warning for built in objects for warning in built.warnings)
    units = tuple(built.units[0] for built in objects)
    read = tuple(dict.fromkeys(file for built in objects for file in built.files))
    return Artifact(cache.file_of(entry), units, tuple(warnings), cached, read, sources=tuple(files), options=options)


def _objects(files: list[Path], options: BuildOptions, compiler: Compiler, *, alone: bool) -> list[Artifact]:
    options = replace(options, include_dirs=[str(Path(folder).absolute()) for folder in options.include_dirs])
    chip = options.chip
    common = cache.key_of(
        _setting(compiler),
        [chip.name, chip_header(chip), dict(chip.vector_macros), dict(chip.cube_macros)],
        [dict(options.defines), options.include_dirs, list(options.compile_flags)],
        [options.auto_sync, options.cpu_debug, options.debug, options.launch_functions, alone],
        str(Path.cwd()) if options.compile_flags else "",  # Flags may hold relative paths
    )
    keys = {file: cache.key_of(common, str(file)) for file in files}
    loaded = {file: cache.load(key) for file, key in keys.items()}
    entries = {file: entry for file, entry in loaded.items() if entry and dependencies.are_unchanged(entry["read"])}
    stale = [file for file in files if file not in entries]
    if stale:
        from glasscore.toolchain.unit import compile_unit
        from glasscore.toolchain.workshop import Workshop

        with Workshop() as workshop:
            built = workshop.map(lambda f: compile_unit(f, keys[f], options, compiler, workshop, alone=alone), stale)
        entries |= dict(zip(stale, built, strict=True))
    return [_artifact(entries[file], cached=file not in stale) for file in files]


def _artifact(entry: cache.Entry, *, cached: bool) -> Artifact:
    warnings = (
        Finding(**{**fields, "locations": [Location(**place) for place in fields["locations"]]})
        for fields in entry["warnings"]
    )
    files, functions = tuple(entry["files"]), entry["launch_functions"]
    return Artifact(cache.file_of(entry), (entry["unit"],), tuple(warnings), cached, files, functions)


def _setting(compiler: Compiler) -> list[object]:
    """What every build depends on."""
    return [_own_version(), str(INCLUDE_DIR), compiler.identity(), list(map(os.environ.get, _COMPILER_VARIABLES))]


@once
def _own_version() -> list[list[int]]:
    return [dependencies.stamp(path) for path in sorted(Path(__file__).parent.rglob("*.py"))]


def _checked(source: str | Path) -> Path:
    path = Path(source).absolute()
    if not path.is_file():
        raise refusal("usage", f"{source} is not a file" if path.exists() else f"there is no file named {source}")
    if not os.access(path, os.R_OK):
        raise refusal("usage", f"cannot read {source}: permission denied")
    if (size := path.stat().st_size) > MAX_SOURCE_BYTES:
        message = f"{source} has {size:,} bytes, and the limit for a source file is {MAX_SOURCE_BYTES >> 20} MiB"
        raise refusal("usage", message, "keep data in files that the program reads when it runs")
    return path


def _is_cpu_debug_program(file: Path) -> bool:
    """Whether it uses the CPU-debug interface, and offers no other way to run."""
    text = file.read_bytes()
    if not (b"ICPU_RUN_KF" in text or b"tikicpulib.h" in text):
        return False
    from glasscore.toolchain.cpu_debug import needs_cpu_debug

    return needs_cpu_debug(text)


@contextlib.contextmanager
def _explaining_system_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"the build failed: {error.strerror or error}" + (f": {error.filename}" if error.filename else "")
        advice = f"check the space and the permissions of {cache_dir()} (set by GLASSCORE_CACHE_DIR) and of TMPDIR"
        raise refusal("environment", message, advice) from error
