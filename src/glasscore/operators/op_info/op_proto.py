"""A project's op_proto/: its REG_OP, and the functions that verify a call and infer its outputs.

They run in a process of their own. device/operators/op_proto_worker.cpp is the other end.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from glasscore.findings import Location
from glasscore.operators.ascendc.sources import code_of, source_files
from glasscore.operators.ascendc.worker import Worker
from glasscore.operators.dtypes import DATA_TYPES, FORMATS, dtype_numbered
from glasscore.operators.faults import fault
from glasscore.operators.generated import generated_file
from glasscore.operators.prototype import Attribute, Call, Operands, Prototype, TensorSpec
from glasscore.operators.wire import Fields
from glasscore.runtime.options import RunOptions
from glasscore.toolchain import build_program


class OpProto:
    """Nothing is compiled until it is needed. Its methods raise GlasscoreError."""

    def __init__(self, folder: Path, header: Path, op_type: str, options: RunOptions) -> None:
        self._folder, self._header, self._op_type, self._options = folder, header, op_type, options

    @staticmethod
    def find(folder: Path, op_type: str, options: RunOptions) -> "OpProto | None":
        headers = (each for each in source_files(folder, (".h", ".hpp")) if _line_of(each, "REG_OP", op_type))
        return next((OpProto(folder, header, op_type, options) for header in headers), None)

    def default_of(self, attribute: Attribute) -> Any:
        """None if it has none."""
        said = self._worker.ask("defaults", f"REG_OP({self._op_type})")["attributes"].get(attribute.name)
        if said is None:
            return None
        items = [{"bool": bool, "int": int}.get(attribute.item_type, lambda item: item)(item) for item in said]
        return attribute.convert(items if attribute.depth else items[0])

    def infer(self, prototype: Prototype, call: Call) -> Operands | None:
        """The call's outputs are the starting point. None if it has no function to infer them."""
        sides = ([[*map(_tensor_fields, group)] for group in side] for side in (call.inputs, call.outputs))
        attributes = [*map(_attribute_fields, prototype.attributes, call.attributes)]
        answer = self._worker.ask(("infer", *sides, attributes), f"the op_proto of {self._op_type}")
        given = ", ".join(
            f"{p.name}: {t.dtype}{list(t.shape)}" for p, t in prototype.tensors_of(replace(call, outputs=()))
        )
        if "mismatch" in answer:
            message = f"REG_OP({self._op_type}) has {answer['mismatch']}, and the op-info says {prototype}"
            raise fault("bad-operator", message, "", _line_of(self._header, "REG_OP", self._op_type), prototype.where)
        if role := answer.get("refused_by"):
            macro = "VERIFY_FUNC_REG" if role == "verifier" else r"\w*INFER_FUNC_REG"
            where = next(filter(None, (_line_of(file, macro, self._op_type) for file in self._sources())), None)
            raise fault(
                "bad-operator", f"the {role} of {self._op_type} refused the call", f"it was given {given}", where
            )
        if "outputs" not in answer:
            return None
        found = (TensorSpec(tuple(each["shape"]), dtype_numbered(each["dtype"])) for each in answer["outputs"])
        return tuple(tuple(next(found) for _ in group) for group in call.outputs)

    @cached_property
    def _worker(self) -> Worker:
        main = (
            f"#include <{self._header.relative_to(self._folder)}>\n"
            f"int main() {{ return glasscore::operators::ServePrototype<ge::op::{self._op_type}>(); }}\n"
        )
        build = self._options.for_build()
        folders = [*dict.fromkeys([self._folder, *(file.parent for file in self._sources())]), *build.include_dirs]
        program = build_program(
            [generated_file("main.cpp", main), *self._sources()], replace(build, include_dirs=folders)
        )
        return Worker(program.path, self._options)

    def _sources(self) -> list[Path]:
        """Those that register its functions, and the helpers whose headers they include."""
        files = list(source_files(self._folder))
        own = [file for file in files if _line_of(file, r"\w+_FUNC_REG", self._op_type)]
        included = {stem for file in own for stem in re.findall(r'#\s*include\s*"(?:[^"]*/)?(\w+)\.h', code_of(file))}
        return own + [file for file in files if file.stem in included and "_FUNC_REG" not in code_of(file)]


def _line_of(file: Path, macro: str, op_type: str) -> Location | None:
    code = code_of(file)
    match = re.search(rf"\b{macro}\s*\(\s*{op_type}\b", code)
    return match and Location(str(file), code.count("\n", 0, match.start()) + 1)


def _tensor_fields(tensor: TensorSpec) -> Fields:
    """Inference sees a tensor as it was before any change of format."""
    layout, shape = (tensor.format, tensor.shape) if tensor.origin_shape is None else ("ND", tensor.origin_shape)
    value = [] if tensor.value is None else [tensor.value]
    return DATA_TYPES[tensor.dtype].number, FORMATS[layout or "ND"], list(shape), value


def _attribute_fields(attribute: Attribute, value: Any) -> Fields:
    items = list(_items(value))
    numbers = [repr(item + 0) for item in items if not isinstance(item, str)]
    return attribute.name, numbers, [item for item in items if isinstance(item, str)]


def _items(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple):
        for item in value:
            yield from _items(item)
    else:
        yield value
