"""Runs one case, and judges it."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from glasscore.findings import Finding, Location, Status
from glasscore.jobs.result import Result
from glasscore.jobs.watched import run_watched
from glasscore.operators.execution import Array
from glasscore.runtime.options import RunOptions
from glasscore.runtime.record import decode_finding
from glasscore.runtime.recording import recording
from glasscore.testing.cases import Case
from glasscore.testing.comparison import Difference, Tolerance, compare
from glasscore.testing.dsl_subject import DslSubject
from glasscore.testing.functions import Function, load_function, split_function_name
from glasscore.testing.project_subject import ProjectSubject
from glasscore.testing.references import MsopstReference, Reference, Sample, draw_sample
from glasscore.testing.subject import Binding, Refusal, Retile, Subject

_CORES_NAMED = 3


@dataclass(frozen=True)
class Examiner:
    """It is the work of a pool. Its fields are all that goes to another machine."""

    target: str | Function  # A folder, or a DSL operator's function
    reference_source: str | Function | None
    options: RunOptions
    chosen: Collection[str] = ()  # The options that override a project's own
    name: str | None = None
    tolerance: Tolerance = field(default_factory=Tolerance)
    seed: int = 0

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def subject(self) -> Subject:
        options = replace(self.options, jobs=1)
        if isinstance(self.target, str) and split_function_name(self.target) is None:
            return ProjectSubject(Path(self.target), self.name, options, self.chosen)
        with recording(options):  # It may ask for the chip as it is imported
            return DslSubject(load_function(self.target), options)

    @cached_property
    def reference(self) -> Reference | None:
        return None if self.reference_source is None else Reference(load_function(self.reference_source))

    def __call__(self, case: Case) -> Result:
        return self.examine(case, self.sample(case), locate=True)

    def sample(self, case: Case) -> Sample:
        reference = self.reference
        if reference is None and case.reference and not case.must_be_refused:
            reference = MsopstReference(load_function(case.reference))
        return draw_sample(case, reference, self.subject.attribute_values(case.attributes), self.seed)

    def examine(self, case: Case, sample: Sample, retile: Retile | None = None, *, locate: bool = False) -> Result:
        """`locate` launches a wrong case again, to find who wrote its wrong elements."""
        options = self.subject.options
        bindings: list[Binding] = []
        refusals: list[Finding] = []

        def launch() -> None:
            try:
                bindings.append(self.subject.bind(case, sample, retile))
                bindings[0].launch(options)
            except Refusal as refusal:
                refusals.extend(refusal.findings)
                raise

        result = run_watched(launch, options)
        details = {"refused": bool(refusals), "tiling": dict(bindings[0].tiling) if bindings else {}}
        if result.status == Status.PASSED:
            (binding,) = bindings
            tolerance = case.tolerance if case.tolerance and self.tolerance == Tolerance() else self.tolerance
            wrong, largest = _judge(binding, sample, tolerance, options if locate else None)
            found = [*result.findings, *result.silenced, *binding.findings, *wrong]
            result = Result.of(found, result.launches, strict=options.strict)
            details["largest_difference"] = largest if sample.expected and math.isfinite(largest) else None
        result.details = details
        return result


def _judge(
    binding: Binding, sample: Sample, tolerance: Tolerance, options: RunOptions | None
) -> tuple[list[Finding], float]:
    """The findings for wrong outputs, and the largest difference."""
    findings, largest = [], 0.0
    for name, actual, expected, typical in _pairs(binding, sample):
        if actual.size != expected.size:
            message = f"{name} has the shape {list(actual.shape)}, and the reference's {list(expected.shape)}"
            findings.append(Finding("wrong-result", "error", message, fatal=True))
            continue
        difference = compare(actual, expected, tolerance, typical)
        largest = max(largest, difference.largest)
        if not difference.is_acceptable:
            writers = _writers(binding, options, name, actual, difference) if options else []
            findings.append(
                Finding("wrong-result", "error", "\n".join(difference.lines(name)), "", writers, fatal=True)
            )
    return findings, largest


def _pairs(binding: Binding, sample: Sample) -> Iterator[tuple[str, Array, Array, float]]:
    outputs = zip(binding.names, binding.outputs, sample.expected or (), sample.typical, strict=False)
    for name, actual, expected, typical in outputs:
        for member, pair in enumerate(zip(actual, expected, strict=True)):
            yield (f"{name}[{member}]" if len(actual) > 1 else name), *pair, typical


def _writers(binding: Binding, options: RunOptions, name: str, array: Array, difference: Difference) -> list[Location]:
    """Each line that wrote a wrong element, with its cores and some of their elements as the label."""
    indices = {array.ctypes.data + index * array.itemsize: index for index in difference.indices}
    watching = replace(options, watched=" ".join(map(str, indices)))
    launches = run_watched(lambda: binding.launch(watching), watching).launches
    lines: dict[Location, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for write in (write for launch in launches for write in launch.get("writers", ())):
        by = decode_finding(write["by"])
        for line in by.locations:
            lines[line][by.core].append(indices[write["address"]])

    def share(core: str, written: Sequence[int]) -> str:
        first, last = (difference.element(name, written[end]) for end in (0, -1))
        return f"{core} wrote {first}" + f" ... {last}" * (first != last)

    def label(cores: dict[str, list[int]]) -> str:
        shares = [share(*each) for each in cores.items()]
        return "; ".join(shares[:_CORES_NAMED]) + "; and so on" * (len(shares) > _CORES_NAMED)

    return [replace(line, label=label(cores)) for line, cores in lines.items()]
