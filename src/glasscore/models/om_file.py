"""The `.om` file: a header, a description in JSON, and the blobs (weights and sources) that it refers to."""

import hashlib
import json
import struct
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

from glasscore.models.offline import KeptStep, OfflineModel, Place, Places, Task
from glasscore.operators.dtypes import DATA_TYPES
from glasscore.operators.faults import fault
from glasscore.operators.plan import Argument, Operand, OperandList, Role, Workspace
from glasscore.operators.prototype import Attribute, Call, Kind, Operands, Port, Prototype, TensorSpec
from glasscore.operators.recipes import Recipe, checked_text
from glasscore.toolchain.files import replace_file

FORMAT = 1
MAX_BYTES = 4 << 30
MAGIC = b"glassOM\n"
# The magic, the format, the lengths of the description and of the blobs, and the SHA-256 of those two.
HEADER = struct.Struct("<8sIQQ32s")
_VENDORS_MAGIC = b"IMOD"
_AGAIN = "copy it again, or convert the model again"

Json = Mapping[str, Any]


def write_model(model: OfflineModel, path: Path) -> None:
    """Raises OperatorError, and OSError."""
    writer = _Writer()
    description = json.dumps(writer.model(model), separators=(",", ":")).encode()
    blobs = b"".join(writer.blobs)
    _check_size(HEADER.size + len(description) + len(blobs), str(path))
    checksum = hashlib.sha256(description)
    checksum.update(blobs)
    replace_file(path, HEADER.pack(MAGIC, FORMAT, len(description), len(blobs), checksum.digest()), description, blobs)


def read_model(path: Path) -> OfflineModel:
    """Checks the whole file, and builds nothing. Raises OperatorError."""
    if not path.is_file():
        raise fault("usage", f"{path} is not a file" if path.exists() else f"there is no file {path}")
    try:
        with path.open("rb") as file:
            _check_header(file.read(HEADER.size), path.stat().st_size, str(path))
        return parse_model(path.read_bytes(), str(path))
    except OSError as error:
        raise fault("usage", f"cannot read {path}: {error.strerror}") from None


def parse_model(content: bytes, name: str) -> OfflineModel:
    """As read_model. `name` is for messages."""
    length, checksum = _check_header(content[: HEADER.size], len(content), name)
    body = memoryview(content)[HEADER.size :]
    if hashlib.sha256(body).digest() != checksum:
        raise fault("usage", f"{name} is corrupt: its checksum is wrong", _AGAIN)
    try:
        return _Reader(body[length:]).model(json.loads(bytes(body[:length])))
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        reason = str(error) if type(error) is ValueError else "its description is malformed"
        raise fault("usage", f"{name} is corrupt: {reason}", _AGAIN) from None


def _check_header(header: bytes, size: int, name: str) -> tuple[int, bytes]:
    """Gives the length of the description, and the checksum."""
    if header.startswith(_VENDORS_MAGIC):
        message = f"{name} was built by the vendor's atc: it holds the chip's machine code, which glasscore cannot run"
        raise fault("unsupported", message, "convert the model again, with the atc of `glasscore env`")
    if not MAGIC.startswith(header[: len(MAGIC)]):
        raise fault("usage", f"{name} is not an offline model", "atc makes one")
    if len(header) < HEADER.size:
        raise fault("usage", f"{name} is truncated: it has {size} bytes", _AGAIN)
    _, version, description, blobs, checksum = HEADER.unpack(header)
    if version > FORMAT:
        message = f"{name} is a model of format {version}, and this glasscore reads {FORMAT}"
        raise fault("usage", message, "upgrade glasscore, or convert the model again")
    expected = HEADER.size + description + blobs
    if size != expected or version < 1:
        problem = "truncated" if size < expected else "corrupt"
        raise fault("usage", f"{name} is {problem}: it has {size:,} bytes, and its header says {expected:,}", _AGAIN)
    _check_size(size, name)
    return description, checksum


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise fault("unsupported", f"{name} is over the limit of {MAX_BYTES >> 30} GiB for a model")


class _Writer:
    def __init__(self) -> None:
        self.blobs: dict[bytes, list[int]] = {}  # The offset and the length of each
        self._end = 0
        self._recipes: dict[Recipe, int] = {}

    def model(self, model: OfflineModel) -> Json:
        prototype, call = model.prototype, model.call
        tasks = [self._task(task) for task in model.tasks]
        return {
            "soc": model.soc,
            "type": prototype.type,
            "single_operator": model.is_single_operator,
            "inputs": self._ports(prototype.inputs, call.inputs),
            "outputs": self._ports(prototype.outputs, call.outputs),
            "attributes": [
                {"name": each.name, "type": each.type, "default": each.default, "value": value}
                for each, value in zip(prototype.attributes, call.attributes, strict=True)
            ],
            "shape_ranges": model.shape_ranges,
            "workspace_bytes": model.workspace_bytes,
            "fills": [[self._argument(operand), self._blob(item)] for operand, item in model.fills.items()],
            "tasks": tasks,
            "recipes": [recipe.to_json(self._blob) for recipe in self._recipes],
        }

    def _ports(self, ports: tuple[Port, ...], operands: Operands) -> list[Json]:
        return [
            {"name": port.name, "kind": port.kind, "tensors": [*map(self._tensor, tensors)]}
            for port, tensors in zip(ports, operands, strict=True)
        ]

    def _tensor(self, tensor: TensorSpec) -> Json:
        fields = {name: getattr(tensor, name) for name in ("shape", "dtype", "format", "origin_shape")}
        return fields | {"value": None if tensor.value is None else self._blob(tensor.value)}

    def _task(self, task: Task) -> Json:
        steps = [
            {
                "recipe": self._recipes.setdefault(step.recipe, len(self._recipes)),
                "kernel": step.kernel,
                "blocks": step.block_dim,
                "arguments": [*map(self._argument, step.arguments)],
            }
            for step in task.steps
        ]
        inputs, outputs = ([[*map(self._argument, group)] for group in side] for side in (task.inputs, task.outputs))
        workspace = [task.workspace.offset, task.workspace.bytes]
        return {"name": task.name, "steps": steps, "inputs": inputs, "outputs": outputs, "workspace": workspace}

    def _argument(self, argument: Argument) -> list[Any]:
        if isinstance(argument, Operand):
            return ["tensor", argument.role, argument.port, argument.member]
        if isinstance(argument, OperandList):
            return ["list", argument.role, argument.port]
        if isinstance(argument, Workspace):
            return ["workspace", argument.offset, argument.bytes]
        return ["null"] if argument is None else ["constant", *self._blob(argument)]

    def _blob(self, content: bytes) -> list[int]:
        if content not in self.blobs:
            self.blobs[content] = [self._end, len(content)]
            self._end += len(content)
        return self.blobs[content]


class _Reader:
    """Raises ValueError, or another of the errors that parse_model catches, for what _Writer cannot have written."""

    def __init__(self, blobs: memoryview) -> None:
        self._blobs = blobs

    def model(self, data: Json) -> OfflineModel:
        attributes = tuple(map(_attribute, data["attributes"]))
        values = tuple(each.convert(said["value"]) for each, said in zip(attributes, data["attributes"], strict=True))
        ports = (tuple(map(_port, data[side])) for side in ("inputs", "outputs"))
        inputs, outputs = (
            tuple(tuple(map(self._tensor, port["tensors"])) for port in data[side]) for side in ("inputs", "outputs")
        )
        recipes = [Recipe.from_json(each, lambda span: self._blob(*span)) for each in data["recipes"]]
        model = OfflineModel(
            soc=checked_text(data["soc"]),
            prototype=Prototype(checked_text(data["type"]), next(ports), next(ports), attributes),
            call=Call(inputs, values, outputs),
            tasks=tuple(self._task(task, recipes) for task in data["tasks"]),
            workspace_bytes=_count(data["workspace_bytes"]),
            is_single_operator=bool(data["single_operator"]),
            fills={_operand(*operand[1:]): self._blob(*item) for operand, item in data["fills"]},
            shape_ranges=tuple(tuple((int(low), int(high)) for low, high in each) for each in data["shape_ranges"]),
        )
        _check_references(model)
        return model

    def _tensor(self, data: Json) -> TensorSpec:
        origin = None if data["origin_shape"] is None else tuple(map(int, data["origin_shape"]))
        value = None if data["value"] is None else self._blob(*data["value"])
        dtype = DATA_TYPES[data["dtype"]].name
        return TensorSpec(tuple(map(int, data["shape"])), dtype, checked_text(data["format"]), value, origin)

    def _task(self, data: Json, recipes: list[Recipe]) -> Task:
        steps = []
        for step in data["steps"]:
            arguments = tuple(self._argument(*each) for each in step["arguments"])
            steps.append(
                KeptStep(recipes[step["recipe"]], checked_text(step["kernel"]), _count(step["blocks"]), arguments)
            )
        inputs, outputs = self._places(data["inputs"]), self._places(data["outputs"])
        return Task(
            checked_text(data["name"]), tuple(steps), inputs, outputs, Workspace(*map(_count, data["workspace"]))
        )

    def _places(self, data: Any) -> Places:
        return tuple(tuple(self._place(*each) for each in group) for group in data)

    def _argument(self, kind: str, *fields: Any) -> Argument:
        if kind == "list":
            return OperandList(_role(fields[0]), _count(fields[1]))
        return None if kind == "null" else self._place(kind, *fields)

    def _place(self, kind: str, *fields: Any) -> Place:
        if kind == "tensor":
            return _operand(*fields)
        if kind == "workspace":
            return Workspace(*map(_count, fields))
        _require(kind == "constant", f"it has an argument of the kind {kind!r}")
        return self._blob(*fields)

    def _blob(self, offset: int, length: int) -> bytes:
        _require(_count(offset) + _count(length) <= len(self._blobs), "it refers to data past its end")
        return bytes(self._blobs[offset : offset + length])


def _check_references(model: OfflineModel) -> None:
    tensors = {"input": model.call.inputs, "output": model.call.outputs}
    places: list[Argument] = [*model.fills]
    for task in model.tasks:
        places += [task.workspace, *(place for group in (*task.inputs, *task.outputs) for place in group)]
        places += [task.placed(argument) for step in task.steps for argument in step.arguments]
    for place in places:
        if isinstance(place, Workspace):
            _require(place.offset + place.bytes <= model.workspace_bytes, "a tensor lies outside its workspace")
        elif isinstance(place, Operand | OperandList):
            members = len(tensors[place.role][place.port])
            _require(isinstance(place, OperandList) or place.member < members, "it refers to a tensor that it lacks")


def _port(data: Json) -> Port:
    _require(data["kind"] in get_args(Kind), f"it has a port of the kind {data['kind']!r}")
    return Port(checked_text(data["name"]), kind=data["kind"])


def _attribute(data: Json) -> Attribute:
    required = Attribute(checked_text(data["name"]), checked_text(data["type"]))
    return (
        required
        if data["default"] is None
        else Attribute(required.name, required.type, required.convert(data["default"]))
    )


def _operand(role: str, port: int, member: int) -> Operand:
    return Operand(_role(role), _count(port), _count(member))


def _role(value: str) -> Role:
    roles: dict[str, Role] = {"input": "input", "output": "output"}
    return roles[value]


def _count(value: Any) -> int:
    _require(type(value) is int and 0 <= value < 1 << 48, f"{value!r} is not a count")
    return int(value)


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise ValueError(problem)
