"""Joins the passes of a source into one object, and objects into a program or a module."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from glasscore.toolchain import cache
from glasscore.toolchain.compiler import Compiler
from glasscore.toolchain.options import BuildError, BuildOptions
from glasscore.toolchain.paths import runtime_library
from glasscore.toolchain.workshop import Workshop


def link(objects: Sequence[Path], options: BuildOptions, compiler: Compiler, *, shared: bool) -> str:
    """Returns the result's name in the cache."""
    # A module keeps to its own symbols, so that two versions of a kernel can be loaded at once.
    kind = ["-shared", "-Wl,-Bsymbolic,-z,defs"] if shared else []
    with Workshop() as workshop:
        output = workshop.path("module.so" if shared else "program")
        done = workshop.run([*compiler.command, *kind, *objects, *options.link_flags, *runtime_flags(), "-o", output])
        if not done.succeeded:
            from glasscore.toolchain.diagnostics.linker import link_findings

            raise BuildError(link_findings(done.messages))
        return cache.keep(output)


def runtime_flags() -> list[str]:
    folder = str(runtime_library().parent)
    return ["-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder, "-lglasscore", "-pthread"]


def join_passes(host: Path, devices: Sequence[Path], workshop: Workshop) -> Path:
    """Only the host pass shows its symbols and runs the user's initialisers. The others just register kernels."""
    hidden = [_ungrouped(device, workshop) for device in devices]
    for path in hidden:
        # Atomics are instrumented only in what is left of host code, which never runs from a device pass.
        symbols = ["--wildcard", "--keep-global-symbol=__tsan_*", "--weaken-symbol=__tsan_atomic*"]
        workshop.require(["objcopy", *symbols, "-R", ".init_array", "-R", ".fini_array", path])
    joined = workshop.path("joined.o")
    workshop.require(["ld", "-r", host, *hidden, "-o", joined])
    return joined


def check_byte_copies(built: Path, workshop: Workshop) -> None:
    """Compilers leave these to the sanitizer's library, and use them to copy structs. Send them to our hooks too."""
    renamings = [f"--redefine-sym={name}=__tsan_{name}" for name in ("memcpy", "memmove", "memset")]
    workshop.require(["objcopy", *renamings, built])


def hide_inline_functions(built: Path, names: Collection[str], workshop: Workshop) -> Path:
    """Keeps the named functions and classes to this object.

    On the chip each source's device code stands alone, so two sources may each have their own class KernelAdd.
    """
    mangled = re.compile("|".join(re.escape(f"{len(name)}{name}") for name in names))
    weak = re.findall(r"^(\S+) W ", workshop.require(["nm", "--portability", built]), re.MULTILINE)
    symbols = [symbol for symbol in weak if mangled.search(symbol)] if names else []
    if not symbols:
        return built
    hidden = _ungrouped(built, workshop)
    workshop.require(["objcopy", "--localize-symbols", workshop.write("symbols", "\n".join(symbols) + "\n"), hidden])
    return hidden


def _ungrouped(built: Path, workshop: Workshop) -> Path:
    """A copy whose inline functions the linker will not swap for another object's."""
    copy = workshop.path("ungrouped.o")
    workshop.require(["ld", "-r", "--force-group-allocation", built, "-o", copy])
    return copy
