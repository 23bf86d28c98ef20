"""Reads the JSON file that `atc --singleop` converts."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from glasscore.findings import Location
from glasscore.models.offline import ShapeRange
from glasscore.operators.dtypes import DATA_TYPES, FORMATS, dtype_spelled, format_spelled, pack
from glasscore.operators.faults import fault
from glasscore.operators.json_file import read_json
from glasscore.operators.prototype import MAX_RANK, TensorSpec

_MAX_STEM = 240
_ABSENT_FORMATS = ("RESERVED", "UNDEFINED")
Json = Mapping[str, Any]


@dataclass(frozen=True)
class Entry:
    op_type: str
    inputs: tuple[TensorSpec | None, ...]
    outputs: tuple[TensorSpec | None, ...]
    attributes: Mapping[str, Any]
    shape_ranges: tuple[ShapeRange, ...]
    file_name: str
    where: Location


def read_entries(path: Path) -> list[Entry]:
    """Raises OperatorError, and OSError."""
    text, data = read_json(path)
    lines = [text.count("\n", 0, match.start()) + 1 for match in re.finditer(r'"op"\s*:', text)]
    entries: dict[str, Entry] = {}
    for index, said in enumerate(data if isinstance(data, list) else [data]):
        where = Location(str(path), lines[index] if index < len(lines) else 1)
        try:
            entry = _entry(index, said, where)
            if entries.setdefault(entry.file_name, entry) is not entry:
                raise ValueError(f"an earlier one is also named {entry.file_name}")
        except ValueError as error:
            raise fault("usage", f"operator {index} of {path.name}: {error}", "", where) from None
    if not entries:
        raise fault("usage", f"{path.name} describes no operator")
    return list(entries.values())


def _entry(index: int, said: Any, where: Location) -> Entry:
    if not isinstance(said, dict) or not isinstance(said.get("op"), str):
        raise ValueError('it must be an object with an "op"')
    op_type = said["op"].strip()
    descriptions = _objects(said, "input_desc"), _objects(said, "output_desc")
    inputs, outputs = (tuple(map(_tensor, side)) for side in descriptions)
    pairs = zip([*descriptions[0], *descriptions[1]], (*inputs, *outputs), strict=True)
    ranges = tuple(_shape_range(description, tensor.shape) for description, tensor in pairs if tensor)
    attributes = dict(map(_attribute, _objects(said, "attr")))
    stem = said.get("name") or "_".join(map(str, (index, op_type, *_name_fields(inputs + outputs))))[:_MAX_STEM]
    if not isinstance(stem, str) or re.search(r"[/\\\0]", stem) or len(stem.encode(errors="replace")) > _MAX_STEM:
        raise ValueError(f"{stem!r} cannot be the name of a file")
    return Entry(op_type, inputs, outputs, attributes, ranges, f"{stem}.om", where)


def _name_fields(tensors: tuple[TensorSpec | None, ...]) -> Iterator[int]:
    for tensor in filter(None, tensors):
        yield from (DATA_TYPES[tensor.dtype].number, FORMATS[tensor.format], *tensor.shape)


def _objects(said: Json, key: str) -> list[Json]:
    value = said.get(key) or []
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise ValueError(f'"{key}" must be a list of objects')
    return value


def _tensor(said: Json) -> TensorSpec | None:
    type_word, format_word = said.get("type"), said.get("format", "ND")
    if not isinstance(type_word, str) or not isinstance(format_word, str):
        raise ValueError('each tensor needs one "type" and one "format", not lists as for msopgen')
    if format_word.strip().upper() in _ABSENT_FORMATS and type_word.strip().upper() == "UNDEFINED":
        return None
    dtype, layout = dtype_spelled(type_word), format_spelled(format_word)
    if dtype is None or layout is None:
        raise ValueError(f"there is no type {type_word!r}" if dtype is None else f"there is no format {format_word!r}")
    shape = _shape(said.get("shape"))
    origin = _shape(said["origin_shape"]) if said.get("origin_shape") not in (None, list(shape)) else None
    value = _constant(said.get("const_value"), shape, dtype) if said.get("is_const") else None
    return TensorSpec(shape, dtype, layout, value, origin)


def _shape(value: Any) -> tuple[int, ...]:
    is_list = isinstance(value, list) and len(value) <= MAX_RANK
    if value != [-2] and not (is_list and all(type(each) is int and -1 <= each < 1 << 48 for each in value)):
        raise ValueError(f"a shape must be a list of whole numbers, with -1 for one that is open, not {value!r}")
    return tuple(value)


def _shape_range(said: Json, shape: tuple[int, ...]) -> ShapeRange:
    """The file has a pair for each axis that is open, or for every axis."""
    pairs = said.get("shape_range")
    if not pairs or -1 not in shape:
        return ()
    are_pairs = isinstance(pairs, list) and all(isinstance(p, list) and [*map(type, p)] == [int, int] for p in pairs)
    if not are_pairs or len(pairs) not in (len(shape), shape.count(-1)):
        raise ValueError(f"the shape_range of {list(shape)} needs a pair of whole numbers for each -1")
    remaining = iter(pairs)
    filled = (next(remaining) if extent < 0 or len(pairs) == len(shape) else (extent, extent) for extent in shape)
    return tuple((least, most) for least, most in filled)


def _constant(value: Any, shape: tuple[int, ...], dtype: str) -> bytes:
    numbers = value if isinstance(value, list) else [value]
    if len(numbers) != math.prod(shape) or not all(isinstance(each, int | float) for each in numbers):
        raise ValueError(f"the const_value of a tensor of the shape {list(shape)} must list each of its numbers")
    try:
        return pack(numbers, dtype)
    except (KeyError, OverflowError):
        raise ValueError(f"the const_value cannot be held in {dtype}") from None


def _attribute(said: Json) -> tuple[str, Any]:
    if not isinstance(said.get("name"), str) or "value" not in said:
        raise ValueError('each attribute needs a "name" and a "value"')
    value = said["value"]
    if str(said.get("type")).strip().lower() == "data_type" and isinstance(value, str):
        dtype = dtype_spelled(value)
        if dtype is None:
            raise ValueError(f"there is no type {value!r}")
        value = DATA_TYPES[dtype].number
    return said["name"].strip(), value
