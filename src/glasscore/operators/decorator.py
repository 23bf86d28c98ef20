"""An operator from one Python function of DSL tensors."""

import inspect
import re
import runpy
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from glasscore.dsl.api.compute import placeholder
from glasscore.dsl.compiler import check_kernel_name, compile_graph
from glasscore.dsl.ir.graph import Tensor
from glasscore.findings import GlasscoreError, Location
from glasscore.operators.dtypes import dtype_spelled, format_spelled
from glasscore.operators.faults import OperatorError, fault
from glasscore.operators.generated import generated_file
from glasscore.operators.op_info.built_kernels import plan_of_program
from glasscore.operators.op_info.entry_function import finding_of
from glasscore.operators.operator import Operator
from glasscore.operators.plan import Implementation, Plan
from glasscore.operators.prototype import Attribute, Call, Operands, Port, Prototype, TensorSpec, snake_case
from glasscore.runtime.module import choose_options
from glasscore.runtime.options import RunOptions

Function = Callable[..., Any]
Combinations = Sequence[str | Sequence[str]]


def define_operator(
    op_type: str,
    *,
    dtypes: Combinations = (),
    formats: Combinations = (),
    outputs: Sequence[str] = ("output",),
    **options: Any,
) -> Callable[[Function], Operator]:
    """The function's positional parameters are the inputs, and its keyword-only ones the attributes.

    Each item of `dtypes` or `formats` is one combination: a name for all the inputs, or a name for each. With none, any
    is taken. The options are those of `glasscore.compile`.
    """
    check_kernel_name(op_type)
    chosen = choose_options(None, (), **options)

    def define(function: Function) -> Operator:
        prototype = _prototype(op_type, function, dtypes, formats, [outputs] if isinstance(outputs, str) else outputs)
        return Operator(TracedOperator(prototype, function, chosen), chosen)

    return define


def load_definitions(file: Path, options: RunOptions) -> dict[str, Callable[[], Implementation]]:
    """Runs the file as a module. Raises GlasscoreError."""
    try:
        values = runpy.run_path(str(file), run_name=file.stem).values()
    except GlasscoreError:
        raise
    except Exception as error:
        raise OperatorError([finding_of(error, file.name)]) from None
    defined = (value._implementation for value in values if isinstance(value, Operator))
    return {
        each.prototype.type: partial(TracedOperator, each.prototype, each.function, options)
        for each in defined
        if isinstance(each, TracedOperator)
    }


class TracedOperator(Implementation):
    """It infers shapes by running the function on placeholders."""

    def __init__(self, prototype: Prototype, function: Function, options: RunOptions) -> None:
        self.prototype, self.function, self._options = prototype, function, options

    def infer(self, call: Call) -> Operands:
        return tuple((TensorSpec(tuple(map(int, each.dims)), each.dtype),) for each in self._trace(call)[1])

    def plan(self, call: Call) -> Plan:
        inputs, results = self._trace(call)
        program = compile_graph([*inputs, *results], snake_case(self.prototype.type), self._options.chip)
        source = generated_file(f"{program.name}.cpp", program.source)
        return plan_of_program(program, source, self.prototype, call, self._options)

    def _trace(self, call: Call) -> tuple[list[Tensor], list[Tensor]]:
        prototype = self.prototype
        prototype.combinations_for(call)
        inputs = [
            placeholder(group[0].shape or (1,), group[0].dtype, port.name) if group else None
            for port, group in zip(prototype.inputs, call.inputs, strict=True)
        ]
        attributes = {each.name: value for each, value in zip(prototype.attributes, call.attributes, strict=True)}
        try:
            returned = self.function(*inputs, **attributes)
        except GlasscoreError:
            raise
        except Exception as error:
            raise OperatorError([finding_of(error, prototype.type)]) from error
        results = list(returned) if isinstance(returned, tuple | list) else [returned]
        if len(results) != len(prototype.outputs) or not all(isinstance(each, Tensor) for each in results):
            message = f"the function of {prototype} must return a DSL tensor for each output"
            raise fault("bad-operator", message, "name several with outputs=[...]", prototype.where)
        return [each for each in inputs if each is not None], results


def _prototype(
    op_type: str, function: Function, dtypes: Combinations, formats: Combinations, outputs: Sequence[str]
) -> Prototype:
    parameters = inspect.signature(function).parameters.values()
    if any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in parameters):
        raise TypeError(f"{op_type} must name each input and attribute: it cannot take *args or **kwargs")
    inputs = [each for each in parameters if each.kind != each.KEYWORD_ONLY]
    for each in (each for each in inputs if each.default not in (None, each.empty)):
        raise TypeError(f"{each.name} of {op_type} is an input: put it after a * to make it an attribute")
    if len({*outputs, *(each.name for each in inputs)}) != len(outputs) + len(inputs):
        raise ValueError(f"each input and output of {op_type} needs a name of its own")
    dtype_rows = _rows(dtypes, len(inputs), dtype_spelled)
    format_rows = _rows(formats, len(inputs), format_spelled)
    if format_rows and not dtype_rows:
        raise ValueError(f"{op_type} lists formats, so it must list dtypes too")
    ports = (
        Port(
            each.name,
            tuple(row[at] for row in dtype_rows for _ in range(len(format_rows) or 1)),
            tuple(row[at] for _ in dtype_rows for row in format_rows),
            "optional" if each.default is None else "required",
        )
        for at, each in enumerate(inputs)
    )
    attributes = (_attribute(each) for each in parameters if each.kind == each.KEYWORD_ONLY)
    code = inspect.unwrap(function).__code__
    where = Location(code.co_filename, code.co_firstlineno)
    return Prototype(op_type, tuple(ports), tuple(map(Port, outputs)), tuple(attributes), where=where)


def _rows(combinations: Combinations, count: int, spelled: Callable[[str], str | None]) -> list[list[str]]:
    listed = [combinations] if isinstance(combinations, str) else combinations
    rows = [[each] * count if isinstance(each, str) else list(each) for each in listed]
    for row in (row for row in rows if len(row) != count or None in map(spelled, row)):
        raise ValueError(f"{row} must name a known dtype or format for each of the {count} inputs")
    return [[str(spelled(name)) for name in row] for row in rows]


def _attribute(parameter: inspect.Parameter) -> Attribute:
    """Its type is that of its annotation, or else of its default."""
    has_default = parameter.default is not parameter.empty
    written = _type_of(parameter.default) if parameter.annotation is parameter.empty else str(parameter.annotation)
    item = re.search(r"\b(bool|int|float|str)\b", written)
    if not item or parameter.default is None:
        raise TypeError(f"the attribute {parameter.name} must be a bool, an int, a float, a str or a list of one")
    attribute = Attribute(parameter.name, "list_" * written.count("[") + item[1].replace("str", "string"))
    return replace(attribute, default=attribute.convert(parameter.default)) if has_default else attribute


def _type_of(value: object) -> str:
    return f"[{_type_of(next(iter(value), 0))}]" if isinstance(value, list | tuple) else type(value).__name__
