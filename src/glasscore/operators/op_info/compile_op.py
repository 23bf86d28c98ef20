"""`compile_op`: one Ascend C file becomes kernel_meta/NAME.{cpp,o,json}, for an op-info file to name."""

import base64
import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from glasscore.dsl.compiler import check_kernel_name
from glasscore.dsl.errors import error, unsupported
from glasscore.dsl.kernel_meta import write_kernel
from glasscore.operators.ascendc.sources import code_of
from glasscore.operators.ascendc.tiling_structs import padded
from glasscore.operators.dtypes import DATA_TYPES, pack
from glasscore.operators.faults import fault
from glasscore.operators.recipes import Recipe
from glasscore.runtime.launch import CompileError
from glasscore.runtime.options import RunOptions
from glasscore.runtime.recorder import append_to_record
from glasscore.toolchain import BuildError

FORMAT = 1
_KEY = "glasscore_ascendc"
_EXTRA_PARAMETERS = ("workspace", "tiling")  # In this order, after the tensors
_SYSTEM_WORKSPACE_BYTES = 16 << 20  # The most that any chip puts before the kernel's own


@dataclass(frozen=True)
class CompiledKernel:
    entry: str
    tensors: tuple[str, ...]
    extras: tuple[str, ...]  # Those of _EXTRA_PARAMETERS that it takes
    block_dim: int
    workspace_bytes: int
    tiling: str  # In hexadecimal
    tiling_key: int
    recipe: Recipe

    @staticmethod
    def read(description: Path) -> "CompiledKernel | None":
        """None if `compile_op` did not write it. Raises OperatorError."""
        try:
            fields = json.loads(description.read_bytes()).get(_KEY)
            if fields is None:
                return None
            if (version := fields.pop("format")) > FORMAT:
                message = f"{description} has format {version}, and this glasscore reads formats up to {FORMAT}"
                raise fault("usage", message, "upgrade glasscore, or build the kernel again")
            bytes.fromhex(fields["tiling"])
            recipe = Recipe.from_json(fields["recipe"], partial(base64.b64decode, validate=True))
            return CompiledKernel(**fields | {"recipe": recipe})
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            raise fault("usage", f"{description} is damaged", "build the kernel again") from None

    @property
    def tiling_data(self) -> bytes:
        return bytes.fromhex(self.tiling)

    def description(self) -> dict[str, Any]:
        recipe = self.recipe.to_json(lambda content: base64.b64encode(content).decode())  # Sources have any encoding
        own = {"format": FORMAT, **vars(self), "recipe": recipe}
        return {"kernelName": self.entry, "blockDim": self.block_dim, _KEY: own}


def compile_op(
    source: str | os.PathLike[str],
    entry: str,
    *vendor_arguments: object,
    name: str | None = None,
    block_dim: int = 1,
    tiling: Mapping[str, Any] | bytes = b"",
    tiling_key: int = 0,
    workspace_bytes: int = 0,
    defines: Mapping[str, object] | None = None,
) -> None:
    """`tiling` is the bytes of the kernel's own struct, or the fields of one for GET_TILING_DATA.

    An int is a uint32_t, a float is a float, and a NumPy scalar keeps its type. The files are named `name`, or `entry`.
    """
    if vendor_arguments:
        advice = "give compile_op(FILE, KERNEL, block_dim=..., tiling={...}), or load the project that has the OpDef"
        raise unsupported("glasscore's compile_op does not take the vendor's internal descriptions", advice)
    name, path = name or entry, Path(source).absolute()
    check_kernel_name(name)
    tensors, extras = _parameters(path, entry)
    declaration, data = _tiling_struct(tiling) if isinstance(tiling, Mapping) else ("", bytes(tiling))
    workspace = len(tensors) + (0 if "workspace" in extras else len(extras))  # Or no parameter
    text = "".join(f"{line}\n" for line in _wrapper(path, declaration, defines or {}, workspace, int(tiling_key)))
    reserved = int(workspace_bytes) + _SYSTEM_WORKSPACE_BYTES if workspace_bytes else 0
    kernel = partial(
        CompiledKernel, entry, tensors, extras, int(block_dim), reserved, padded(data).hex(), int(tiling_key)
    )
    options = RunOptions.inherited().for_build()
    options = replace(options, include_dirs=[path.parent, *options.include_dirs])
    try:
        write_kernel(
            Path("kernel_meta").absolute(), name, text, options, lambda module: kernel(Recipe.of(module)).description()
        )
    except BuildError as failure:
        append_to_record(failure.findings)
        raise CompileError(failure.findings) from None


def _parameters(path: Path, entry: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names of the tensors, and the extras that follow them."""
    if not path.is_file():
        raise error(f"there is no file {path}", code="usage")
    match = re.search(rf"__global__[^;{{]*?\b{re.escape(entry)}\s*\(([^()]*)\)", code_of(path))
    if not match:
        raise error(f"{path.name} defines no kernel named {entry}", code="usage")
    written = [each.strip() for each in match[1].split(",")]
    for each in (each for each in written if not re.search(r"GM_ADDR|\*", each)):
        advice = "pass numbers in the tiling data, and read them with GET_TILING_DATA"
        raise error(f"an operator's kernel takes only GM_ADDR, but {entry} takes `{each}`", advice, code="usage")
    names = [re.findall(r"\w+", each)[-1] for each in written]
    extras: list[str] = []
    for extra in reversed(_EXTRA_PARAMETERS):
        if names and extra in names[-1].lower():
            extras.insert(0, extra)
            names.pop()
    return tuple(names), tuple(extras)


def _tiling_struct(fields: Mapping[str, Any]) -> tuple[str, bytes]:
    members, data = [], b""
    for name, value in fields.items():
        check_kernel_name(name)
        dtype = str(getattr(value, "dtype", "float32" if isinstance(value, float) else "uint32"))
        if dtype not in DATA_TYPES or not hasattr(value, "__float__") or getattr(value, "shape", ()) != ():
            raise error(f"the tiling field {name} must be one number, not {value!r}", code="usage")
        if isinstance(value, int) and not 0 <= value < 1 << 32:
            raise error(
                f"the tiling field {name} is a uint32_t: {value} does not fit", "give a NumPy scalar", code="usage"
            )
        item = pack([value], dtype)
        members.append(f"{DATA_TYPES[dtype].kernel_type} {name};")
        data += bytes(-len(data) % len(item)) + item
    return f"struct GlasscoreRegisteredTiling {{ {' '.join(members)} }};", data


def _wrapper(path: Path, declaration: str, defines: Mapping[str, object], workspace: int, key: int) -> Iterator[str]:
    for macro, value in defines.items():
        check_kernel_name(macro)
        yield f"#define {macro} {int(value) if isinstance(value, bool) else value}"
    yield "#define GLASSCORE_OPERATOR_KERNEL"
    yield f"#define GLASSCORE_WORKSPACE_PARAMETER {workspace}"
    yield "#define GLASSCORE_DEFAULT_TILING GlasscoreRegisteredTiling"
    yield f"#define TILING_KEY_VAR {key}UL"
    yield "#include <glasscore/operators/kernel_prelude.h>"
    yield declaration
    yield f"#include <{path.name}>"
