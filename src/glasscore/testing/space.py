"""The cases that a request allows: its dtypes and attributes, and shapes made from a few named sizes."""

import bisect
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from glasscore.findings import GlasscoreError
from glasscore.operators.prototype import Port
from glasscore.runtime.recording import recording
from glasscore.testing.cases import Case, Interval, Shape, Tensor, dtype_named
from glasscore.testing.dsl_subject import DslSubject
from glasscore.testing.examiner import Examiner
from glasscore.testing.expressions import Expression
from glasscore.testing.subject import Signature
from glasscore.testing.usage import require_known, usage

Sizes = Mapping[str, int]
EVERY_INPUT = "*"
MAX_ELEMENTS = 1 << 23
_ROW_PARAMETERS = ("gamma", "beta")
_ROW_PARAMETERS_OF_NORMS = ("weight", "bias", "scale", "offset")
_ANY_SIZE = range(1, 1 << 40)
_PROBED_SIZE = 32
STEPS_TO_A_CONDITION = 512


@dataclass(frozen=True)
class Request:
    """Where a mapping is by input, EVERY_INPUT stands for those that it does not name."""

    shapes: Mapping[str, str] = field(default_factory=dict)  # As in "m, 2 * n"
    sizes: Mapping[str, Sequence[int]] = field(default_factory=dict)  # The values that a size may have
    where: Sequence[str] = ()
    dtypes: Sequence[str] = ()  # Each as in "float16", or "float16,int32" for the tensors in order
    attributes: Sequence[Mapping[str, Any]] = ({},)  # Each set is tried. A value may be an Expression of the sizes.
    ranges: Mapping[str, Interval] = field(default_factory=dict)
    values: Mapping[str, Any] = field(default_factory=dict)
    max_elements: int = MAX_ELEMENTS


class Variant(NamedTuple):
    """What the cases of one sweep of shapes share."""

    signature: Signature
    attributes: Mapping[str, Any]


class Space:
    """Raises GlasscoreError."""

    def __init__(self, examiner: Examiner, request: Request) -> None:
        subject, reference = examiner.subject, examiner.reference
        if reference is None:
            raise usage("there is nothing to compare the results with", "give --reference FILE.py:FUNC")
        self.request = request
        given = {name for each in request.attributes for name in each}
        require_known(given, subject.attribute_names, f"{subject.name} has no attribute")
        ports = subject.inputs_for(reference, given)
        named = {*request.shapes, *request.ranges, *request.values} - {EVERY_INPUT}
        require_known(sorted(named), [port.name for port in ports], f"{subject.name} is tested with no input")
        self.patterns = {port.name: _pattern(port, subject.name, request) for port in ports}
        self.conditions = [Expression(text) for text in request.where]
        # The last one is the length of the first input's rows.
        names = [name for pattern in self.patterns.values() for name in pattern.names]
        length = next((pattern.names[-1] for pattern in self.patterns.values() if pattern.names), None)
        self.names = sorted(dict.fromkeys(names), key=lambda name: name == length)
        used = [*request.sizes, *(name for each in self.conditions for name in each.names)]
        require_known(used, self.names, "the shapes have no size")
        self.domains = {name: _domain(name, request.sizes.get(name, _ANY_SIZE)) for name in self.names}
        signatures = subject.signatures(ports, [[*map(dtype_named, text.split(","))] for text in request.dtypes])
        subject.attribute_values(self._attributes(request.attributes[0], self.smallest()))
        if isinstance(subject, DslSubject) and not request.dtypes:
            with recording(subject.options):
                signatures = subject.declared(list(self._probes(examiner, signatures)))
        self.variants = [Variant(signature, each) for signature in signatures for each in request.attributes]

    def smallest(self) -> dict[str, int]:
        return {name: domain[0] for name, domain in self.domains.items()}

    def case(self, variant: Variant, sizes: Sizes) -> Case:
        request = self.request

        def filled(tensor: Tensor) -> Tensor:
            interval = request.ranges.get(tensor.name, request.ranges.get(EVERY_INPUT))
            constant = _evaluated(request.values.get(tensor.name), sizes)
            shape = self._shape(tensor.name, sizes) if constant is None else np.shape(constant)
            return replace(tensor, shape=shape, interval=interval, constant=constant)

        inputs, outputs = variant.signature
        return Case(tuple(map(filled, inputs)), outputs, self._attributes(variant.attributes, sizes), dict(sizes))

    def allows(self, sizes: Sizes) -> bool:
        if not all(condition.evaluate(sizes) for condition in self.conditions):
            return False
        return all(min(self._shape(name, sizes), default=0) >= 0 for name in self.patterns)

    def is_affordable(self, sizes: Sizes) -> bool:
        """The sizes that the user has listed always are."""
        free = [name for name in self.names if not self.is_listed(name)]
        elements = [math.prod(sizes.values()), *(math.prod(self._shape(name, sizes)) for name in self.patterns)]
        return all(sizes[name] == self.domains[name][0] for name in free) or max(elements) <= self.request.max_elements

    def is_listed(self, name: str) -> bool:
        return not isinstance(self.domains[name], range)

    def nearest(self, wanted: Sizes) -> dict[str, int] | None:
        """Each size goes up to an allowed value, or else down. Then one of them climbs until the conditions hold."""
        places = {name: min(bisect.bisect_left(d, wanted[name]), len(d) - 1) for name, d in self.domains.items()}
        sizes = {name: self.domains[name][place] for name, place in places.items()}
        if self.allows(sizes):
            return sizes
        for step in range(1, STEPS_TO_A_CONDITION):
            for names in [*([name] for name in reversed(self.names)), self.names]:
                moved = {
                    name: self.domains[name][min(places[name] + step, len(self.domains[name]) - 1)] for name in names
                }
                if self.allows(sizes | moved):
                    return sizes | moved
        return None

    def _shape(self, name: str, sizes: Sizes) -> Shape:
        pattern = self.patterns[name]
        shape = pattern.evaluate(sizes)
        if not all(isinstance(extent, int) for extent in shape):
            raise usage(f"the shape {pattern.text} of {name} is {shape}", "extents are whole numbers: divide with //")
        return tuple(shape)

    def _attributes(self, attributes: Mapping[str, Any], sizes: Sizes) -> dict[str, Any]:
        return {name: _evaluated(value, sizes) for name, value in attributes.items()}

    def _probes(self, examiner: Examiner, signatures: Sequence[Signature]) -> Iterator[Any]:
        """The reference only gives the outputs' shapes here, so one that fails for a dtype rules it out."""
        sizes = self.nearest(dict.fromkeys(self.names, _PROBED_SIZE)) or self.smallest()
        for signature in signatures:
            case = self.case(Variant(signature, self.request.attributes[0]), sizes)
            try:
                yield signature, case, examiner.sample(case)
            except GlasscoreError:
                if signature is signatures[0]:
                    raise


def _pattern(port: Port, operator: str, request: Request) -> Expression:
    """By default every input is m rows of n, except the parameters of a row."""
    per_row = _ROW_PARAMETERS + _ROW_PARAMETERS_OF_NORMS * ("norm" in operator.lower())
    if port.name in request.values or port.form == "scalar":
        default = ""
    elif port.is_read_by_host and port.name not in request.shapes:
        raise usage(f"{operator} reads the data of {port.name} on the host", f"give it: --value {port.name}=[...]")
    else:
        default = request.shapes.get(EVERY_INPUT, "m, n")
        default = default.strip("[]() ,").rpartition(",")[2] if port.name.lower() in per_row else default
    text = request.shapes.get(port.name, default).strip()
    return Expression(text if text.startswith("[") else f"[{text}]")


def _domain(name: str, values: Sequence[int]) -> Sequence[int]:
    is_ascending_range = isinstance(values, range) and values.step > 0
    if not values or not (is_ascending_range or all(isinstance(each, int) for each in values)):
        raise usage(f"the size {name} takes whole numbers")
    domain = values if is_ascending_range else sorted(set(values))
    if domain[0] < 0:
        raise usage(f"the size {name} cannot be {domain[0]}")
    return domain


def _evaluated(value: Any, sizes: Sizes) -> Any:
    """A name that is no size is a word, as in mode=linear."""
    if not isinstance(value, Expression):
        return value
    return value.evaluate(sizes) if set(value.names) <= set(sizes) else value.text
