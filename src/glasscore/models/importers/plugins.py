"""The parser plugins of installed packages, which say what operator a framework's node stands for."""

import json
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from glasscore.models.importers.foreign import ForeignNode
from glasscore.operators.ascendc.sources import SOURCE_SUFFIXES, code_of, source_files
from glasscore.operators.faults import fault
from glasscore.operators.generated import generated_file
from glasscore.operators.packages import PLUGINS
from glasscore.operators.prototype import Attribute, Prototype
from glasscore.runtime.options import RunOptions
from glasscore.toolchain import build_program

_SECONDS = 60
_FRAMEWORK_NUMBERS = {"TENSORFLOW": 3, "ONNX": 5}
_ANSWER = b"\0glasscore answer\0"  # What comes before it, the plugin printed


@dataclass(frozen=True)
class Parsed:
    type: str
    attributes: Mapping[str, Sequence[str]]  # The items of each, as text

    def attributes_for(self, prototype: Prototype) -> dict[str, Any]:
        declared = (each for each in prototype.attributes if each.name in self.attributes)
        return {each.name: _value_of(each, self.attributes[each.name]) for each in declared}


class Plugins:
    def __init__(self, packages: Sequence[Path], framework: str, options: RunOptions) -> None:
        self._framework, self._options = framework, options
        files = (file for package in packages for file in source_files(package / PLUGINS, SOURCE_SUFFIXES))
        codes = {file: code_of(file) for file in files}
        self._codes = {file: code for file, code in codes.items() if "REGISTER_CUSTOM_OP" in code and framework in code}

    def parse(self, node: ForeignNode) -> Parsed | None:
        """None if no plugin takes the node. Only one that names its type is built. Raises GlasscoreError."""
        candidates = (file for file, code in self._codes.items() if f'{node.type}"' in code)
        return next(filter(None, (self._ask(file, node) for file in candidates)), None)

    def _ask(self, file: Path, node: ForeignNode) -> Parsed | None:
        main = generated_file("plugin_main.cpp", "#include <glasscore/operators/plugin_main.h>\n")
        program = build_program([file, main], replace(self._options.for_build(), include_dirs=[file.parent]))
        command = [str(program.path), str(_FRAMEWORK_NUMBERS[self._framework])]
        request = "".join(f"{word}\0" for word in _request(node)).encode(errors="replace")
        try:
            done = subprocess.run(command, input=request, capture_output=True, timeout=_SECONDS, check=False)
        except subprocess.TimeoutExpired:
            raise fault("timeout", f"the parser plugin {file} did not end within {_SECONDS} s") from None
        printed, answered, answer = done.stdout.partition(_ANSWER)
        said = (printed + done.stderr).decode(errors="replace").strip()
        if not answered:
            raise fault("crash", f"the parser plugin {file} crashed", said)
        outcome, op_type, *words = answer.decode(errors="replace").split("\0")[:-1]
        if outcome == "refused":
            raise fault("bad-operator", f"the parser plugin {file} returned a failure for it", said)
        if outcome == "unsupported":
            raise fault("unsupported", f"glasscore does not model {words[0]}, which the parser plugin {file} uses")
        return Parsed(op_type, dict(_attributes_in(iter(words)))) if outcome == "parsed" else None


def _request(node: ForeignNode) -> Iterator[object]:
    """As glasscore/operators/plugin_main.h reads it."""
    yield from (node.origin_type, node.name.replace("\0", ""))
    for name, value in {**node.attributes, **node.plugin_attributes}.items():
        items = value if isinstance(value, list) else [value]
        if all(isinstance(item, int | float) for item in items):
            yield from (name, "numbers", len(items), *(+item for item in items))
        elif all(isinstance(item, str) and "\0" not in item for item in items):
            yield from (name, "texts", len(items), *items)


def _attributes_in(words: Iterator[str]) -> Iterator[tuple[str, list[str]]]:
    for name in words:
        yield name, [next(words) for _ in range(int(next(words)))]


def _value_of(attribute: Attribute, items: Sequence[str]) -> Any:
    readers = {"string": str, "float": float, "int": json.loads, "bool": lambda item: float(item) != 0}
    try:
        values = [readers[attribute.item_type](item) for item in items]  # type: ignore[operator]
    except ValueError:
        raise fault(
            "bad-operator", f"its parser plugin set {attribute.name}, which is {attribute.type}, to {items}"
        ) from None
    return values[0] if attribute.depth == 0 and len(values) == 1 else values
