"""The command lines of the vendor's profiler."""

import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

from glasscore.findings import GlasscoreError, refusal
from glasscore.runtime.record import Json

USAGE = """\
usage: msprof op [simulator] [options] PROGRAM [ARGS]
       msprof [options] PROGRAM [ARGS]

glasscore's stand-in for the profiler. Every time is an estimate, and what is not modelled is NA.

  --application=COMMAND         in place of PROGRAM
  --output=DIR                  default: the current folder
with `op`:
  --kernel-name=A|B             only kernels whose names start so
  --launch-count=N              how many launches to take (default: 1)
  --launch-skip-before-match=N  how many launches to pass over first
  --replay-mode=application     keep L2 between launches
  --soc-version=CHIP            for a program that was not built for one chip

Options that choose metrics or tune the collection are accepted and change nothing."""

_FLAGS_WITHOUT_VALUE = ("help", "version")
_WITHOUT_A_PROGRAM = ("export", "parse", "analyze", "query")


@dataclass(frozen=True)
class Request:
    words: list[str]
    mode: Literal["run", "op", "simulator"]
    program: list[str]  # Empty if it only asks for earlier results to be exported
    output: Path
    soc: str
    l2: str
    kernel_prefixes: list[str]
    skipped: int
    launch_count: int

    def chosen(self, launches: Sequence[Json]) -> list[Json]:
        if self.mode == "run":
            return list(launches)
        patterns = [prefix.replace("[", "[[]") + "*" for prefix in self.kernel_prefixes]
        named = [one for one in launches[self.skipped :] if any(fnmatchcase(one["kernel"], p) for p in patterns)]
        return [launch | {"count": 1} for launch in named[: self.launch_count]]


def parse(words: Sequence[str]) -> Request | None:
    """None if it asks for help. Raises GlasscoreError."""
    rest = list(words)
    mode: Literal["run", "op", "simulator"] = "run"
    if rest[:2] == ["op", "simulator"]:
        mode, rest = "simulator", rest[2:]
    elif rest[:1] == ["op"]:
        mode, rest = "op", rest[1:]
    options = _take_options(rest)
    if "help" in options or "version" in options:
        return None
    if "config" in options:
        raise _refusal("glasscore's msprof cannot run a compiled kernel from --config", code="unsupported")
    # The vendor's samples put the simulator's chip after the program.
    late = next((index for index, word in enumerate(rest) if word.startswith("--soc-version")), None)
    if mode == "simulator" and late is not None:
        tail = rest[late:]
        options |= _take_options(tail)
        rest[late:] = tail
    try:
        program = [*shlex.split(options.get("application", "")), *rest]
    except ValueError as error:
        raise _refusal(f"--application cannot be read: {error}") from None
    if not program and not any(name in options for name in _WITHOUT_A_PROGRAM):
        raise _refusal("msprof needs a program to run")
    keeps_l2 = mode == "run" or options.get("replay-mode") == "application"
    return Request(
        words=list(words),
        mode=mode,
        program=program and [_executable(program[0]), *program[1:]],
        output=Path(options.get("output", ".")),
        soc=options.get("soc-version", ""),
        l2="warm" if keeps_l2 else "cold",
        kernel_prefixes=options.get("kernel-name", "").split("|"),
        skipped=_number(options, "launch-skip-before-match", least=0),
        launch_count=_number(options, "launch-count", least=1),
    )


def _take_options(words: list[str]) -> dict[str, str]:
    """Removes the options that come before the program."""
    options = {}
    while words and words[0].startswith("-"):
        word = words.pop(0)
        if word == "--":
            break
        name, equals, value = ("--help" if word == "-h" else word).lstrip("-").partition("=")
        if not equals and name not in _FLAGS_WITHOUT_VALUE:
            if not words:
                raise _refusal(f"{word} needs a value")
            value = words.pop(0)
        options[name] = value
    return options


def _number(options: dict[str, str], name: str, least: int) -> int:
    """The least is also the default."""
    text = options.get(name, str(least))
    if not text.isdecimal() or len(text) > 9 or int(text) < least:
        raise _refusal(f"--{name} takes a whole number from {least}, not '{text}'")
    return int(text)


def _executable(name: str) -> str:
    """Scripts name a program in the current folder without `./`."""
    found = shutil.which(str(Path(name).absolute())) or shutil.which(name)
    if not found:
        raise _refusal(f"there is no program {name} that can be run")
    return found


def _refusal(message: str, code: str = "usage") -> GlasscoreError:
    return refusal(code, message, "see `msprof --help`")
