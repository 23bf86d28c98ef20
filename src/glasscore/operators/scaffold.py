"""Writes the files of a new operator project, as `msopgen gen` does."""

import keyword
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from glasscore.operators.dtypes import DATA_TYPES
from glasscore.operators.faults import fault
from glasscore.operators.prototype import Attribute, Prototype, snake_case

TEMPLATES = Path(__file__).with_name("templates")
_NAMES_IN_IMPL = ("dsl", "tvm", "inputs", "kernel_name", "list", "tuple")


def write_project(
    folder: Path, prototypes: Sequence[Prototype], units: Sequence[str], *, adding: bool, aclnn_only: bool = False
) -> None:
    """Overwrites nothing. With `aclnn_only` it builds a library and no installer. Raises OperatorError."""
    environment = _environment()
    texts = {}
    for prototype in prototypes:
        for place, template in _operator_files(snake_case(prototype.type)):
            values = {"op": prototype, "name": snake_case(prototype.type), "units": units}
            texts[place] = environment.get_template(template).render(values, parameters=_parameters(prototype))
    _refuse_to_overwrite(folder, texts)
    for template in environment.list_templates(filter_func=lambda name: name.startswith("project/")):
        place = template.removeprefix("project/").removesuffix(".jinja")
        if not (folder / place).exists():
            texts[place] = environment.get_template(template).render(
                units=units, aclnn_only=aclnn_only, install_path=_install_path()
            )
        elif not adding:
            raise _has_a_project(folder)
    write_files(folder, texts)


def write_tbe_project(folder: Path, prototypes: Sequence[Prototype], units: Sequence[str], *, adding: bool) -> None:
    """Overwrites nothing. Raises OperatorError."""
    environment = _environment()
    texts: dict[str, str] = {}
    for prototype in prototypes:
        name = snake_case(prototype.type)
        files = {
            f"op_proto/{name}.h": "op_proto.h",
            f"op_proto/{name}.cc": "op_proto.cc",
            f"tbe/impl/{name}.py": "impl.py",
        }
        files |= {f"tbe/op_info_cfg/ai_core/{unit}/{name}.ini": "op_info.ini" for unit in units}
        values = {"op": prototype, "name": name, "arguments": _python_parameters(prototype)}
        texts |= {place: environment.get_template(f"tbe/{file}.jinja").render(values) for place, file in files.items()}
    _refuse_to_overwrite(folder, texts)
    if not (folder / "build.sh").exists():
        texts["build.sh"] = environment.get_template("tbe/build.sh.jinja").render()
    elif not adding:
        raise _has_a_project(folder)
    write_files(folder, texts)


def _refuse_to_overwrite(folder: Path, places: Iterable[str]) -> None:
    for place in (place for place in places if (folder / place).exists()):
        raise fault("usage", f"{folder / place} is there already", "remove it, or choose another folder with -out")


def _has_a_project(folder: Path) -> Exception:
    return fault("usage", f"{folder} has a project already", "add to it with -m 1, or choose another with -out")


def write_files(folder: Path, texts: Mapping[str, str]) -> None:
    for place, text in texts.items():
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_text(text, encoding="utf-8")
        if place.endswith(".sh"):
            (folder / place).chmod(0o755)


def add_missing_headers(folder: Path, op_types: Sequence[str]) -> None:
    """Sources that are meant to be copied over a new project may count on its tiling headers."""
    for op_type in op_types:
        name = snake_case(op_type)
        if not any(folder.rglob(f"{name}_tiling.h")) and (folder / "op_kernel").is_dir():
            text = _environment().get_template("operator/tiling.h.jinja").render(op={"type": op_type}, name=name)
            (folder / f"op_kernel/{name}_tiling.h").write_text(text, encoding="utf-8")


def template_environment(folder: Path) -> jinja2.Environment:
    """For code, so nothing is escaped."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )


def _environment() -> jinja2.Environment:
    environment = template_environment(TEMPLATES)
    environment.filters |= {"dtype": lambda name: f"ge::{DATA_TYPES[name].constant}", "setter": _setter}
    environment.filters |= {"literal": _literal, "type_name": _type_name}
    return environment


def _operator_files(name: str) -> Iterator[tuple[str, str]]:
    yield f"op_host/{name}.cpp", "operator/host.cpp.jinja"
    yield f"op_kernel/{name}.cpp", "operator/kernel.cpp.jinja"
    yield f"op_kernel/{name}_tiling.h", "operator/tiling.h.jinja"


def _parameters(prototype: Prototype) -> list[str]:
    outputs = (port.name + "_ref" * (prototype.input_of(port) is not None) for port in prototype.outputs)
    return [*(port.name for port in prototype.inputs), *outputs, "workspace", "tiling"]


def _install_path() -> str:
    """The tree's counterpart of /usr/local/Ascend/latest."""
    return os.path.normpath(
        Path(os.environ.get("ASCEND_HOME_PATH", "/usr/local/Ascend/ascend-toolkit/latest"), "../../latest")
    )


def _python_parameters(prototype: Prototype) -> list[str]:
    """An output may have an input's name, and any name may be one of Python's keywords."""
    names: list[str] = []
    ports = (port.name for port in (*prototype.inputs, *prototype.outputs))
    for name in (*ports, *(each.name for each in prototype.attributes)):
        while name in (*names, *_NAMES_IN_IMPL) or keyword.iskeyword(name):
            name += "_"
        names.append(name)
    return names


def _type_name(attribute: Attribute) -> str:
    return attribute.type.title().replace("_", "")


def _setter(attribute: Attribute) -> str:
    """As in `ListInt({1, 2})`."""
    return f"{_type_name(attribute)}({'' if attribute.default is None else _literal(attribute.default)})"


def _literal(value: Any) -> str:
    if isinstance(value, tuple):
        return f"{{{', '.join(map(_literal, value))}}}"
    if isinstance(value, str):
        content = value.encode(errors="replace")
        return '"' + "".join(chr(c) if 32 <= c < 127 and chr(c) not in '"\\?' else f"\\{c:03o}" for c in content) + '"'
    if isinstance(value, float) and not math.isfinite(value):
        return repr(value).upper().replace("INF", "INFINITY")
    return str(value).lower()
