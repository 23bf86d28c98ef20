"""Turns a built DSL kernel into an Ascend C operator project."""

import re
import tempfile
from pathlib import Path

from glasscore.dsl.api.platform import short_name
from glasscore.dsl.ir.sizes import Size
from glasscore.dsl.program import Argument, Program
from glasscore.operators.faults import fault
from glasscore.operators.prototype import Attribute, Port, Prototype, snake_case
from glasscore.operators.scaffold import TEMPLATES, template_environment, write_project

_OPERATORS = {"product": " * ", "sum": " + ", "step": " == "}


def export(program: Program, folder: Path, op_type: str) -> None:
    """Writes the whole project or nothing. Raises OperatorError."""
    if not re.fullmatch(r"[A-Z][A-Za-z0-9]*", op_type):
        raise fault("usage", f"{op_type!r} cannot be an operator's type", "use letters and digits, as in AddCustom")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise fault("usage", f"{folder} is there already", "remove it, or choose another folder with --out")
    inputs = [each for each in program.arguments if not each.is_output]
    outputs = [each for each in program.arguments if each.is_output]
    variables = {each.arguments[0]: each for each in program.variables}
    shown = {
        name: (at, each, axis) for at, each in reversed([*enumerate(inputs)]) for name, axis in each.variables.items()
    }
    attributes = tuple(
        Attribute(name, "int" if each.dtype == "int64" else "float")
        for name, each in variables.items()
        if name not in shown
    )
    prototype = Prototype(op_type, (*map(_port, inputs),), (*map(_port, outputs),), attributes)

    name = snake_case(op_type)
    environment = template_environment(TEMPLATES / "export")
    environment.filters["formula"] = _formula
    environment.globals |= {"op": prototype, "name": name, "program": program, "inputs": inputs, "outputs": outputs}
    environment.globals |= {"variables": variables, "shown": shown}
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "project")
        write_project(draft, [prototype], [short_name(program.soc).lower()], adding=False, aclnn_only=False)
        host = draft / f"op_host/{name}.cpp"
        skeleton = host.read_text(encoding="utf-8")
        texts = {
            host: environment.get_template("host.cpp.jinja").render(
                rest=skeleton[skeleton.index("static graphStatus InferDataType") :]
            ),
            draft / f"op_kernel/{name}_tiling.h": environment.get_template("tiling.h.jinja").render(),
            draft / f"op_kernel/{name}.cpp": _kernel(program, op_type, inputs + outputs),
        }
        for path, text in texts.items():
            path.write_text(text, encoding="utf-8")
        draft.replace(folder)


def _port(argument: Argument) -> Port:
    return Port(argument.name, (argument.dtype,), ("ND",))


def _formula(size: Size) -> str:
    if isinstance(size, int):
        return str(size)
    if size.function == "variable":
        return f"given.{size.arguments[0]}Value"
    parts = [*map(_formula, size.arguments)]
    if size.function in _OPERATORS:
        return f"({_OPERATORS[size.function].join(parts)})"
    if size.function == "quotient":
        return f"Quotient({', '.join(parts)})"
    return f"std::{size.function}<int64_t>({{{', '.join(parts)}}})"


def _kernel(program: Program, op_type: str, arguments: list[Argument]) -> str:
    """The source, with the signature and the tiling data that an operator's kernel has."""
    name, tiling = snake_case(op_type), f"{op_type}TilingData"
    parameters = ", ".join(
        f"GM_ADDR {each}Addr" for each in (*(each.name for each in arguments), "workspace", "tiling")
    )
    opening = [f"void {name}({parameters})", "{", f"    REGISTER_TILING_DEFAULT({tiling});"]
    opening += ["    GET_TILING_DATA(tiling, tilingAddr);"] * bool(program.tiling)
    opening += ["    GM_ADDR workspace = GetUserWorkspace(workspaceAddr);"] * (program.workspace_bytes != 0)
    source, found = re.subn(
        rf"void {program.entry}\([^)]*\)\s*\{{", "\n".join(opening), program.source.replace("\r\n", "\n")
    )
    if found != 1:
        raise fault("usage", f"{program.name}.cpp no longer defines {program.entry}", "build the operator again")
    source = re.sub(r"struct Tiling \{.*?\};", f"using Tiling = {tiling};", source, count=1, flags=re.DOTALL)
    return source.replace(
        '#include "kernel_operator.h"\n', f'#include "kernel_operator.h"\n#include "{name}_tiling.h"\n', 1
    )
