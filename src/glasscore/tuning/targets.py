"""What can be tuned: how a candidate is run, and how the winner is written down."""

import functools
import inspect
import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from glasscore.dsl.options import Overrides
from glasscore.jobs.fingerprint import fingerprint
from glasscore.jobs.result import Result
from glasscore.jobs.watched import run_watched
from glasscore.runtime.options import RunOptions
from glasscore.runtime.recording import recording
from glasscore.testing.dsl_subject import DslSubject
from glasscore.testing.examiner import Examiner
from glasscore.testing.expressions import Expression
from glasscore.testing.functions import Function, file_of, function_name, load_function
from glasscore.testing.references import Sample
from glasscore.testing.space import Request, Space
from glasscore.testing.subject import BLOCKS
from glasscore.testing.usage import require_known, usage
from glasscore.tuning.candidates import Values

Parameters = Mapping[str, Sequence[Any]]
Derived = Mapping[str, Expression]  # Values that follow from a candidate's, in order

_TILE_LENGTHS = [1 << power for power in range(8, 16)]
_BASE_SIDES = [32, 64, 128, 256]


class Target(ABC):
    """It is the work of a pool: call it with a candidate's values, or with none for the target as it is written."""

    has_baseline = True

    def __init__(self, options: RunOptions, derived: Derived) -> None:
        self.options, self.derived = options, derived

    @abstractmethod
    def __call__(self, values: Values) -> Result: ...

    @abstractmethod
    def key(self) -> str:
        """Changes with anything but the values that could change a result."""

    @abstractmethod
    def code(self, values: Values, result: Result) -> str: ...

    def parameters(self, given: Parameters, baseline: Result | None) -> Parameters:
        """Checks the names, and supplies a default. Raises GlasscoreError."""
        if not given:
            raise usage("there is nothing to tune", "give --vary NAME=VALUES, as in --vary TILE=128..8192:x2")
        return given

    def completed(self, values: Values, known: Values | None = None) -> dict[str, Any]:
        """With the derived values. `known` has more names that they may use."""
        everything = dict(values)
        for name, expression in self.derived.items() if values else ():
            everything[name] = expression.evaluate({**(known or {}), **everything})
        return everything


class FunctionTarget(Target):
    """A function that takes the values as keywords, launches kernels, and raises if their result is wrong."""

    def __init__(self, source: str | Function, options: RunOptions, derived: Derived) -> None:
        super().__init__(options, derived)
        self._source = source
        self.has_baseline = self._mismatch(()) is None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_function"}

    @cached_property
    def _function(self) -> Function:
        with recording(replace(self.options, jobs=1)):  # It may compile as it is imported
            return load_function(self._source)

    def __str__(self) -> str:
        return function_name(self._source)

    def __call__(self, values: Values) -> Result:
        return run_watched(lambda: self._function(**self.completed(values)), replace(self.options, jobs=1))

    def key(self) -> str:
        files = [*filter(None, [file_of(self._source)])]
        return fingerprint(files, self.options, function_name(self._source), _captured(self._source), self.derived)

    def parameters(self, given: Parameters, baseline: Result | None) -> Parameters:
        if given and (mismatch := self._mismatch([*given, *self.derived])):
            raise usage(f"{function_name(self._source)} cannot take {', '.join(given)}: {mismatch}")
        return super().parameters(given, baseline)

    def code(self, values: Values, result: Result) -> str:
        keywords = ", ".join(f"{name}={value!r}" for name, value in self.completed(values).items())
        return f"{function_name(self._source).rpartition(':')[2]}({keywords})"

    def _mismatch(self, names: Collection[str]) -> str | None:
        try:
            inspect.signature(self._function).bind(**dict.fromkeys(names))
        except TypeError as error:
            return str(error)
        return None


class OperatorTarget(Target):
    """One call of an operator, checked against its reference.

    For a project, a name in capitals is a macro, and any other is a tiling field or `blocks`.
    """

    def __init__(self, examiner: Examiner, request: Request, derived: Derived) -> None:
        super().__init__(replace(examiner.subject.options, jobs=examiner.options.jobs), derived)
        self._examiner, self._is_dsl = examiner, isinstance(examiner.subject, DslSubject)
        space = Space(examiner, request)
        if open_sizes := [name for name, domain in space.domains.items() if len(domain) > 1]:
            advice = "give the shape, as in --shape 8,2048, or each size, as in --size n=2048"
            raise usage(f"tune needs one shape, and {open_sizes[0]} has no single value", advice)
        if len(request.attributes) > 1 or len(request.dtypes) > 1:
            raise usage("tune takes one dtype, and one value for each attribute")
        self._case = space.case(space.variants[0], space.smallest())
        self._sample: Sample | None = examiner.sample(self._case)  # Made before the fork, the workers share it
        self._last_built: tuple[Values, Examiner] = {}, examiner

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_sample": None}

    def __str__(self) -> str:
        return f"{self._examiner.subject.name}({self._case})"

    def __call__(self, values: Values) -> Result:
        def retile(tiling: Values) -> Values:
            everything = self.completed(values, {**self._case.sizes, **tiling})
            return {name: value for name, value in everything.items() if not self._is_macro(name)}

        self._sample = self._sample or self._examiner.sample(self._case)
        macros = self._macros(values)
        if macros != self._last_built[0]:
            self._last_built = macros, replace(self._examiner, options=with_macros(self._examiner.options, macros))
        return self._last_built[1].examine(self._case, self._sample, retile)

    def key(self) -> str:
        examiner = self._examiner
        sources = [examiner.target, *filter(None, [examiner.reference_source])]
        files = [file_of(each) or (Path(each) if isinstance(each, str) else None) for each in sources]
        names = [(function_name(each), _captured(each)) for each in sources]
        facts = names, examiner.subject.name, sorted(examiner.chosen), examiner.tolerance, examiner.seed, self._case
        return fingerprint(filter(None, files), self.options, facts, self.derived)

    def parameters(self, given: Parameters, baseline: Result | None) -> Parameters:
        names = [name for name in (*given, *self.derived) if not self._is_macro(name)]
        if self._is_dsl:
            require_known(names, [each.name for each in fields(Overrides)], "a DSL schedule has no parameter")
            return given or self._schedules(baseline)
        if baseline and baseline.details.get("tiling"):
            require_known(names, baseline.details["tiling"], f"{self._examiner.subject.name} has no tiling field")
        return super().parameters(given, baseline)

    def code(self, values: Values, result: Result) -> str:
        tiling = result.details["tiling"]
        if self._is_dsl:
            return f'dsl.build(schedule, {{**config, "overrides": {json.dumps(tiling)}}})'
        lines = list(macro_lines(self._macros(values)))
        for name in (name for name in (*values, *self.derived) if not self._is_macro(name)):
            *outer, field = name.split(".")
            setter = "context->SetBlockDim" if name == BLOCKS else ".".join(["tiling", *outer, f"set_{field}"])
            lines.append(f"{setter}({json.dumps(tiling[name])});")
        return "\n".join(lines)

    def _is_macro(self, name: str) -> bool:
        return name.isupper() and not self._is_dsl

    def _macros(self, values: Values) -> dict[str, Any]:
        """A derived macro cannot follow from a tiling field, which is known only after the build."""
        macros = {name: value for name, value in values.items() if self._is_macro(name)}
        for name in filter(self._is_macro, self.derived if values else ()):
            macros[name] = self.derived[name].evaluate({**self._case.sizes, **values, **macros})
        return macros

    def _schedules(self, baseline: Result | None) -> Parameters:
        if baseline and any(launch.get("pipes_us", {}).get("cube") for launch in baseline.launches):
            return {"base_m": _BASE_SIDES, "base_n": _BASE_SIDES, "base_k": _BASE_SIDES, "buffers": [1, 2]}
        cores = self.options.chip.vector_cores
        blocks = sorted({max(cores * sixths // 6, 1) for sixths in (1, 2, 3, 6)})
        return {"tile_length": _TILE_LENGTHS, "buffers": [1, 2], BLOCKS: blocks}


def with_macros(options: RunOptions, macros: Values) -> RunOptions:
    return replace(options, defines={**options.defines, **{name: _c_text(value) for name, value in macros.items()}})


def macro_lines(macros: Values) -> Iterator[str]:
    return (f"#define {name} {_c_text(value)}" for name, value in macros.items())


def _c_text(value: Any) -> str:
    return str(int(value) if isinstance(value, bool) else value)


def _captured(source: str | Function) -> list[object]:
    """What a function carries besides its file's text: its code, and the numbers and shapes that it refers to."""
    if isinstance(source, functools.partial):
        return [*_captured(source.func), *map(_outline, (*source.args, *source.keywords.items()))]
    if not inspect.isfunction(source):
        return []
    names = inspect.getclosurevars(source)
    values = (*names.nonlocals.items(), *names.globals.items(), source.__defaults__, source.__code__.co_consts)
    return [source.__code__.co_code, *map(_outline, values)]


def _outline(value: object) -> object:
    if isinstance(value, str | int | float | Path | range | None):
        return value
    if isinstance(value, tuple | list | dict):
        return [*map(_outline, value.items() if isinstance(value, dict) else value)]
    return (value.shape, value.dtype.name) if isinstance(value, np.ndarray) else type(value).__name__
