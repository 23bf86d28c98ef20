"""Which candidates to try, and in what order."""

import itertools
import math
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from glasscore.jobs.extras import import_extra
from glasscore.testing.usage import usage
from glasscore.tuning.candidates import Values

MAX_CANDIDATES = 1_000_000
LARGEST_GRID = 128
_MOST_TRIALS = 200
_FEWEST_TRIALS = 32

Point = tuple[int, ...]  # For each parameter, the place of its value


class SearchSpace:
    """Raises GlasscoreError."""

    def __init__(self, parameters: Mapping[str, Sequence[Any]], allows: Callable[[Values], bool]) -> None:
        if empty := [name for name, values in parameters.items() if not len(values)]:
            raise usage(f"{empty[0]} has no values")
        if math.prod(map(len, parameters.values())) > MAX_CANDIDATES:
            raise usage(f"the space has over {MAX_CANDIDATES:,} candidates", "take steps, as in 128..8192:128")
        self.parameters = {name: _ordered(name, values) for name, values in parameters.items()}
        everything = itertools.product(*(range(len(values)) for values in self.parameters.values()))
        self.points = [point for point in everything if allows(self.values_at(point))]
        if not self.points:
            raise usage("no candidate meets the conditions")

    def values_at(self, point: Point) -> dict[str, Any]:
        return {name: values[place] for (name, values), place in zip(self.parameters.items(), point, strict=True)}

    def point_of(self, values: Values) -> Point:
        return tuple(choices.index(values[name]) for name, choices in self.parameters.items())


def _ordered(name: str, given: Sequence[Any]) -> tuple[Any, ...]:
    """Numbers ascend, so that neighbouring places are alike."""
    values = [each.item() if isinstance(each, np.generic) else each for each in given]
    if isinstance(given, str) or not all(isinstance(each, str | int | float) and each == each for each in values):
        raise usage(f"{name} takes a list of numbers or of strings")
    unique = list(dict.fromkeys(values))
    return tuple(unique if any(isinstance(each, str) for each in unique) else sorted(unique))


class Grid:
    """Every candidate."""

    def __init__(self, space: SearchSpace) -> None:
        self.budget = len(space.points)
        self.times: dict[Point, float] = {}
        self._space = space

    def learn(self, point: Point, time: float) -> None:
        """The time is infinite for a discarded candidate."""
        self.times[point] = time

    def proposals(self) -> Iterator[Point]:
        """Each is made when it is asked for, from what has been learnt by then."""
        return (point for point in self._space.points if point not in self.times)


class Guided(Grid):
    """Optuna's TPE for three quarters of the budget, and then the neighbours of the best."""

    def __init__(self, space: SearchSpace, budget: int, seed: int) -> None:
        super().__init__(space)
        self.budget = min(budget, self.budget)
        self._optuna = optuna = import_extra("optuna", f"a search among {len(space.points):,} candidates")
        self._places = np.array(space.points)
        self._ranges = {
            name: optuna.distributions.IntDistribution(0, len(values) - 1) for name, values in space.parameters.items()
        }
        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
            sampler = optuna.samplers.TPESampler(n_startup_trials=self.budget // 4, multivariate=True, seed=seed)
            self._study = optuna.create_study(sampler=sampler)
        optuna.logging.set_verbosity(verbosity)

    def learn(self, point: Point, time: float) -> None:
        super().learn(point, time)
        places = dict(zip(self._ranges, point, strict=True))
        self._study.add_trial(self._optuna.trial.create_trial(params=places, distributions=self._ranges, value=time))

    def proposals(self) -> Iterator[Point]:
        """A wish for a candidate that is tried or ruled out becomes the nearest other one."""
        is_taken = np.array([point in self.times for point in self._space.points])
        for count in range(len(self.times), self.budget):
            best = min(self.times, key=self.times.__getitem__, default=None)
            is_late = 4 * count >= 3 * self.budget
            wish = best if best and is_late and math.isfinite(self.times[best]) else self._ask()
            distances = np.where(is_taken, np.inf, ((self._places - wish) ** 2).sum(axis=1))
            nearest = int(distances.argmin())
            is_taken[nearest] = True
            yield self._space.points[nearest]

    def _ask(self) -> Point:
        trial = self._study.ask(self._ranges)
        self._study.tell(trial, state=self._optuna.trial.TrialState.FAIL)  # `learn` adds what is really tried
        return tuple(trial.params[name] for name in self._ranges)


def choose_search(space: SearchSpace, method: str | None, budget: int | None, seed: int) -> Grid:
    size = len(space.points)
    if method not in (None, "grid", "optuna"):
        raise usage(f"there is no search named {method}", "there are grid and optuna")
    if budget is not None and (budget < 1 or (method == "grid" and budget < size)):
        raise usage(f"a budget of {budget} is too small: the space has {size:,} candidates")
    if method == "grid" or (method is None and size <= (budget or LARGEST_GRID)):
        return Grid(space)
    return Guided(space, budget or min(max(size // 4, _FEWEST_TRIALS), _MOST_TRIALS), seed)
