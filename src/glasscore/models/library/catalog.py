"""How a function of terms becomes an operator. Its signature is the prototype."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, TypeVar

import numpy as np

from glasscore.dsl.errors import DslError
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.graph import Tensor
from glasscore.models.folding import data_of
from glasscore.models.kernels import schedule, step_of
from glasscore.models.terms import Term
from glasscore.operators.dtypes import PLAIN_FORMATS
from glasscore.operators.faults import OperatorError, fault
from glasscore.operators.plan import Argument, Implementation, Operand, Plan
from glasscore.operators.prototype import Attribute, Call, Kind, Operands, Port, Prototype, TensorSpec
from glasscore.runtime.options import RunOptions

Known = Annotated[list[int], "an input that the host reads"]
Ints = tuple[int, ...]
# What the graph engine may fuse it with. A product's first two inputs go to the cube unit.
Pattern = Literal["elementwise", "view", "product", "other"]
_Function = TypeVar("_Function", bound=Callable[..., Any])

_PORT_KINDS: dict[object, Kind] = {Term: "required", Known: "required", Term | None: "optional", list[Term]: "dynamic"}
_ATTRIBUTE_TYPES = {bool: "bool", int: "int", float: "float", str: "string", Ints: "list_int"}


@dataclass(frozen=True)
class BuiltIn:
    prototype: Prototype
    pattern: Pattern
    function: Callable[..., Term | Sequence[Term]]

    def apply(self, inputs: Sequence[Sequence[Term]], attributes: Sequence[Any]) -> list[Term]:
        """The inputs are by port. Raises OperatorError."""
        arguments = [_argument(port, terms) for port, terms in zip(self.prototype.inputs, inputs, strict=True)]
        keywords = {each.name: value for each, value in zip(self.prototype.attributes, attributes, strict=True)}
        try:
            results = self.function(*arguments, **keywords)
        except DslError as error:
            finding = error.findings[0]
            raise fault("usage" if finding.code == "compile-error" else "unsupported", finding.message) from None
        return [results] if isinstance(results, Term) else list(results)


BUILT_INS: dict[str, BuiltIn] = {}


def operator(types: str, pattern: Pattern = "other", outputs: str = "y") -> Callable[[_Function], _Function]:
    """Positional parameters are inputs, and keyword-only ones attributes. An output that ends in ? is optional."""

    def register(function: _Function) -> _Function:
        parameters = inspect.signature(function).parameters.values()
        inputs = tuple(
            Port(each.name, kind=_PORT_KINDS[each.annotation], value_depend=each.annotation == Known)
            for each in parameters
            if each.kind != each.KEYWORD_ONLY
        )
        attributes = tuple(
            Attribute(
                each.name, _ATTRIBUTE_TYPES[each.annotation], None if each.default is each.empty else each.default
            )
            for each in parameters
            if each.kind == each.KEYWORD_ONLY
        )
        results = tuple(
            Port(name.rstrip("?"), kind="optional" if "?" in name else "required") for name in outputs.split()
        )
        for op_type in types.split():
            BUILT_INS[op_type] = BuiltIn(Prototype(op_type, inputs, results, attributes), pattern, function)
        return function

    return register


def require(condition: object, problem: str) -> None:
    if not condition:
        raise fault("usage", problem)


def placeholder(shape: Sequence[int], dtype: str) -> Tensor:
    if dtype not in dtypes.C_TYPES:
        raise fault("unsupported", f"glasscore's built-in operators do not take {dtype}")
    return Tensor("placeholder", shape, dtype)


def _argument(port: Port, terms: Sequence[Term]) -> object:
    if port.kind == "dynamic":
        return list(terms)
    if not port.value_depend:
        return next(iter(terms), None)
    data = data_of(terms[0].tensor)
    if data is None:
        raise fault("unsupported", f"its input {port.name} must be a constant")
    require(data.dtype.kind in "iu" or not data.size, f"its input {port.name} must be whole numbers, not {data.dtype}")
    return data.ravel().tolist()


class BuiltInOperator(Implementation):
    def __init__(self, built_in: BuiltIn, options: RunOptions) -> None:
        self.built_in, self.prototype = built_in, built_in.prototype
        self._options = options

    def infer(self, call: Call) -> Operands:
        try:
            _, results = self._trace(call)
        except OperatorError as error:
            raise self._named(error) from None
        return tuple((TensorSpec(term.shape, term.dtype),) for term in results)

    def plan(self, call: Call) -> Plan:
        try:
            operands, results = self._trace(call)
            wanted = {
                Operand("output", index): _as_asked(port, term, tensors[0])
                for index, (port, term, tensors) in enumerate(
                    zip(self.prototype.outputs, results, call.outputs, strict=True)
                )
                if tensors
            }
            if not any(term.size for term in wanted.values()):
                return Plan(())
            outputs = [term.plain for term in wanted.values()]
            program, inputs = schedule(outputs, self.prototype.type, self._options.chip)
        except OperatorError as error:
            raise self._named(error) from None
        arguments: list[Argument] = [operands.get(each) or np.asarray(data_of(each)).tobytes() for each in inputs]
        step = step_of(program, [*arguments, *wanted], self._options)
        return Plan((step,), int(program.workspace_bytes))

    def _trace(self, call: Call) -> tuple[dict[Tensor, Operand], list[Term]]:
        for _, tensor in self.prototype.tensors_of(call):
            if tensor.format and tensor.format not in PLAIN_FORMATS and self.built_in.pattern != "elementwise":
                raise fault("unsupported", f"glasscore's built-in operator does not take the format {tensor.format}")
        inputs = [[*map(_term, tensors)] for tensors in call.inputs]
        operands = {
            term.tensor: Operand("input", port, member)
            for port, terms in enumerate(inputs)
            for member, term in enumerate(terms)
            if data_of(term.tensor) is None
        }
        return operands, self.built_in.apply(inputs, call.attributes)

    def _named(self, error: OperatorError) -> OperatorError:
        return OperatorError(replace(each, message=f"{self.prototype.type}: {each.message}") for each in error.findings)


def _term(spec: TensorSpec) -> Term:
    term = Term(placeholder(spec.shape, spec.dtype), spec.shape)
    if spec.value is not None:
        data = np.frombuffer(spec.value[: spec.bytes], dtypes.numpy_type(spec.dtype))
        term = Term.constant(data.reshape(spec.shape))
    return replace(term, format=spec.format)


def _as_asked(port: Port, term: Term, spec: TensorSpec) -> Term:
    """An output may differ from what is inferred in axes of one element, and in the width of its indices."""
    if {term.dtype, spec.dtype} == {"int32", "int64"}:
        term = term.astype(spec.dtype)
    same_axes = [each for each in term.shape if each != 1] == [each for each in spec.shape if each != 1]
    problem = f"its output {port.name} is {term}, but was given as {spec.dtype}{list(spec.shape)}"
    require(same_axes and term.dtype == spec.dtype, problem)
    return term
