"""Builds Ascend C sources with the machine's C++ compiler. See docs/language.md."""

from glasscore.toolchain.build import build_module, build_program, compile_object
from glasscore.toolchain.compiler import CompilerProbe, probe_compiler
from glasscore.toolchain.options import Artifact, BuildError, BuildOptions
from glasscore.toolchain.paths import DROP_IN_DIR, INCLUDE_DIR, cache_dir, runtime_library
from glasscore.toolchain.symbols import symbolize

__all__ = [
    "DROP_IN_DIR",
    "INCLUDE_DIR",
    "Artifact",
    "BuildError",
    "BuildOptions",
    "CompilerProbe",
    "build_module",
    "build_program",
    "cache_dir",
    "compile_object",
    "probe_compiler",
    "runtime_library",
    "symbolize",
]
