"""Writes the projects of `glasscore new` from the folders of starters/."""

from pathlib import Path

from glasscore.operators.faults import fault
from glasscore.operators.prototype import Port, Prototype, custom_type, snake_case
from glasscore.operators.scaffold import template_environment, write_files, write_project

_STARTERS = Path(__file__).with_name("starters")
# Each template's folders, with their places in the project. A later folder's file replaces an earlier one's.
_LAYERS = {
    "kernel": {"common": ".", "data": ".", "program": ".", "kernel": "."},
    "matmul": {"common": ".", "data": ".", "program": ".", "matmul": "."},
    "operator": {"common": ".", "data": "AclNNInvocation", "operator": "."},
    "dsl": {"common": ".", "dsl": "."},
}
_UNITS = ("ascend910b", "ascend910_93", "ascend310b")


def start_project(folder: Path, template: str) -> str:
    """Returns the operator's type. Overwrites nothing. Raises OperatorError, and OSError."""
    if folder.is_symlink() and not folder.exists():
        raise fault("usage", f"{folder} is a link to nothing", "remove it, or choose another name")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise fault("usage", f"{folder} is there already", "choose another name, or an empty folder")
    op_type = custom_type(folder.resolve().name)
    name = snake_case(op_type)
    environment = template_environment(_STARTERS)
    environment.globals |= {"type": op_type, "name": name, "template": template}
    if template == "operator":
        environment.globals["prototype"] = _write_operator(folder, op_type)

    texts = {}
    for layer, place in _LAYERS[template].items():
        for file in sorted((_STARTERS / layer).rglob("*.jinja")):
            path = Path(place, str(file.relative_to(_STARTERS / layer).with_suffix("")).replace("NAME", name))
            source = environment.get_template(str(file.relative_to(_STARTERS)))
            texts[str(path)] = source.render(depth=len(path.parents) - 1)
    write_files(folder, texts)
    return op_type


def _write_operator(folder: Path, op_type: str) -> str:
    """Writes what msopgen would. Returns the host code that follows the tiling function."""
    x, y, z = (Port(name, ("float16", "float32"), ("ND", "ND")) for name in "xyz")
    write_project(folder, [Prototype(op_type, (x, y), (z,))], _UNITS, adding=False, aclnn_only=False)
    host = (folder / f"op_host/{snake_case(op_type)}.cpp").read_text(encoding="utf-8")
    return host[host.index("namespace ge {") :].rstrip()
