"""Tunes whatever `glasscore run` can run. The program's own check says whether a candidate is correct."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from glasscore.cli.each import TargetRunner
from glasscore.jobs.fingerprint import fingerprint
from glasscore.jobs.result import Result
from glasscore.testing.usage import usage
from glasscore.tuning.candidates import Values
from glasscore.tuning.targets import Derived, Parameters, Target, macro_lines, with_macros


class ProgramTarget(Target):
    """A name is a macro, unless it stands as {NAME} in the program's arguments."""

    def __init__(self, paths: Sequence[Path], runner: TargetRunner, derived: Derived, names: Sequence[str]) -> None:
        super().__init__(runner.options, derived)
        self._paths, self._runner = paths, runner
        self._in_arguments = [name for name in names if any(f"{{{name}}}" in word for word in runner.arguments)]
        self.has_baseline = not self._in_arguments
        if missing := [path for path in paths if not path.exists()]:
            raise usage(f"there is no file {missing[0]}")

    def __str__(self) -> str:
        return " ".join(map(str, self._paths))

    def __call__(self, values: Values) -> Result:
        macros, arguments = self._split(values)
        return replace(self._runner, options=with_macros(self.options, macros), arguments=arguments)(*self._paths)

    def key(self) -> str:
        runner = self._runner
        return fingerprint(
            self._paths, self.options, [*map(str, self._paths)], runner.arguments, runner.chosen, self.derived
        )

    def parameters(self, given: Parameters, baseline: Result | None) -> Parameters:
        if bad := [name for name in (*given, *self.derived) if not name.isidentifier()]:
            raise usage(f"{bad[0]} cannot be a macro's name")
        return super().parameters(given, baseline)

    def code(self, values: Values, result: Result) -> str:
        macros, arguments = self._split(values)
        return "\n".join([*macro_lines(macros), *[f"// Arguments: {shlex.join(arguments)}"] * bool(self._in_arguments)])

    def _split(self, values: Values) -> tuple[Values, list[str]]:
        macros, arguments = self.completed(values), list(self._runner.arguments)
        for name in self._in_arguments:
            text = str(macros.pop(name))
            arguments = [word.replace(f"{{{name}}}", text) for word in arguments]
        return macros, arguments
