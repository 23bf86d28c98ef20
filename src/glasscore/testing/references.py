"""Calls the user's function that says what an operator should give."""

import copy
import inspect
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from inspect import Parameter
from typing import Any

import numpy as np

from glasscore.findings.tracebacks import user_lines
from glasscore.jobs.result import describe
from glasscore.operators.execution import Array
from glasscore.testing.cases import Case, make_inputs
from glasscore.testing.comparison import DEFAULT_RTOL, typical_magnitude
from glasscore.testing.functions import Function
from glasscore.testing.usage import usage

Outputs = list[list[Array]]  # For each output, its arrays: several for a dynamic one

_ENOUGH_ELEMENTS = 64
_MOST_DRAWS = 16
_LARGE_INPUT = 1 << 20


class Reference:
    """It takes the inputs, and the attributes that it names. It returns an array, or a tuple for several outputs."""

    def __init__(self, function: Function) -> None:
        self._function = function
        try:
            self._parameters = dict(inspect.signature(function).parameters)
        except ValueError:  # A built-in
            self._parameters = {"inputs": Parameter("inputs", Parameter.VAR_POSITIONAL)}

    def tensor_names(self, attributes: Collection[str], inputs: Collection[str] = ()) -> list[str] | None:
        """Its parameters for the inputs. None if it takes any number."""
        if self._has(Parameter.VAR_POSITIONAL):
            return None
        return [
            name
            for name, each in self._parameters.items()
            if each.kind != Parameter.VAR_KEYWORD
            and name not in attributes
            and (each.default is Parameter.empty or name in inputs)
        ]

    def __call__(self, case: Case, inputs: Mapping[str, Any], attributes: Mapping[str, Any]) -> Outputs:
        takes_all = self._has(Parameter.VAR_KEYWORD)
        keywords = {name: value for name, value in attributes.items() if takes_all or name in self._parameters}
        try:
            with np.errstate(all="ignore"):
                result = self._call(case, copy.deepcopy(dict(inputs)), keywords)
        except Exception as error:
            advice = "if the operator does not take this case either, leave it out with --size, --where or --dtype"
            raise usage(f"the reference raised {describe(error)}\nfor {case}", advice, user_lines(error)) from None
        is_one_list = isinstance(result, list) and [each.is_list for each in case.outputs] == [True]
        results = result if isinstance(result, list | tuple) and not is_one_list else [result]
        outputs = [[*map(np.asarray, each if isinstance(each, list | tuple) else [each])] for each in results]
        if not outputs or any(array.dtype.kind in "OSU" for group in outputs for array in group):
            raise usage(f"the reference returned {type(result).__name__}", "return an array, or a tuple of them")
        return outputs

    def _call(self, case: Case, inputs: dict[str, Any], keywords: dict[str, Any]) -> Any:
        names = self.tensor_names(keywords, inputs)
        if names is None or any(each.kind == Parameter.POSITIONAL_ONLY for each in self._parameters.values()):
            return self._function(*inputs.values(), **keywords)
        by_name = inputs if set(names) == set(inputs) else dict(zip(names, inputs.values(), strict=False))
        return self._function(**by_name, **keywords)

    def _has(self, kind: object) -> bool:
        return any(each.kind == kind for each in self._parameters.values())


class MsopstReference(Reference):
    """It takes a dict for each input and output, then the attributes."""

    def _call(self, case: Case, inputs: dict[str, Any], keywords: dict[str, Any]) -> Any:
        tensors = [description(each.shape or (), each.dtype) for each in (*case.inputs, *case.outputs)]
        for tensor, array in zip(tensors, inputs.values(), strict=False):
            tensor["value"] = array
        names = [name for name in self._parameters if name not in keywords]
        return self._function(*(tensors if self._has(Parameter.VAR_POSITIONAL) else tensors[: len(names)]), **keywords)


def description(shape: Sequence[int], dtype: str) -> dict[str, Any]:
    """Of a tensor, as TBE and msopst pass it."""
    extents, ranges = tuple(shape), [(extent, extent) for extent in shape]
    return {"shape": extents, "ori_shape": extents, "range": ranges, "dtype": dtype, "format": "ND", "ori_format": "ND"}


@dataclass(frozen=True)
class Sample:
    inputs: Mapping[str, Any]
    expected: Outputs | None = None  # None without a reference
    typical: Sequence[float] = ()  # The magnitude of each output


def draw_sample(case: Case, reference: Reference | None, attributes: Mapping[str, Any], seed: int) -> Sample:
    """Turns to positive data if the reference gives NaN for the usual data, as a logarithm would."""
    if reference is None:
        return Sample(make_inputs(case, [seed]))

    def draw(number: int, positive: bool) -> tuple[dict[str, Any], Outputs]:
        inputs = make_inputs(case, [seed, number], positive=positive)
        return inputs, reference(case, inputs, attributes)

    for positive in (False, True):
        inputs, expected = draw(0, positive)
        if all(_is_finite(array) for group in expected for array in group):
            break
    # The few elements of a small output may all be sums that happen to cancel.
    fewest = min(sum(array.size for array in group) for group in expected) or _ENOUGH_ELEMENTS
    is_large = any(math.prod(each.shape or ()) > _LARGE_INPUT for each in case.inputs)
    count = min(_ENOUGH_ELEMENTS // fewest, _MOST_DRAWS // 4 if is_large else _MOST_DRAWS)
    draws = [expected, *(draw(number, positive)[1] for number in range(1, count))]
    typical = [typical_magnitude(*(array for each in groups for array in each)) for groups in zip(*draws, strict=False)]
    return Sample(inputs, expected, typical)


def _is_finite(array: Array) -> bool:
    return array.dtype.name not in DEFAULT_RTOL or bool(np.isfinite(array).all())
