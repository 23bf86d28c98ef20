"""`glasscore.tune`."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from glasscore.runtime.module import StrPath
from glasscore.testing.expressions import Expression
from glasscore.testing.functions import Function
from glasscore.testing.keywords import examiner_and_request, options_from
from glasscore.tuning.candidates import Tuning, Values
from glasscore.tuning.targets import FunctionTarget, OperatorTarget, Target
from glasscore.tuning.tuner import TIMEOUT, Settings, Tuner


def tune(
    target: Function | StrPath,
    space: Mapping[str, Sequence[Any]] | None = None,
    *,
    reference: Function | str | None = None,
    where: str | Callable[[Values], bool] | None = None,
    derive: Mapping[str, str] | None = None,
    search: str | None = None,
    budget: int | None = None,
    seed: int = 0,
    results: StrPath | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    **options: Any,
) -> Tuning:
    """Finds the values in `space` with the lowest estimated time, among those that are correct and free of findings.

    With no `reference`, `target` is a function that takes the values as keywords, launches kernels, and raises if their
    result is wrong. With one, it is an operator project's folder or a DSL operator's function, and `options` may have
    `shapes`, `dtypes`, `attributes` and the like. The other options are those of `glasscore.compile`, where `jobs` is
    the number of processes. Raises GlasscoreError.
    """
    source = target if callable(target) else os.fspath(target)
    derived = {name: Expression(text) for name, text in (derive or {}).items()}
    tuned: Target
    if reference is None:
        tuned = FunctionTarget(source, options_from(options, TIMEOUT), derived)
    else:
        tuned = OperatorTarget(*examiner_and_request(source, reference, {**options, "seed": seed}, TIMEOUT), derived)
    conditions = [Expression(where).evaluate if isinstance(where, str) else where] if where else []
    path = None if results is None else Path(results)
    tuner = Tuner(tuned, Settings(conditions, search, budget, seed, path, scheduler=scheduler, progress=progress))
    tuner.run(space or {})
    return tuner.outcome()
