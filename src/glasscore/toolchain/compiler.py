"""Finds the machine's C++ compiler."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from glasscore.toolchain.options import BuildError, refusal

INSTALL_ADVICE = "install g++ (for example `apt install g++`), or set CXX to a g++ or clang++"
_BINARY_TOOLS = ("ld", "objcopy", "nm", "addr2line", "c++filt")


@dataclass(frozen=True)
class Compiler:
    command: tuple[str, ...]

    @property
    def is_clang(self) -> bool:
        return any("clang" in Path(word).resolve().name for word in self.command if not word.startswith("-"))

    def identity(self) -> list[object]:
        """Changes when the compiler does, and needs no process."""
        programs = filter(None, map(find_program, self.command))
        return [*self.command, *((status.st_size, status.st_mtime_ns) for status in map(os.stat, programs))]


@dataclass(frozen=True)
class CompilerProbe:
    command: str  # Empty if there is no compiler
    version: str
    problems: tuple[str, ...]  # Empty if kernels can be built


def find_program(name: str) -> str | None:
    # shutil.which would do, but importing shutil takes as long as the rest of a cached build.
    folders = [""] if os.sep in name else os.get_exec_path()
    paths = (Path(folder, name) for folder in folders)
    return next((str(path.absolute()) for path in paths if os.access(path, os.X_OK) and path.is_file()), None)


def find_compiler() -> Compiler:
    if chosen := os.environ.get("CXX", "").strip():
        words = [chosen] if find_program(chosen) else chosen.split()
        if program := find_program(words[0]):
            return Compiler((program, *(find_program(word) or word for word in words[1:])))
        raise refusal("environment", f"the compiler that CXX names was not found: {chosen}", INSTALL_ADVICE)
    if program := find_program("g++") or find_program("clang++") or find_program("c++"):
        return Compiler((program,))
    raise refusal("environment", "no C++ compiler was found", INSTALL_ADVICE)


def probe_compiler() -> CompilerProbe:
    """Tries the compiler and the binary tools. It raises nothing: what is wrong is in `problems`."""
    from glasscore.toolchain.workshop import Workshop

    problems = [f"{tool} was not found: install binutils" for tool in _BINARY_TOOLS if not find_program(tool)]
    command = version = ""
    try:
        compiler = find_compiler()
        command = " ".join(compiler.command)
        with Workshop() as workshop:
            version = workshop.run([*compiler.command, "--version"]).output.partition("\n")[0]
            source = workshop.write("probe.cpp", "#include <type_traits>\nint main() { return std::is_void_v<int>; }\n")
            built = workshop.run([*compiler.command, "-std=c++17", source, "-o", workshop.path("probe")])
        if not built.succeeded:
            reason = re.search(r".*error.*|.*", built.messages)
            problems.append(f"{command} cannot build a C++17 program: {reason[0] if reason else ''}")
    except BuildError as error:
        problems += [f"{finding.message}: {finding.help}" for finding in error.findings]
    return CompilerProbe(command, version, tuple(problems))
