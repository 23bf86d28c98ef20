"""Does what a compiler's command line asks, with the toolchain."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from glasscore.chips import Chip, find_chip
from glasscore.findings import GlasscoreError, refusal, review
from glasscore.runtime.options import RunOptions
from glasscore.sdk.architectures import chip_of_architecture
from glasscore.sdk.dispatch import report
from glasscore.sdk.environment import OVERRIDE_AUTO_SYNC, companion_command
from glasscore.sdk.invocation import Invocation
from glasscore.sdk.launch_headers import write_launch_headers
from glasscore.toolchain import INCLUDE_DIR, Artifact, BuildOptions, compile_object
from glasscore.toolchain.compiler import find_compiler
from glasscore.toolchain.link import runtime_flags

_OUR_COMPILERS = re.compile(r"(^|/)(bisheng|ccec)\b")
# These ask about the compiler, or for something other than a binary.
_QUESTIONS = re.compile(r"-E|-S|-MM?|-fsyntax-only|-dump\w+|-{1,2}print-.*")
_USAGE = "usage: {} SOURCE... [-c | -shared | -lib] [-o FILE] --npu-arch=dav-2201 [-IDIR] [-DNAME] [-LDIR] [-lNAME]"


def stand_in(name: str, words: Sequence[str]) -> int:
    """The whole of `bisheng` and `ccec`."""
    if {"--help", "-help"} & {*words}:
        print(_USAGE.format(name))
        return 0
    if "--version" in words or list(words) == ["-v"]:
        print(f"{name}: glasscore's stand-in, which builds for its model of the chip")
        return 0
    invocation = Invocation.parse(words)
    is_plain = not (invocation.has_device_source or invocation.architecture or invocation.soc)
    if is_plain and invocation.run_mode != "cpu" and invocation.sources and not _has_kernel_code(invocation.sources):
        return _run_host_compiler(words, invocation)
    if any(map(_QUESTIONS.fullmatch, words)):
        raise refusal("unsupported", f"glasscore's {name} only builds binaries")
    build(invocation)
    return 0


def build(invocation: Invocation) -> None:
    """Raises GlasscoreError."""
    if not invocation.sources and (invocation.product == "object" or not invocation.link_words):
        raise refusal("usage", "no source file was given")
    if invocation.product == "object" and invocation.output and len(invocation.sources) > 1:
        raise refusal("usage", "-o with -c takes one source file")
    if invocation.output and invocation.output.resolve() in {source.resolve() for source in invocation.sources}:
        raise refusal("usage", f"-o would overwrite the source file {invocation.output}")
    _forget_our_compilers()
    objects = _compile(invocation)
    if invocation.product == "object":
        for source, built in zip(invocation.sources, objects, strict=True):
            (invocation.output or Path(f"{source.stem}.o")).write_bytes(built.path.read_bytes())
    elif invocation.product == "static":
        _archive([built.path for built in objects], invocation)
    else:
        _link([built.path for built in objects], invocation)
    if invocation.depfile:
        _write_depfile(invocation.depfile, invocation.depfile_target or str(invocation.output), objects)


def _compile(invocation: Invocation) -> list[Artifact]:
    run = RunOptions.inherited()
    headers = invocation.defines.pop("GLASSCORE_LAUNCH_HEADERS", None)
    options = _build_options(invocation, run, launch_functions=headers is not None)
    objects = [compile_object(source, options) for source in invocation.sources]
    warnings, _ = review((warning for built in objects for warning in built.warnings), strict=run.strict)
    if any(finding.severity == "error" for finding in warnings):
        raise GlasscoreError(warnings)
    report(warnings)
    if headers is not None:
        write_launch_headers(Path(headers), objects)
    return objects


def _build_options(invocation: Invocation, run: RunOptions, *, launch_functions: bool) -> BuildOptions:
    chip = _named_chip(invocation, run.chip)
    cpu_mode = invocation.run_mode == "cpu"
    defines = {**invocation.defines, **run.defines}
    if invocation.architecture.endswith("-cube"):
        defines.setdefault("ASCENDC_CUBE_ONLY", None)
    flags = list(invocation.compile_flags)
    if chip or invocation.has_device_source or cpu_mode:
        facts = {"CHIP": (chip or run.chip).name, "MODE": invocation.run_mode, "COMPANION": companion_command()}
        defines |= {f"GLASSCORE_BUILT_{name}": _c_string(value) for name, value in facts.items()}
        flags += ["-include", str(INCLUDE_DIR / "glasscore/built_for.h")]
    include_dirs, system_dirs = _header_dirs(invocation)
    flags += [word for folder in system_dirs for word in ("-isystem", folder)]
    return BuildOptions(
        chip or run.chip,
        defines,
        [*include_dirs, *run.include_dirs],
        auto_sync=run.auto_sync if OVERRIDE_AUTO_SYNC in os.environ else invocation.auto_sync,
        cpu_debug=cpu_mode,
        debug=cpu_mode and invocation.wants_debug,
        compile_flags=flags,
        launch_functions=launch_functions,
    )


def _header_dirs(invocation: Invocation) -> tuple[list[str], list[str]]:
    """The user's and the system's. Our headers must be known by their own path, whichever link leads to them."""
    users, system = [], []
    for folder in (*invocation.include_dirs, *invocation.system_dirs):
        real = Path(folder).resolve()
        if real == INCLUDE_DIR or (real / "glasscore_chip.h").exists():
            continue  # The toolchain adds these itself
        if real.is_relative_to(INCLUDE_DIR):
            system.append(str(real))
        elif folder in invocation.include_dirs:
            users.append(folder)
        else:
            system.append(folder)
    return users, system


def _named_chip(invocation: Invocation, preferred: Chip) -> Chip | None:
    named = find_chip(invocation.soc) if invocation.soc else None
    return chip_of_architecture(invocation.architecture, named or preferred) if invocation.architecture else named


def _c_string(text: str) -> str:
    plain = re.compile(rb"[\w ./=-]")
    pieces = (chr(byte) if plain.match(bytes([byte])) else f"\\{byte:03o}" for byte in os.fsencode(text))
    return f'"{"".join(pieces)}"'


def _link(objects: Sequence[Path], invocation: Invocation) -> None:
    kind = ["-shared"] if invocation.product == "shared" else []
    output = invocation.output or "a.out"
    command = [*find_compiler().command, *kind, *objects, *invocation.link_words, *_libraries(), "-o", output]
    done = subprocess.run(command, stderr=subprocess.PIPE, env={**os.environ, "LC_ALL": "C"}, check=False)
    if done.returncode != 0:
        from glasscore.toolchain.diagnostics.linker import link_findings

        raise GlasscoreError(link_findings(os.fsdecode(done.stderr)))
    sys.stderr.buffer.write(done.stderr)


def _libraries() -> list[str]:
    root = os.environ.get("ASCEND_HOME_PATH")
    return [*(["-L", f"{root}/lib64"] if root else []), *runtime_flags(), "-ldl"]


def _archive(objects: Sequence[Path], invocation: Invocation) -> None:
    output = invocation.output or Path("a.a")
    output.unlink(missing_ok=True)
    given = [word for word in invocation.link_words if word.endswith((".o", ".obj"))]
    if subprocess.call(["ar", "qcs", output.absolute(), *objects, *given]) != 0:
        raise refusal("environment", f"ar could not write {output}")


def _write_depfile(path: Path, target: str, objects: Sequence[Artifact]) -> None:
    """So that make builds again when a header changes."""
    files = (re.sub(r"([ #])", r"\\\1", file).replace("$", "$$") for built in objects for file in built.files)
    path.write_bytes(os.fsencode(target.replace(" ", r"\ ") + f": {' '.join(files)}\n"))


def _has_kernel_code(sources: Sequence[Path]) -> bool:
    return any(re.search(rb"kernel_operator\.h|<<<", path.read_bytes()) for path in sources if path.is_file())


def _run_host_compiler(words: Sequence[str], invocation: Invocation) -> int:
    """For plain C++, such as CMake's probes of a compiler."""
    _forget_our_compilers()
    links = invocation.product != "object" and not any(map(_QUESTIONS.fullmatch, words))
    kept = [word for word in words if not word.startswith(("--cce-", "--run-mode="))]
    return subprocess.call([*find_compiler().command, *kept, "-idirafter", INCLUDE_DIR, *(_libraries() * links)])


def _forget_our_compilers() -> None:
    """A project may set CXX=bisheng, which would start us again."""
    if _OUR_COMPILERS.search(os.environ.get("CXX", "")):
        del os.environ["CXX"]
