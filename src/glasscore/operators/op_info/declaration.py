"""What one section of an op-info file says of an operator."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, cast, get_args

from glasscore.operators.ascendc.definitions import IDENTIFIER
from glasscore.operators.dtypes import dtype_spelled, format_spelled
from glasscore.operators.op_info.ini import Section
from glasscore.operators.prototype import Attribute, Kind, Port, Prototype, snake_case

_ATTRIBUTE_TYPE = re.compile(r"((?:list_?){0,2})(int|float|bool|str)(?:ing)?")
_KEY_WORDS = {
    word.lower(): word
    for words in (
        "input output attr opFile opInterface",
        "name dtype format paramType valueDepend list type value defaultValue",
    )
    for word in words.split()
}


@dataclass(frozen=True)
class Declaration:
    prototype: Prototype
    file_stem: str  # Of the Python module, or of the files in kernel_meta/
    entry: str
    without_default: frozenset[str]  # Optional attributes whose default only op_proto knows


def declaration_of(section: Section) -> Declaration:
    """Raises OperatorError."""
    if not IDENTIFIER.fullmatch(section.name):
        raise section.refusal("", f"{section.name!r} cannot be an operator's type")
    for key in section.settings:
        _check_key(section, key)
    inputs, outputs = _ports(section, "input"), _ports(section, "output")
    if not outputs:
        raise section.refusal("", f"{section.name} has no output", "add output0.name, .paramType, .dtype and .format")
    _check_columns(section, {"input": inputs, "output": outputs})
    names = section.words("attr.list")
    attributes = tuple(_attribute(section, name) for name in names)
    optional = {name for name in names if _kind(section, f"attr_{name}") == "optional"}
    file_stem = _name(section, "opFile.value", snake_case(section.name))
    return Declaration(
        Prototype(section.name, inputs, outputs, attributes, where=section.where),
        file_stem,
        _name(section, "opInterface.value", snake_case(section.name)),
        frozenset(each.name for each in attributes if each.name in optional and each.default is None),
    )


def literal(text: str) -> Any:
    """From Python's spelling or C's. Raises ValueError."""
    spelled = re.sub(r"(?i)\b(true|false)\b", lambda word: word[0].title(), text.translate(str.maketrans("{}", "[]")))
    try:
        return ast.literal_eval(spelled)
    except (SyntaxError, MemoryError, RecursionError):
        raise ValueError(text) from None


def _check_key(section: Section, key: str) -> None:
    if key.count(".") != 1:
        raise section.refusal(key, f"the key {key} must have one dot", "as in input0.dtype or opFile.value")
    spelled = re.sub(r"\b[A-Za-z]+", lambda word: _KEY_WORDS.get(word[0].lower(), word[0]), key)
    if spelled != key:
        raise section.refusal(key, f"the key {key} must be spelt {spelled}", "CANN tells the cases of a key apart")


def _ports(section: Section, role: str) -> tuple[Port, ...]:
    keys = {int(match[1]): key for key in section.settings if (match := re.match(rf"{role}(\d{{1,6}})\.", key))}
    for number in (number for number in sorted(keys) if number and number - 1 not in keys):
        raise section.refusal(keys[number], f"there is an {role}{number}, but no {role}{number - 1}")
    ports = tuple(_port(section, f"{role}{number}") for number in range(len(keys)))
    for at in (at for at, port in enumerate(ports) if port.name in (each.name for each in ports[:at])):
        raise section.refusal(f"{role}{at}.name", f"two {role}s are named {ports[at].name}")
    return ports


def _port(section: Section, group: str) -> Port:
    name = _name(section, f"{group}.name")
    return Port(
        name,
        _column(section, f"{group}.dtype", dtype_spelled, "dtype"),
        _column(section, f"{group}.format", format_spelled, "format"),
        _kind(section, group),
        value_depend=section.text(f"{group}.valueDepend").lower() in ("required", "optional"),
        where=section.settings.get(f"{group}.dtype", section.settings[f"{group}.name"]).where,
    )


def _column(section: Section, key: str, spelled: Callable[[str], str | None], noun: str) -> tuple[str, ...]:
    for word in (word for word in section.words(key) if spelled(word) is None):
        raise section.refusal(key, f"{word!r} is not a {noun}")
    return tuple(str(spelled(word)) for word in section.words(key))


def _check_columns(section: Section, sides: dict[str, tuple[Port, ...]]) -> None:
    lengths = {
        f"{role}{at}.{key}": len(values)
        for role, ports in sides.items()
        for at, port in enumerate(ports)
        for key, values in (("dtype", port.dtypes), ("format", port.formats))
        if values
    }
    first = next(iter(lengths), "")
    for key in (key for key in lengths if lengths[key] != lengths[first]):
        message = f"{key} lists {lengths[key]}, but {first} lists {lengths[first]}"
        raise section.refusal(key, message, "the lists are read by column: entry i of each is one combination")


def _attribute(section: Section, name: str) -> Attribute:
    group = f"attr_{name}"
    match = _ATTRIBUTE_TYPE.fullmatch(section.text(f"{group}.type").lower())
    if not match or not IDENTIFIER.fullmatch(name):
        key = f"{group}.type" if f"{group}.type" in section.settings else "attr.list"
        known = "int, float, bool, str, listInt, listFloat, listBool, listStr or listListInt"
        raise section.refusal(key, f"the attribute {name} needs {group}.type, which is {known}")
    attribute = Attribute(name, "list_" * match[1].count("list") + match[2].replace("str", "string"))
    key = f"{group}.defaultValue"
    if key not in section.settings or _kind(section, group) != "optional":
        return attribute
    text = section.text(key)
    try:
        return replace(attribute, default=attribute.convert(_default(text, attribute)))
    except (TypeError, ValueError, OverflowError):
        raise section.refusal(key, f"the default of {name} must be of type {attribute.type}, not {text!r}") from None


def _default(text: str, attribute: Attribute) -> Any:
    if attribute.type == "string":
        return text.strip("\"'")
    if attribute.type == "float":
        return float(text)
    return literal(text if not attribute.depth or text.startswith(tuple("[({")) else f"[{text}]")


def _kind(section: Section, group: str) -> Kind:
    kind = section.text(f"{group}.paramType", "required").lower()
    if kind not in get_args(Kind):
        key = f"{group}.paramType"
        raise section.refusal(key, f"{key} must be required, optional or dynamic, not {kind!r}")
    return cast(Kind, kind)


def _name(section: Section, key: str, default: str = "") -> str:
    """It goes into paths and code."""
    name = section.text(key) or default
    if not IDENTIFIER.fullmatch(name):
        problem = f"must be a name that C allows, not {name!r}" if name else "is missing"
        raise section.refusal(key, f"{key} of {section.name} {problem}")
    return name
