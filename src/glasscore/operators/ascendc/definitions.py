"""Gives meaning to what an OpDef's calls have said. device/operators/definitions.cpp writes that."""

import itertools
import re
import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from glasscore.findings import Location
from glasscore.operators.ascendc.sources import unit_named
from glasscore.operators.dtypes import dtype_numbered, format_numbered
from glasscore.operators.faults import fault
from glasscore.operators.prototype import Attribute, Kind, Port, Prototype, snake_case

Json = Mapping[str, Any]
IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_KINDS: dict[int, Kind] = {1: "optional", 2: "required", 3: "dynamic"}  # By ops::Option
_MAX_COMBINATIONS = 1 << 16


@dataclass(frozen=True)
class PortExtras:
    """What matters of a port only to an operator project. Each tuple has an entry for each combination."""

    built_dtypes: tuple[str, ...]  # What the kernel is compiled for
    built_formats: tuple[str, ...]
    initial_values: tuple[float, ...]  # Empty if it has none
    shape_of: str  # The input whose shape it has
    computed_shape: bool


class Definition:
    """An OpDef, as it is on one kind of chip. Raises OperatorError."""

    def __init__(self, said: Json, unit: str | None = None) -> None:
        self.said = said
        self.units = list(dict.fromkeys(unit_named(config["soc"]) for config in said["configs"]))
        configs = [config for config in said["configs"] if unit_named(config["soc"]) == unit]
        config: Json = configs[-1] if configs else {}
        self.kernel_stem: str = config.get("opFile.value") or snake_case(said["type"])
        self.kernel_name = _identifier(config.get("opInterface.value") or snake_case(said["type"]), said)

        inputs, outputs = (_overridden(said[side], config.get(side, ())) for side in ("inputs", "outputs"))
        table = _Combinations(inputs, outputs, said)
        ports = [_port(each, table) for each in (*inputs, *outputs)]
        self.extras = [_extras(each, table) for each in (*inputs, *outputs)]
        attributes = tuple(_attribute(each) for each in said["attributes"])
        self.prototype = Prototype(
            said["type"],
            tuple(ports[: len(inputs)]),
            tuple(ports[len(inputs) :]),
            attributes,
            said.get("strict_formats", False),
            _where(said),
        )


class _Combinations:
    """The lists of DataType and Format pair by position. Each list of DataTypeList or FormatList multiplies them."""

    def __init__(self, inputs: Sequence[Json], outputs: Sequence[Json], operator: Json) -> None:
        self._inputs = {port["name"]: port for port in inputs}
        lists = [(port, key) for port in (*inputs, *outputs) for key in ("dtypes", "formats")]
        paired = [(port, key) for port, key in lists if key in port]
        count = len(paired[0][0][paired[0][1]]) if paired else 1
        for port, key in paired:
            if len(port[key]) != count or not count:
                first = f"{paired[0][0]['name']} lists {count} {paired[0][1]}"
                message = f"in {operator['type']}, {port['name']} lists {len(port[key])} {key}, but {first}"
                advice = "the lists pair by position, so every DataType and Format needs the same number of entries"
                raise fault("bad-operator", message, advice, _where(port))
        self._free = [(id(port), key) for port, key in lists if f"{key}_list" in port]
        lengths = [count, *(len(port[f"{key}_list"]) for port, key in lists if f"{key}_list" in port)]
        self.rows = list(itertools.islice(itertools.product(*map(range, lengths)), _MAX_COMBINATIONS + 1))
        if not 0 < len(self.rows) <= _MAX_COMBINATIONS:
            message = f"{operator['type']} must have from 1 to {_MAX_COMBINATIONS:,} combinations of dtypes and formats"
            raise fault("bad-operator", message, "", _where(operator))

    def column(self, port: Json, key: str, name: Callable[[int], str], *, built: bool = False) -> tuple[str, ...]:
        port = self._source(port, key)
        if key not in port and f"{key}_list" not in port:
            return ()
        return tuple(map(name, self.spread(port, key, built and port.get(f"built_{key}"))))

    def spread(self, port: Json, key: str, values: Any = None) -> list[Any]:
        """A list that pairs with the port's own, with an entry for each combination."""
        port = self._source(port, key)
        own = port.get(key) or port[f"{key}_list"]
        place = 0 if key in port else 1 + self._free.index((id(port), key))
        values = values * len(own) if values and len(values) == 1 else values or own
        if len(values) != len(own):
            message = f"{port['name']} has {len(own)} {key}, and a list of {len(values)} values to go with them"
            raise fault("bad-operator", message, "", _where(port))
        return [values[row[place]] for row in self.rows]

    def _source(self, port: Json, key: str) -> Json:
        """The port whose list this one follows, or itself."""
        start = port
        for _ in range(len(self._inputs) + 1):
            if f"{key}_of" not in port or key in port:
                return port
            if port[f"{key}_of"] not in self._inputs:
                break
            port = self._inputs[port[f"{key}_of"]]
        raise fault("bad-operator", f"{start['name']} must follow an input that has {key}", "", _where(start))


def _overridden(ports: Sequence[Json], changes: Sequence[Json]) -> list[Json]:
    changed = {port["name"]: port for port in changes}
    return [{**port, **changed.get(port["name"], {})} for port in ports]


def _port(said: Json, table: _Combinations) -> Port:
    target = said.get("to", "")
    return Port(
        name=_identifier(said["name"], said),
        dtypes=table.column(said, "dtypes", dtype_numbered),
        formats=table.column(said, "formats", format_numbered),
        kind=_KINDS.get(said.get("option", 0), "required"),
        form=said.get("form", "tensor"),
        converted_to=target if isinstance(target, str) else dtype_numbered(target),
        value_depend=said.get("value_depend", False),
        strided=said.get("strided", "refused"),
        version=said.get("version", 0),
        where=_where(said),
    )


def _extras(said: Json, table: _Combinations) -> PortExtras:
    dtypes = table.column(said, "dtypes", dtype_numbered, built=True)
    initial = [
        whole or real
        for whole, real in zip(said.get("initial_integers", ()), said.get("initial_reals", ()), strict=True)
    ]
    return PortExtras(
        dtypes,
        table.column(said, "formats", format_numbered, built=True),
        tuple(table.spread(said, "dtypes", initial)) if initial and dtypes else (),
        said.get("shape_of", ""),
        said.get("computed_shape", False),
    )


def _attribute(said: Json) -> Attribute:
    name = _identifier(said["name"], said)
    if "type" not in said:
        raise fault(
            "bad-operator", f"the attribute {name} has no type", "add .Int(), .Float() or the like", _where(said)
        )
    optional = _KINDS.get(said.get("option", 0)) == "optional"
    attribute = Attribute(name, said["type"], version=said.get("version", 0))
    default = said.get("default", attribute.empty_value if optional else None)
    if default is None:
        return attribute
    default = _shortest_float(default) if attribute.type == "float" else attribute.convert(default)
    return Attribute(name, attribute.type, default, attribute.version)


def _shortest_float(value: float) -> float:
    """0.1 rather than 0.10000000149, which is the same float32."""
    roundings = (float(f"{value:.{digits}g}") for digits in range(1, 10))
    close = (each for each in roundings if abs(each) <= abs(value) or abs(value) < 1e38)
    return next((each for each in close if struct.pack("f", each) == struct.pack("f", value)), value)


def _identifier(name: str, said: Json) -> str:
    """It goes into generated code."""
    if not IDENTIFIER.fullmatch(name or ""):
        raise fault("bad-operator", f"{name!r} is not a name that C allows", "use letters, digits and _", _where(said))
    return name


def _where(said: Json) -> Location:
    return Location(said["file"], said["line"])
