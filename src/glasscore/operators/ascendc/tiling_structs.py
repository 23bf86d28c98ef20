"""Structs from BEGIN_TILING_DATA_DEF: their declarations for the kernel, and their values for people."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from glasscore.operators.dtypes import DATA_TYPES, pack, unpack
from glasscore.toolchain.paths import is_ours

Layout = Mapping[str, Any]  # As glasscore::tiling::Layout
_KINDS = {"i": "int", "u": "uint", "f": "float"}
_WORD_BYTES = 8


def declarations(layouts: Iterable[Layout]) -> str:
    """Of these and the structs inside them, less those that the library declares."""
    unique = {each["name"]: each for layout in layouts for each in _inner_first(layout)}
    return "".join(map(_declaration, unique.values()))


def values_of(layout: Layout, data: bytes) -> dict[str, Any]:
    """`data` has the struct's size at least."""
    values: dict[str, Any] = {}
    for field in layout["fields"]:
        part = data[field["offset"] :][: field["size"] * (field["length"] or 1)]
        if field["nested"]:
            values[field["name"]] = values_of(field["nested"], part)
        else:
            numbers = unpack(part, _dtype_of(field))
            values[field["name"]] = numbers if field["length"] else numbers[0]
    return values


def scalar_fields(layout: Layout, offset: int = 0) -> Iterator[tuple[str, int, str]]:
    """The name, offset and dtype of each field that is one number. One in a nested struct is `outer.inner`."""
    for field in layout["fields"]:
        if field["nested"]:
            inner = scalar_fields(field["nested"], offset + field["offset"])
            yield from ((f"{field['name']}.{name}", at, dtype) for name, at, dtype in inner)
        elif not field["length"]:
            yield field["name"], offset + field["offset"], _dtype_of(field)


def with_values(layout: Layout, data: bytes, values: Mapping[str, float]) -> bytes:
    """Raises OverflowError for a value that its field cannot hold."""
    changed = bytearray(data)
    for name, offset, dtype in scalar_fields(layout):
        if name in values:
            item = pack([values[name]], dtype)
            if "float" not in dtype and unpack(item, dtype) != [values[name]]:
                raise OverflowError(f"the tiling field {name} is {dtype}: {values[name]} does not fit")
            changed[offset : offset + len(item)] = item
    return bytes(changed)


def padded(data: bytes, size: int = 0) -> bytes:
    """To at least `size`, in whole words, which is how a kernel reads its tiling data."""
    size = max(size, len(data))
    return data.ljust(size + -size % _WORD_BYTES, b"\0")


def data_size(layout: Layout) -> int:
    """Less the padding at its end."""
    return max((field["offset"] + field["size"] * (field["length"] or 1) for field in layout["fields"]), default=0)


def _inner_first(layout: Layout) -> Iterator[Layout]:
    if not is_ours(layout["file"]):
        for field in layout["fields"]:
            yield from _inner_first(field["nested"]) if field["nested"] else ()
        yield layout


def _declaration(layout: Layout) -> str:
    members = []
    for field in layout["fields"]:
        nested, length = field["nested"], f"[{field['length']}]" * bool(field["length"])
        kind = f"alignas(8) ::{nested['name']}" if nested else DATA_TYPES[_dtype_of(field)].kernel_type
        members.append(f"    {kind} {field['name']}{length} = {{}};\n")
    name = layout["name"]
    return f"struct {name} {{\n{''.join(members)}}};\nstatic_assert(sizeof({name}) == {layout['size']});\n"


def _dtype_of(field: Layout) -> str:
    return "bool" if field["kind"] == "b" else f"{_KINDS[field['kind']]}{8 * field['size']}"
