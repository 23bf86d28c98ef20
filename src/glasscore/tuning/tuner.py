"""Runs a search, and keeps each result as it comes."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from glasscore.jobs.journal import Journal
from glasscore.jobs.pool import Pool, open_pool
from glasscore.jobs.progress import Progress
from glasscore.jobs.result import Result
from glasscore.tuning.candidates import Candidate, Tuning, Values, judge, time_of
from glasscore.tuning.searches import Grid, SearchSpace, choose_search
from glasscore.tuning.targets import Parameters, Target
from glasscore.tuning.text import spelled

TIMEOUT = 120


@dataclass(frozen=True)
class Settings:
    conditions: Sequence[Callable[[Values], object]] = ()
    search: str | None = None
    budget: int | None = None
    seed: int = 0
    results: Path | None = None
    fresh: bool = False  # Use none of the file's earlier results
    scheduler: str | None = None
    progress: bool = True


class Tuner:
    """After `run`, or after a Ctrl-C in it, `outcome` has what is known."""

    def __init__(self, target: Target, settings: Settings) -> None:
        self.resumed = 0  # Results that came from the file
        self._target, self._settings = target, settings
        self._journal, self._key = Journal(settings.results), target.key() if settings.results else ""
        earlier = (
            [] if settings.fresh else [each for each in self._journal.earlier() if each.details.get("key") == self._key]
        )
        self._results = {_name(each.details["values"]): each for each in earlier}
        self._space: SearchSpace | None = None
        self._search: Grid | None = None

    def run(self, given: Parameters) -> None:
        """Raises GlasscoreError."""
        target, settings = self._target, self._settings
        with open_pool(target, target.options.jobs, target.options.timeout, settings.scheduler) as pool:
            if target.has_baseline and not self.result_of({}):
                list(self._evaluate(pool, [{}]))
            parameters = target.parameters(given, self.result_of({}))
            self._space = space = SearchSpace(
                parameters, lambda values: all(each(values) for each in settings.conditions)
            )
            self._search = search = choose_search(space, settings.search, settings.budget, settings.seed)
            for point in space.points if self._results else ():
                if earlier := self.result_of(space.values_at(point)):
                    search.learn(point, time_of(judge({}, earlier)))
            self.resumed = len(search.times)
            progress = Progress(shown=settings.progress)
            try:
                for candidate in self._evaluate(pool, map(space.values_at, search.proposals())):
                    search.learn(space.point_of(candidate.values), time_of(candidate))
                    progress.show(_standing(space, search))
            finally:
                progress.erase()

    def result_of(self, values: Values) -> Result | None:
        return self._results.get(_name(values))

    def outcome(self) -> Tuning:
        space, search = self._space, self._search
        tried = [space.values_at(point) for point in sorted(search.times)] if space and search else []
        candidates = [judge(values, self._results[_name(values)]) for values in tried]
        kept = sorted((each for each in candidates if each.estimated_us), key=time_of)
        baseline = self.result_of({})
        return Tuning(
            space=space.parameters if space else {},
            size=len(space.points) if space else 0,
            candidates=kept,
            discarded=[each for each in candidates if not each.estimated_us],
            baseline=judge({}, baseline) if baseline else None,
            code=self._target.code(kept[0].values, self._results[_name(kept[0].values)]) if kept else "",
        )

    def _evaluate(self, pool: Pool, jobs: Iterable[Values]) -> Iterator[Candidate]:
        for values, result in pool.run(jobs):
            candidate = judge(values, result)
            result.details = {
                "values": values,
                "estimated_us": candidate.estimated_us,
                "key": self._key,
            } | result.details
            self._journal.add(result)
            self._results[_name(values)] = result
            yield candidate


def _name(values: Values) -> str:
    return json.dumps(values, sort_keys=True)


def _standing(space: SearchSpace, search: Grid) -> str:
    best = min(search.times, key=search.times.__getitem__)
    count = f"{len(search.times)} of {search.budget} candidates"
    if search.times[best] == float("inf"):
        return f"{count}, none usable yet"
    return f"{count}, best {search.times[best]:,.2f} us with {spelled(space.values_at(best))}"
