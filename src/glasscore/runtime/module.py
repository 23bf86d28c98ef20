"""Kernels compiled into this process, and launched on its arrays."""

import operator
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from glasscore.findings import Finding, GlasscoreError, Status, render, review
from glasscore.runtime.arguments import Parameter, Signature
from glasscore.runtime.kernel_names import KernelName
from glasscore.runtime.launch import CompileError, KernelError, KernelWarning, Launch
from glasscore.runtime.library import Machine, load_kernels
from glasscore.runtime.options import RunOptions
from glasscore.runtime.record import decode_finding
from glasscore.runtime.recorder import append_to_record, is_recording
from glasscore.toolchain import build_module

StrPath = str | os.PathLike[str]
_SWITCHES = ("auto_sync", "check", "strict", "timing_only")


def compile(
    sources: StrPath | Iterable[StrPath],
    *,
    soc: str | None = None,
    defines: Mapping[str, object] | None = None,
    include_dirs: StrPath | Iterable[StrPath] = (),
    auto_sync: bool | None = None,
    check: bool | None = None,
    strict: bool | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
    l2: str | None = None,
    timing_only: bool | None = None,
) -> "Module":
    """Builds the kernels in one or more source files, or takes them from the cache.

    An option left at None is that of the `glasscore run` that started this process, or else its default.
    `timeout` is the seconds that one launch may take. Raises CompileError.
    """
    switches = {"auto_sync": auto_sync, "check": check, "strict": strict, "timing_only": timing_only}
    options = choose_options(defines, include_dirs, soc=soc, jobs=jobs, timeout=timeout, l2=l2, **switches)
    try:
        built = build_module(_paths(sources), options.for_build())
    except GlasscoreError as error:
        append_to_record(error.findings)
        raise CompileError(error.findings) from None
    review_build(built.warnings, options.strict)
    return Module(load_kernels(built), options)


def choose_options(
    defines: Mapping[str, object] | None, include_dirs: StrPath | Iterable[StrPath], **given: Any
) -> RunOptions:
    """The inherited options, changed by those of `compile` that are not None."""
    for name, value in given.items():
        if name not in (*_SWITCHES, "soc", "jobs", "timeout", "l2"):
            raise TypeError(f"there is no option named {name}")
        if name in _SWITCHES and value not in (None, True, False):
            raise TypeError(f"{name} takes True or False, not {value!r}")
    inherited = RunOptions.inherited()
    return replace(
        inherited,
        defines={**inherited.defines, **{name: _macro_text(value) for name, value in (defines or {}).items()}},
        include_dirs=(*map(str, _paths(include_dirs)), *inherited.include_dirs),
        **{name: value for name, value in given.items() if value is not None},
    )


def review_build(found: Iterable[Finding], strict: bool) -> list[Finding]:
    """Records and shows the warnings of a build, and returns those that stand. Raises CompileError."""
    findings = _review(found, strict)
    if Status.of(findings) != Status.PASSED:
        raise CompileError(findings)
    _warn(findings, depth=2)
    return findings


def _review(findings: Iterable[Finding], strict: bool, launch: dict[str, Any] | None = None) -> list[Finding]:
    standing, silenced = review(findings, strict=strict)
    append_to_record(standing + silenced, launch)
    return standing


def _warn(findings: Iterable[Finding], depth: int = 1) -> None:
    for finding in findings:
        if finding.severity == "warning" and not is_recording():
            warnings.warn("\n" + render([finding]), KernelWarning, stacklevel=2 + depth)


def _paths(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(path).absolute() for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def _macro_text(value: object) -> str:
    return str(int(value)) if isinstance(value, bool) else "1" if value is None else str(value)


class Kernel:
    """Launch it as `kernel[blocks](arguments..., outputs=[...])`."""

    def __init__(self, description: Mapping[str, Any], machine: Machine, strict: bool) -> None:
        self._id: int = description["id"]
        self._signature = Signature(description["name"], [Parameter(**each) for each in description["parameters"]])
        self._file: str = description["file"]
        self._machine = machine
        self._strict = strict

    def __repr__(self) -> str:
        return f"<kernel {self._signature}>"

    def __call__(self, *_: object, **__: object) -> None:
        raise TypeError(f"{self._signature} needs a block count before its arguments, as in kernel[8](...)")

    def __getitem__(self, blocks: int) -> Callable[..., Launch]:
        count = operator.index(blocks)
        if not -(1 << 63) <= count < 1 << 63:
            raise OverflowError(f"{count} is no block count")
        return partial(self._launch, count)

    def _launch(self, blocks: int, /, *values: object, outputs: Sequence[object] = ()) -> Launch:
        arguments, _borrowed = self._signature.pack(values, outputs)
        result = self._machine.launch(self._id, blocks, arguments)
        output = result["output"]
        if output:
            print(output, end="", flush=True)
        record = result["launch"] | {"file": self._file}
        findings = _review(map(decode_finding, result["findings"]), self._strict, record)
        estimate = record.get("estimated_us"), record.get("pipes_us", {})
        launch = Launch(record["kernel"], record["block_dim"], findings, output, *estimate)
        if Status.of(findings) != Status.PASSED:
            raise KernelError(findings, launch)
        _warn(findings)
        return launch


class Module:
    """Its kernels are its attributes, and also its items: `module.add`, `module["add<half>"]`."""

    def __init__(self, descriptions: Iterable[Mapping[str, Any]], options: RunOptions) -> None:
        machine = Machine(options.settings_text())
        self._kernels = [
            (KernelName.of_signature(each["name"], each["key"]), Kernel(each, machine, options.strict))
            for each in descriptions
        ]

    def __repr__(self) -> str:
        return f"<module of the kernels {', '.join(self)}>"

    def __iter__(self) -> Iterator[str]:
        return (str(name) for name, _ in self._kernels)

    def __dir__(self) -> list[str]:
        return [name for name in self if name.isidentifier()]

    def __getitem__(self, name: str) -> Kernel:
        wanted = KernelName.written(name)
        matches = [(full, kernel) for full, kernel in self._kernels if wanted.abbreviates(full)]
        matches = [(full, kernel) for full, kernel in matches if full == wanted] or matches
        if len(matches) == 1:
            return matches[0][1]
        if matches:
            choices = ", ".join(str(full) for full, _ in matches)
            raise KeyError(f'{name} could be any of {choices}: name one, as in module["{matches[0][0]}"]')
        known = f"the kernels are {', '.join(self)}" if self._kernels else "the source defines none"
        raise KeyError(f"no kernel named {name}: {known}. A template kernel must be instantiated in the source")

    def __getattr__(self, name: str) -> Kernel:
        if name == "_kernels":
            raise AttributeError(name)
        try:
            kernel = self.__dict__[name] = self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None
        return kernel
