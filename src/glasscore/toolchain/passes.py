"""Decides how many times a source must be compiled.

The vendor's compiler makes a pass for the host and one for each kind of core, each with its own macros. Here a pass
that would add nothing is left out, and most sources need only one.
"""

import re
from collections.abc import Mapping

from glasscore.toolchain.analysis.pointers import dereferences_device_pointers
from glasscore.toolchain.analysis.tasks import Core, Task, needs_constant_core_type, tasks_of
from glasscore.toolchain.options import BuildError, BuildOptions
from glasscore.toolchain.preprocess import Preprocessor
from glasscore.toolchain.rewrite import Pass, PassKind
from glasscore.toolchain.syntax.outline import Outline

_CUBE_ONLY = re.compile(r"^\s*#\s*define\s+ASCENDC_CUBE_ONLY\b", re.MULTILINE)


def plan_passes(preprocessor: Preprocessor, options: BuildOptions) -> list[Pass]:
    """The first pass is the one that the host runs."""
    chip = options.chip
    vector = Outline(preprocessor.run(chip.vector_macros))

    def outline_under(macros: Mapping[str, str]) -> Outline:
        different = "|".join({*macros} ^ {*chip.vector_macros})
        texts = [*preprocessor.user_texts.values(), *map(str, options.defines.values()), *options.compile_flags]
        if not (different and any(re.search(different, text) for text in texts)):
            return vector
        tokens = preprocessor.run(macros)
        return vector if tokens.words == vector.tokens.words else Outline(tokens)

    cube = outline_under(chip.cube_macros)
    try:
        host = vector if options.cpu_debug else outline_under({})
    except BuildError:  # An #error for an unknown chip, in a file that was never meant for the host
        host = vector

    cube_only = "ASCENDC_CUBE_ONLY" in options.defines or any(map(_CUBE_ONLY.search, preprocessor.user_texts.values()))
    tasks = tasks_of([vector] if cube is vector else [vector, cube], options, cube_only=cube_only)
    variants = _device_variants(vector, cube, tasks, options)
    raw = any(dereferences_device_pointers(outline) for outline in {*variants.values()})
    if not (vector.kernels or cube.kernels) and host.host_functions:
        return [Pass("Only", host, tasks, Core.VECTOR, raw)]
    if len(variants) == 1:
        ((core, outline),) = variants.items()
        if not _needs_host_pass(host, outline, raw):
            return [Pass("Only", outline, tasks, core, raw)]
    passes = [Pass("Host", host if host.host_functions else vector, tasks, Core.VECTOR, raw)]
    for core, outline in variants.items():
        kind: PassKind = "Only" if len(variants) == 1 else "Cube" if core is Core.CUBE else "Vector"
        passes.append(Pass(kind, outline, tasks, core, raw, device_only=True))
    return passes


def _device_variants(
    vector: Outline, cube: Outline, tasks: Mapping[str, Task], options: BuildOptions
) -> dict[Core, Outline]:
    """The distinct forms of the device code that some kernel needs."""
    if not options.chip.split_cores:
        return {Core.COUPLED: vector}
    if cube is vector and not needs_constant_core_type(vector):
        return {Core.VECTOR: vector}
    needed = {core for task in tasks.values() for core in task.cores} or {Core.VECTOR}
    return {core: outline for core, outline in ((Core.VECTOR, vector), (Core.CUBE, cube)) if core in needed}


def _needs_host_pass(host: Outline, device: Outline, raw: bool) -> bool:
    if host is not device and host.host_functions and host.host_view() != device.host_view():
        return True
    # Instrumenting would slow the host's code down. A wrapper around a launch is not worth a pass.
    bodies = {each.name: "".join(device.words_of(each)) for each in device.host_functions}
    return raw and any(name == "main" or "<<<" not in body for name, body in bodies.items())
