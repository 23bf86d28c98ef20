"""The operators that a folder's op-info files declare."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path

from glasscore.chips import Chip, find_chip
from glasscore.findings import GlasscoreError, Location
from glasscore.operators.ascendc.sources import unit_of
from glasscore.operators.dtypes import PLAIN_FORMATS
from glasscore.operators.faults import fault
from glasscore.operators.op_info import general_form
from glasscore.operators.op_info.built_kernels import plan_of_built
from glasscore.operators.op_info.declaration import Declaration, declaration_of
from glasscore.operators.op_info.entry_function import build_with
from glasscore.operators.op_info.ini import read_ini, sections_of
from glasscore.operators.op_info.layout import ANY_CHIP, Layout
from glasscore.operators.op_info.op_proto import OpProto
from glasscore.operators.plan import Implementation, Plan
from glasscore.operators.prototype import Call, Operands, Prototype, TensorSpec
from glasscore.runtime.options import RunOptions
from glasscore.toolchain.encoding import read_text

_UNITS_BEST_FIRST = ("ascend910b", "ascend910_93", "ascend310b")  # Those for which the DSL builds


def load_op_info(folder: Path, options: RunOptions) -> dict[str, Callable[[], Implementation]]:
    layout = Layout(folder)
    return {name: partial(_operator, layout, name, files, options) for name, files in layout.declarations().items()}


def declared_chip(folder: Path, op_type: str | None) -> Chip | None:
    declared = Layout(folder).declarations()
    units = {unit for name, files in declared.items() if op_type in (None, name) for unit in files}
    return next((find_chip(unit) for unit in _UNITS_BEST_FIRST if unit in units), None)


def read_declaration(layout: Layout, op_type: str, path: Path) -> Declaration:
    sections = sections_of(read_ini(path), path)
    if general_form.is_general(sections):
        return general_form.converted(sections, layout)
    own = [section for section in sections if section.name == op_type]
    if len(own) != 1:
        places = [section.where for section in own] or [Location(str(path), 1)]
        raise fault("usage", f"{path.name} must have one section [{op_type}], and has {len(own)}", "", *places)
    return declaration_of(own[0])


def _operator(layout: Layout, op_type: str, files: Mapping[str, Path], options: RunOptions) -> Implementation:
    unit = unit_of(options.chip)
    path = files.get(unit) or files.get(ANY_CHIP)
    if path is None:
        other = next(iter(files.values()))
        advice = f"it is declared for {', '.join(files)}; copy {other.name} to {other.parent.with_name(unit)}"
        raise fault(
            "not-on-chip", f"{op_type} is not declared for {options.chip.name}", advice, Location(str(other), 1)
        )
    return DeclaredOperator(layout, read_declaration(layout, op_type, path), options)


class DeclaredOperator(Implementation):
    def __init__(self, layout: Layout, declaration: Declaration, options: RunOptions) -> None:
        self._declaration, self._options = declaration, options
        self.prototype = prototype = declaration.prototype
        stem = declaration.file_stem
        self._module, self._built = layout.module(stem), layout.built_kernel(stem)
        if self._module and self._built and not re.search(rf"\bdef {declaration.entry}\b", read_text(self._module)):
            self._module = None  # It is only the script that built the kernel
        if not (self._module or self._built):
            advice = f"add tbe/impl/{stem}.py or kernel_meta/{stem}.json, or name another with opFile.value"
            raise fault("bad-operator", f"{prototype.type} has no implementation", advice, prototype.where)
        self._op_proto = op_proto = OpProto.find(layout.op_proto, prototype.type, options)
        if op_proto:
            attributes = (
                replace(each, default=op_proto.default_of(each)) if each.name in declaration.without_default else each
                for each in prototype.attributes
            )
            self.prototype = replace(prototype, attributes=tuple(attributes))

    def infer(self, call: Call) -> Operands:
        prototype = self.prototype
        if any(port.kind == "dynamic" for port in prototype.outputs):
            raise fault("usage", f"{prototype.type} has a dynamic output", "give the outputs: outputs=[[...]]")
        combination = self._combination(call)
        call = prototype.settle_formats(replace(call, outputs=tuple(self._guesses(call, combination))), combination)
        outputs = self._op_proto and self._op_proto.infer(prototype, call)
        outputs = outputs or self._broadcast(call)
        for shape in (tensor.shape for group in outputs for tensor in group if min(tensor.shape, default=0) < 0):
            message = f"the inference function of {prototype.type} gave the shape {list(shape)}"
            raise fault("bad-operator", message, "give the outputs: outputs=[...]", prototype.where)
        return outputs

    def plan(self, call: Call) -> Plan:
        call = self.prototype.settle_formats(call, self._combination(call))
        if self._op_proto:
            self._op_proto.infer(self.prototype, call)  # CANN has it verify every call
        if not any(tensor.bytes for group in call.outputs for tensor in group):
            return Plan(())
        built = self._built
        if self._module:
            built = build_with(self._module, self._declaration.entry, self.prototype, call, self._options)
        assert built is not None
        return plan_of_built(built, self.prototype, call, self._options)

    def _combination(self, call: Call) -> int:
        """For a tensor with no format, ND comes first, and then the other plain ones."""
        prototype = self.prototype
        try:
            fitting = prototype.combinations_for(call)
        except GlasscoreError:
            if not _is_convertible(prototype, call):
                raise
            message = f"{prototype.type} does not list this call's formats or float types, and glasscore converts none"
            advice = "CANN can add a TransData or a Cast; here, give tensors that the op-info lists"
            raise fault("unsupported", message, advice, prototype.where) from None

        def formats(at: int) -> set[str]:
            return {port.formats[at] for port in (*prototype.inputs, *prototype.outputs) if port.formats}

        return min(fitting, key=lambda at: (not formats(at) <= PLAIN_FORMATS, formats(at) != {"ND"}))

    def _guesses(self, call: Call, combination: int) -> Iterator[tuple[TensorSpec, ...]]:
        first = next((tensor.dtype for group in call.inputs for tensor in group), "float32")
        for port in self.prototype.outputs:
            yield (TensorSpec((), port.dtypes[combination] if port.dtypes else first),)

    def _broadcast(self, call: Call) -> Operands:
        """With no function to infer them. `plan` refuses a DSL kernel that has other sizes."""
        shape = _broadcast_shape([tensor.shape for group in call.inputs for tensor in group])
        if shape is None:
            message = f"{self.prototype.type} has no inference function, and its inputs' shapes do not broadcast"
            advice = "add one in op_proto/, or give the outputs: outputs=[...]"
            raise fault("bad-operator", message, advice, self.prototype.where)
        return tuple((TensorSpec(shape, tensor.dtype),) for (tensor,) in call.outputs)


def _is_convertible(prototype: Prototype, call: Call) -> bool:
    """Whether a combination differs from the call only in formats, or in float16 against float32."""
    fits = (
        [listed == tensor.dtype or {listed, tensor.dtype} == {"float16", "float32"} for listed in port.dtypes]
        for port, tensor in prototype.tensors_of(call)
        if port.dtypes
    )
    columns = list(zip(*fits, strict=True))
    return not columns or any(map(all, columns))


def _broadcast_shape(shapes: Sequence[Sequence[int]]) -> tuple[int, ...] | None:
    axes = [set(extents) - {1} or {1} for extents in zip_longest(*map(reversed, shapes), fillvalue=1)]
    return None if any(len(extents) > 1 for extents in axes) else tuple(map(min, reversed(axes)))
