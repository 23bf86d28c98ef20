"""The [GENERAL] form of op-info that a tutorial shows. CANN does not read it, so it is converted."""

import ast
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from glasscore.findings import Finding, render
from glasscore.operators.ascendc.definitions import IDENTIFIER
from glasscore.operators.generated import generated_file
from glasscore.operators.op_info.built_kernels import tensor_names
from glasscore.operators.op_info.declaration import Declaration, declaration_of, literal
from glasscore.operators.op_info.ini import Section, Setting
from glasscore.operators.op_info.layout import Layout
from glasscore.runtime.recorder import append_to_record, is_recording
from glasscore.toolchain.encoding import read_text

_TYPE_NAMES = {bool: "bool", int: "int", float: "float", str: "str"}


def is_general(sections: Sequence[Section]) -> bool:
    return any(section.name.upper() == "GENERAL" for section in sections)


def converted(sections: Sequence[Section], layout: Layout) -> Declaration:
    """Says where the converted file is. Raises OperatorError."""
    named = {section.name.upper(): section for section in sections}
    general = named["GENERAL"]
    inputs, outputs, attributes = (
        named.get(name, Section(name, general.where)) for name in ("INPUT", "OUTPUT", "ATTR")
    )
    op_type, stem = general.text("op_type"), general.text("op_file")
    for key in (key for key in ("op_type", "op_file") if not IDENTIFIER.fullmatch(general.text(key))):
        raise general.refusal(key, f"[GENERAL] needs {key}, which is a name that C allows")
    *input_names, output_name = _tensor_names(general, layout, len(attributes.settings))
    settings = [setting for at, name in enumerate(input_names) for setting in _port(f"input{at}", name, inputs, inputs)]
    settings += [*_port("output0", output_name, outputs, inputs), *_attributes(attributes)]
    settings += [(key, general.settings["op_file"]) for key in ("opFile.value", "opInterface.value")]
    declaration = declaration_of(Section(op_type, general.where, dict(settings)))

    text = "".join([f"[{op_type}]\n", *(f"{key}={setting.value}\n" for key, setting in settings)])
    message = "glasscore accepts this [GENERAL] form of op-info, but CANN will not read it"
    advice = f"replace it with the converted file, {generated_file(f'{stem}.ini', text)}"
    note = Finding("bad-operator", "note", message, advice, [general.where])
    append_to_record([note])
    if not is_recording():
        print(render([note]), file=sys.stderr)
    return declaration


def _tensor_names(general: Section, layout: Layout, attribute_count: int) -> list[str]:
    """The form has one [INPUT] for all the inputs, so only the code tells how many there are."""
    stem = general.text("op_file")
    names: list[str] = []
    if module := layout.module(stem):
        names = _parameters(module, stem)
        names = names[: names.index("kernel_name") if "kernel_name" in names else -1]
        names = names[: len(names) - attribute_count]
    if not names and (built := layout.built_kernel(stem)):
        names = tensor_names(built)
    if not names:
        advice = f"add {stem}.py, with a function {stem}(inputs..., output, kernel_name), or kernel_meta/{stem}.json"
        raise general.refusal("op_file", f"nothing tells what inputs {general.text('op_type')} has", advice)
    return names


def _parameters(module: Path, function: str) -> list[str]:
    try:
        statements = ast.parse(read_text(module)).body
    except (SyntaxError, ValueError):
        return []
    found = [each for each in statements if isinstance(each, ast.FunctionDef) and each.name == function]
    return [parameter.arg for each in found[-1:] for parameter in each.args.args]


def _port(group: str, name: str, own: Section, inputs: Section) -> Iterator[tuple[str, Setting]]:
    """Any dtype goes with any format, so each pair becomes a column."""
    dtypes, formats = (_stretched(own.words(key), len(inputs.words(key))) for key in ("dtype", "format"))
    columns = [(dtype, layout) for dtype in dtypes for layout in formats or ["ND"]]
    yield f"{group}.name", Setting(name, own.where)
    yield f"{group}.paramType", Setting("required", own.where)
    for key, words in zip(("dtype", "format"), zip(*columns, strict=True), strict=False):
        yield f"{group}.{key}", Setting(",".join(words), own.settings[key].where if key in own.settings else own.where)
    yield f"{group}.shape", Setting("all", own.where)


def _stretched(words: list[str], count: int) -> list[str]:
    return words * max(count, 1) if len(words) == 1 else words


def _attributes(section: Section) -> Iterator[tuple[str, Setting]]:
    """Each line is a name and its default."""
    if section.settings:
        yield "attr.list", Setting(",".join(section.settings), section.where)
    for name, (default, where) in section.settings.items():
        values = {"type": _type_of(default), "value": "all", "paramType": "optional", "defaultValue": default}
        yield from ((f"attr_{name}.{key}", Setting(value, where)) for key, value in values.items())


def _type_of(default: str) -> str:
    try:
        value = literal(default)
    except ValueError:
        return "str"
    if isinstance(value, list | tuple):
        item = _type_of(repr(next(iter(value), 0)))
        return f"list{item[0].upper()}{item[1:]}"
    return _TYPE_NAMES.get(type(value), "str")
