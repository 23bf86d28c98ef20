"""Reads the JSON file that describes operators to msopgen."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast, get_args

from glasscore.findings import Location
from glasscore.operators.ascendc.definitions import IDENTIFIER
from glasscore.operators.dtypes import dtype_spelled, format_spelled
from glasscore.operators.faults import fault
from glasscore.operators.json_file import read_json
from glasscore.operators.prototype import Attribute, Kind, Port, Prototype

_MAX_NAME = 128
_ITEM_TYPES = {"bool": "bool", "str": "string", "string": "string", "float": "float", "float32": "float"}
_ITEM_TYPES |= dict.fromkeys(("int", "int32", "int64"), "int")
_TYPE_GROUP = re.compile(r"(?i)all|(?:(?:real|index)?number|quantized|basic)type")


def read_descriptions(path: Path) -> list[Prototype]:
    """Raises OperatorError, and OSError."""
    text, data = read_json(path)
    reader = _Reader(path, text)
    entries = reader.objects(data if isinstance(data, list) else [data], "the file")
    prototypes = [reader.prototype(entry) for entry in entries]
    reader.require_distinct([prototype.type for prototype in prototypes], "operators")
    if not prototypes:
        raise fault("usage", f"{path.name} describes no operator")
    return prototypes


class _Reader:
    def __init__(self, path: Path, text: str) -> None:
        self._path, self._text = path, text

    def prototype(self, entry: Mapping[str, Any]) -> Prototype:
        op_type = self._name(entry, "op", "an operator")
        inputs, outputs, attributes = (
            self.objects(entry.get(key) or [], f'"{key}"') for key in ("input_desc", "output_desc", "attr")
        )
        ports = [self._port(each) for each in (*inputs, *outputs)]
        ports = [
            self._stretched(port, max(len(each) for p in ports for each in (p.dtypes, p.formats))) for port in ports
        ]
        prototype = Prototype(
            op_type, tuple(ports[: len(inputs)]), tuple(ports[len(inputs) :]), tuple(map(self._attribute, attributes))
        )
        self.require_distinct([each.name for each in prototype.inputs], f"inputs of {op_type}")
        self.require_distinct([each.name for each in prototype.outputs], f"outputs of {op_type}")
        self.require_distinct([each.name for each in prototype.attributes], f"attributes of {op_type}")
        return prototype

    def objects(self, value: Any, subject: str) -> list[Mapping[str, Any]]:
        if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
            raise self._refusal(f"{subject} must be a list of objects", subject.strip('"'))
        return value

    def require_distinct(self, names: Sequence[str], subject: str) -> None:
        for name in (name for name in names if names.count(name) > 1):
            raise self._refusal(f"two {subject} are named {name}", name)

    def _port(self, entry: Mapping[str, Any]) -> Port:
        name = self._name(entry, "name", "an input or output")
        dtypes = self._words(entry.get("type"), dtype_spelled, f"a type of {name}", name)
        formats = self._words(entry.get("format", "ND"), format_spelled, f"a format of {name}", name)
        return Port(name, dtypes, formats, self._kind(entry, name))

    def _stretched(self, port: Port, count: int) -> Port:
        if {len(port.dtypes), len(port.formats)} - {1, count}:
            message = f"{port.name} must list 1 or {count} types and formats, since the lists pair by position"
            raise self._refusal(message, port.name)
        dtypes, formats = (each * (count // len(each)) for each in (port.dtypes, port.formats))
        return replace(port, dtypes=dtypes, formats=formats)

    def _attribute(self, entry: Mapping[str, Any]) -> Attribute:
        name = self._name(entry, "name", "an attribute")
        match = re.fullmatch(r"((?:list_?){0,2})(\w+)", str(entry.get("type")).strip().lower())
        depth, item = (match[1].count("list"), _ITEM_TYPES.get(match[2])) if match else (0, None)
        if item is None or (depth, item) in ((1, "string"), (2, "bool"), (2, "float"), (2, "string")):
            known = "int, float, bool, string, list_int, list_float, list_bool or list_list_int"
            raise self._refusal(f"the type of {name} must be {known}, not {entry.get('type')!r}", name)
        attribute = Attribute(name, "list_" * depth + item)
        if self._kind(entry, name) != "optional":
            return attribute
        try:
            return replace(attribute, default=attribute.convert(_default_value(entry.get("default_value"), attribute)))
        except (TypeError, ValueError, OverflowError):
            message = f"the default of {name} must be of type {attribute.type}, not {entry['default_value']!r}"
            raise self._refusal(message, name) from None

    def _kind(self, entry: Mapping[str, Any], name: str) -> Kind:
        kind = str(entry.get("param_type", "required")).strip().lower()
        if kind not in get_args(Kind):
            raise self._refusal(f"the param_type of {name} must be required, optional or dynamic, not {kind!r}", name)
        return cast(Kind, kind)

    def _name(self, entry: Mapping[str, Any], key: str, subject: str) -> str:
        """It goes into code and into file names."""
        name = entry.get(key)
        if not isinstance(name, str) or not IDENTIFIER.fullmatch(name.strip()) or len(name) > _MAX_NAME:
            message = f'the "{key}" of {subject} must be a name that C allows, not {name!r}'
            raise self._refusal(message, name if isinstance(name, str) else key)
        return name.strip()

    def _words(self, value: Any, spelled: Callable[[str], str | None], subject: str, near: str) -> tuple[str, ...]:
        words = value.split(",") if isinstance(value, str) else value if isinstance(value, list) and value else [value]
        for word in (word for word in words if not isinstance(word, str) or spelled(word) is None):
            if spelled is dtype_spelled and _TYPE_GROUP.fullmatch(str(word).strip()):
                message = f"glasscore does not know which types the group {word} stands for"
                raise fault("unsupported", message, "list the types", self._place_of(word))
            raise self._refusal(f"{word!r} cannot be {subject}", word if isinstance(word, str) else near)
        return tuple(str(spelled(word)) for word in words)

    def _refusal(self, message: str, near: str) -> Exception:
        return fault("usage", message, "", self._place_of(near))

    def _place_of(self, word: str) -> Location:
        at = self._text.find(json.dumps(word, ensure_ascii=False))
        return Location(str(self._path), self._text.count("\n", 0, max(at, 0)) + 1)


def _default_value(value: Any, attribute: Attribute) -> Any:
    """People write defaults as text too, and lists as in C."""
    if attribute.type == "string":
        return "" if value is None else value
    if value in (None, "", {}):
        return attribute.empty_value
    if isinstance(value, str):
        value = json.loads(value.lower().translate(str.maketrans("{}", "[]")))
    return bool(value) if attribute.type == "bool" and value in (0, 1) else value
