"""Runs many cases, and makes the failures small."""

import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from glasscore.findings import Finding, Status, review
from glasscore.jobs.journal import Journal
from glasscore.jobs.pool import Pool, open_pool
from glasscore.jobs.progress import Progress
from glasscore.jobs.result import Result, gravest
from glasscore.runtime.process import interrupted
from glasscore.testing.cases import Case
from glasscore.testing.edges import edge_sizes, tiling_sizes, volume
from glasscore.testing.examiner import Examiner
from glasscore.testing.space import STEPS_TO_A_CONDITION, Sizes, Space, Variant
from glasscore.testing.usage import usage

TIMEOUT = 120
_MOST_SHRINKING_RUNS = 80


@dataclass(frozen=True)
class Tried:
    case: Case
    result: Result

    @property
    def is_skipped(self) -> bool:
        """A sweep offers shapes that the operator may not be meant for. A case from a file is meant."""
        return bool(self.result.details.get("refused")) and not self.case.name

    @property
    def has_failed(self) -> bool:
        return self.result.status != Status.PASSED and not self.is_skipped


@dataclass
class Outcome:
    tried: list[Tried] = field(default_factory=list)
    failures: list[Tried] = field(default_factory=list)  # Of a sweep, the smallest for each variant
    findings: list[Finding] = field(default_factory=list)
    silenced: list[Finding] = field(default_factory=list)

    @property
    def status(self) -> Status:
        return gravest(each.result.status for each in self.failures) if self.failures else Status.of(self.findings)


@dataclass(frozen=True)
class Session:
    """How cases are run."""

    examiner: Examiner
    scheduler: str | None = None
    results: Path | None = None
    keep_going: bool = False  # On to larger cases after a failure
    is_command: bool = False  # It shows progress, and Ctrl-C ends it with a finding

    def sweep(self, space: Space) -> Outcome:
        chip = self.examiner.subject.options.chip
        lanes = [_Lane(space, variant, edge_sizes(space, variant, chip)) for variant in space.variants]
        if not all(lane.waiting for lane in lanes):
            raise usage("no shape fits the sizes and the conditions", "loosen --where, or give the values with --size")
        with _Run(self) as run:
            run.lanes(lanes)
            for lane in lanes:
                lane.add_tiling_edges()
            run.lanes(lanes)
            for lane in lanes:
                run.shrink(lane)
        return run.outcome([failure for lane in lanes if (failure := lane.smallest_failure())])

    def run_cases(self, cases: Sequence[Case]) -> Outcome:
        with _Run(self) as run:
            list(run.cases(cases, len(cases)))
        failures = {id(each.case): each for each in run.tried if each.has_failed}
        return run.outcome([failures[id(case)] for case in cases if id(case) in failures])


class _Lane:
    """The cases of one variant."""

    def __init__(self, space: Space, variant: Variant, waiting: list[Sizes]) -> None:
        self.space, self.variant, self.waiting = space, variant, waiting
        self.tried: dict[tuple[int, ...], Tried] = {}

    def smallest_failure(self) -> Tried | None:
        """An operator that refuses every case has failed too."""
        ordered = [self.tried[key] for key in sorted(self.tried)]
        if ordered and all(each.is_skipped for each in ordered):
            return ordered[0]
        return next((each for each in ordered if each.has_failed), None)

    def has_failed(self) -> bool:
        return any(each.has_failed for each in self.tried.values())

    def add_tiling_edges(self) -> None:
        passed = [
            self.tried[key].result for key in sorted(self.tried) if self.tried[key].result.status == Status.PASSED
        ]
        found = tiling_sizes(self.space, [result.details["tiling"] for result in reversed(passed[-2:])])
        self.waiting = [sizes for sizes in found if volume(sizes) not in self.tried]


class _Run:
    """Ctrl-C ends its `with`, and leaves what has been tried."""

    def __init__(self, session: Session) -> None:
        self.tried: list[Tried] = []
        self._session, self._options = session, session.examiner.subject.options
        self._journal = Journal(session.results)
        self._progress = Progress(shown=session.is_command)
        self._was_interrupted = False
        workers = session.examiner.options.jobs
        self._pool: Pool = open_pool(session.examiner, workers, self._options.timeout, session.scheduler)

    def __enter__(self) -> "_Run":
        return self

    def __exit__(self, kind: object, *exception: object) -> bool:
        self._pool.close()
        self._progress.erase()
        self._was_interrupted = kind is KeyboardInterrupt
        return self._was_interrupted and self._session.is_command

    def cases(self, cases: Iterable[Case], count: int) -> Iterator[Tried]:
        total = len(self.tried) + count
        for case, result in self._pool.run(cases):
            result = _as_expected(case, result)
            result.details = case.to_json() | result.details
            self._journal.add(result)
            self.tried.append(Tried(case, result))
            self._progress.show(f"{len(self.tried)} of {total} cases: {case}")
            yield self.tried[-1]

    def lanes(self, lanes: Sequence[_Lane]) -> None:
        """In ascending size, so that what fails first is the same for any number of workers."""
        queue = [(lane, lane.space.case(lane.variant, sizes)) for lane in lanes for sizes in lane.waiting]
        queue.sort(key=lambda pair: volume(pair[1].sizes))
        lane_of = {id(case): lane for lane, case in queue}
        cases = (case for lane, case in queue if self._session.keep_going or not lane.has_failed())
        for tried in self.cases(cases, len(queue)):
            lane_of[id(tried.case)].tried[volume(tried.case.sizes)] = tried

    def shrink(self, lane: _Lane) -> None:
        """Bisects one size after another, until none gets smaller."""
        last_run = len(self.tried) + _MOST_SHRINKING_RUNS
        start = None
        while (failure := lane.smallest_failure()) is not start and failure and _can_shrink(failure):
            start, sizes = failure, dict(failure.case.sizes)
            for name, domain in lane.space.domains.items():
                passes, fails = -1, bisect.bisect_left(domain, sizes[name])
                while fails - passes > 1 and len(self.tried) < last_run:
                    middle = 0 if passes < 0 else (passes + fails) // 2
                    nearby = range(middle, fails)[:STEPS_TO_A_CONDITION]
                    place = next((at for at in nearby if lane.space.allows(sizes | {name: domain[at]})), None)
                    if place is not None and self._fails(lane, sizes | {name: domain[place]}):
                        fails = place
                    else:
                        passes = middle if place is None else place
                sizes[name] = domain[fails]

    def _fails(self, lane: _Lane, sizes: Sizes) -> bool:
        if volume(sizes) not in lane.tried:
            (lane.tried[volume(sizes)],) = self.cases([lane.space.case(lane.variant, sizes)], 1)
        return lane.tried[volume(sizes)].has_failed

    def outcome(self, failures: list[Tried]) -> Outcome:
        passed = [each for each in self.tried if each.result.status == Status.PASSED]
        passed.sort(key=lambda each: (volume(each.case.sizes), str(each.case)))
        found = [finding for each in failures for finding in each.result.findings + each.result.silenced]
        found += [_with_case(f, each.case) for each in passed for f in each.result.findings + each.result.silenced]
        if skipped := [each for each in self.tried if each.is_skipped]:
            first = min(skipped, key=lambda each: (volume(each.case.sizes), str(each.case)))
            reason = first.result.findings[0]
            message = f"the operator refused {len(skipped)} cases\nthe smallest is {first.case}: {reason.message}"
            advice = "say which shapes it takes with --size, --shape or --where"
            found.append(Finding("untested", "warning", message, advice, reason.locations))
        if unchecked := [each.case for each in passed if not self._has_reference(each.case)]:
            message = f"{len(unchecked)} cases have no reference, so their results were not compared"
            found.append(Finding("untested", "warning", message, "add calc_expect_func_file, or give --reference"))
        found += [interrupted()] * self._was_interrupted
        return Outcome(self.tried, failures, *review(found, strict=self._options.strict))

    def _has_reference(self, case: Case) -> bool:
        return bool(self._session.examiner.reference_source or case.reference or case.must_be_refused)


def _can_shrink(failure: Tried) -> bool:
    """Not where each try would wait for its time limit."""
    result = failure.result
    hangs = any(finding.code == "timeout" for finding in result.findings)
    return failure.has_failed and result.status == Status.FAILED and not hangs


def _with_case(finding: Finding, case: Case) -> Finding:
    """One with no location is told from others by its message."""
    return replace(finding, message=f"{finding.message}\nfirst for {case}") if finding.locations else finding


def _as_expected(case: Case, result: Result) -> Result:
    if case.must_be_refused and result.details.get("refused"):
        return Result(Status.PASSED, details=result.details)
    if case.must_be_refused and result.status == Status.PASSED:
        message = f"{case.name} is expected to fail, but the operator took it"
        return replace(result, status=Status.FAILED, findings=[Finding("check-failed", "error", message)])
    return result
