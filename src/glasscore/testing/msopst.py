"""Reads the case files of the vendor's msopst."""

import itertools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from glasscore.findings import Location, refusal
from glasscore.operators.dtypes import dtype_spelled
from glasscore.testing.cases import DISTRIBUTIONS, Case, Tensor
from glasscore.testing.comparison import Tolerance
from glasscore.testing.usage import require_known, usage
from glasscore.toolchain.encoding import read_text

MAX_CASES = 10_000
_DEFAULT_RANGE = [0.1, 1.0]
_UNKNOWN_EXTENTS = (-1, -2)
_ABSENT = ("UNDEFINED", "RESERVED", "")
Entry = Mapping[str, Any]


def read_cases(path: Path) -> tuple[str, list[Case]]:
    """The operator's type, and the cases. Their tensors have no names yet. Raises GlasscoreError and OSError."""
    try:
        data = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise usage(f"{path} is not JSON: {error.msg}", "", [Location(str(path.absolute()), error.lineno)]) from None
    entries = data if isinstance(data, list) else [data]
    if not entries or not all(isinstance(entry, dict) for entry in entries):
        raise usage(f"{path} is not a list of msopst cases")
    cases: list[Case] = []
    for number, entry in enumerate(entries, 1):
        name = str(entry.get("case_name") or f"case_{number}")
        try:
            cases += itertools.islice(_expand(name, entry, path.parent), MAX_CASES + 1)
        except KeyError as error:
            raise usage(f"{name} in {path} has no field {error}") from None
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise usage(f"{name} in {path} cannot be read: {error}") from None
        if len(cases) > MAX_CASES:
            raise usage(f"{path} expands to over {MAX_CASES:,} cases")
    types = {str(entry.get("op", "")) for entry in entries}
    if len(types) > 1:
        raise usage(f"{path} has cases for several operators: {', '.join(sorted(types))}", "keep one in each file")
    return types.pop(), cases


def _expand(name: str, entry: Entry, folder: Path) -> Iterator[Case]:
    """Item i of a field goes with item i of that field in every other tensor. The fields themselves are crossed."""
    if entry.get("fuzz_impl"):
        message = f"glasscore does not run the fuzz_impl of {name}"
        raise refusal("unsupported", message, "sweep it with --reference and --shape instead")
    count = len(entry["input_desc"])
    fields = [_fields(each) for each in (*entry["input_desc"], *entry["output_desc"])]
    lengths = {key: max(len(each[key]) for each in fields) for key in fields[0]}
    if uneven := [key for key in lengths for each in fields if len(each[key]) not in (1, lengths[key])]:
        raise ValueError(f"its tensors list different numbers of values for {uneven[0]}")
    attributes = {each["name"]: each["value"] for each in entry.get("attr") or ()}
    reference, tolerance = _reference(entry, folder), _tolerance(entry)
    must_be_refused = entry.get("expect") == "failed"
    is_single = all(length == 1 for length in lengths.values())
    for number, places in enumerate(itertools.product(*map(range, lengths.values())), 1):
        picked = [
            {key: each[key][at % len(each[key])] for key, at in zip(lengths, places, strict=True)} for each in fields
        ]
        tensors = tuple(_tensor(each, folder) for each in picked)
        title = name if is_single else f"{name}.{number}"
        yield Case(tensors[:count], tensors[count:], attributes, {}, title, reference, tolerance, must_be_refused)


def _fields(tensor: Entry) -> dict[str, Sequence[Any]]:
    """The values of each. A format does not change the bytes that a case gives, so it adds no cases."""

    def listed(value: Any) -> Sequence[Any]:
        return value if isinstance(value, list) and value else [value]

    def lists(value: Any) -> Sequence[Any]:
        return value if value and isinstance(value[0], list) else [value]

    shapes = lists(tensor.get("shape", []))
    if any(extent in _UNKNOWN_EXTENTS for shape in shapes for extent in shape):
        shapes = lists(tensor["typical_shape"])
    return {
        "type": listed(tensor["type"]),
        "shape": shapes,
        "data_distribute": listed(tensor.get("data_distribute") or "uniform"),
        "value_range": lists(tensor.get("value_range") or _DEFAULT_RANGE),
        "value": [tensor.get("value")],
    }


def _tensor(fields: Entry, folder: Path) -> Tensor:
    dtype = "" if fields["type"] in _ABSENT else dtype_spelled(fields["type"])
    if dtype is None:
        raise ValueError(f"there is no type named {fields['type']}")
    if fields["data_distribute"] not in DISTRIBUTIONS:
        raise ValueError(f"data_distribute is one of {', '.join(DISTRIBUTIONS)}, not {fields['data_distribute']}")
    if not all(type(extent) is int and extent >= 0 for extent in fields["shape"]):
        raise ValueError(f"{fields['shape']} is not a shape: its extents are whole numbers")
    low, high = sorted(map(float, fields["value_range"]))
    constant = _beside(folder, fields["value"]) if isinstance(fields["value"], str) else fields["value"]
    return Tensor("", dtype, tuple(fields["shape"]), False, (low, high), fields["data_distribute"], constant)


def _reference(entry: Entry, folder: Path) -> str | None:
    if not entry.get("calc_expect_func_file"):
        return None
    match = re.fullmatch(r"(.*\.py)(?::(\w+))?", entry["calc_expect_func_file"].strip())
    if match is None:
        raise ValueError("calc_expect_func_file is not FILE.py:FUNC")
    return f"{_beside(folder, match[1])}:{match[2] or Path(match[1]).stem}"


def _beside(folder: Path, name: str) -> Path:
    """Such files often keep a path from their author's machine."""
    candidates = (folder / name, Path(name), folder / Path(name).name)
    return next(filter(Path.is_file, candidates), candidates[0])


def _tolerance(entry: Entry) -> Tolerance | None:
    threshold = entry.get("error_threshold")
    if not threshold:
        return None
    error, share = map(float, json.loads(threshold) if isinstance(threshold, str) else threshold)
    return Tolerance(error, error, share)


def select_cases(cases: Sequence[Case], names: Sequence[str]) -> list[Case]:
    """A case's name stands for all that it expands to. With no names, all are selected."""
    known = [(case, {case.name, re.sub(r"\.\d+$", "", case.name)}) for case in cases]
    require_known(names, sorted({name for _, spellings in known for name in spellings}), "the file has no case")
    return [case for case, spellings in known if not names or spellings.intersection(names)]
