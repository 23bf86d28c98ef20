"""`compile_op`: one Ascend C file becomes kernel_meta/NAME.{cpp,o,json}, for an op-info file to name."""

import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from glasscore.dsl.compiler import check_kernel_name
from glasscore.dsl.errors import error, unsupported
from glasscore.operators.ascendc.sources import code_of
from glasscore.operators.ascendc.tiling_structs import padded
from glasscore.operators.dtypes import DATA_TYPES, pack
from glasscore.operators.faults import fault
from glasscore.operators.generated import generated_file
from glasscore.runtime.launch import CompileError
from glasscore.runtime.options import RunOptions
from glasscore.runtime.recorder import append_to_record
from glasscore.toolchain import Artifact, BuildError, build_module

FORMAT = 1
_KEY = "glasscore_ascendc"
_EXTRA_PARAMETERS = ("workspace", "tiling")  # In this order, after the tensors
_SYSTEM_WORKSPACE_BYTES = 16 << 20  # The most that any chip puts before the kernel's own


@dataclass(frozen=True)
class CompiledKernel:
    entry: str
    folder: str  # Of the user's file, from kernel_meta/
    tensors: tuple[str, ...]
    extras: tuple[str, ...]  # Those of _EXTRA_PARAMETERS that it takes
    block_dim: int
    workspace_bytes: int
    tiling: str  # In hexadecimal
    tiling_key: int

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
            return CompiledKernel(**fields)
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            raise fault("usage", f"{description} is damaged", "build the kernel again") from None

    @property
    def tiling_data(self) -> bytes:
        return bytes.fromhex(self.tiling)

    def build(self, wrapper: Path, options: RunOptions) -> Artifact:
        folder = os.path.normpath(wrapper.parent / self.folder)
        build = options.for_build()
        source = generated_file("compiled.cpp", wrapper.read_text(encoding="utf-8"))
        return build_module([source], replace(build, include_dirs=[folder, *build.include_dirs]))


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
    folder = Path("kernel_meta").absolute()
    kernel = CompiledKernel(
        entry,
        os.path.relpath(path.parent, folder),
        tensors,
        extras,
        int(block_dim),
        int(workspace_bytes) + _SYSTEM_WORKSPACE_BYTES if workspace_bytes else 0,
        padded(data).hex(),
        int(tiling_key),
    )
    text = "".join(f"{line}\n" for line in _wrapper(kernel, path, declaration, defines or {}))
    draft = generated_file("compiled.cpp", text)
    try:
        module = replace(kernel, folder=str(path.parent)).build(draft, RunOptions.inherited())
    except BuildError as failure:
        append_to_record(failure.findings)
        raise CompileError(failure.findings) from None
    description = {"binFileName": name, "binFileSuffix": ".o", "kernelName": entry, "blockDim": kernel.block_dim}
    folder.mkdir(exist_ok=True)
    shutil.copyfile(draft, folder / f"{name}.cpp")
    shutil.copyfile(module.path, folder / f"{name}.o")
    text = json.dumps(description | {_KEY: {"format": FORMAT, **asdict(kernel)}}, indent=2)
    (folder / f"{name}.json").write_text(text + "\n", encoding="ascii")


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


def _wrapper(kernel: CompiledKernel, path: Path, declaration: str, defines: Mapping[str, object]) -> Iterator[str]:
    for macro, value in defines.items():
        check_kernel_name(macro)
        yield f"#define {macro} {int(value) if isinstance(value, bool) else value}"
    workspace = len(kernel.tensors) + (0 if "workspace" in kernel.extras else len(kernel.extras))  # Or no parameter
    yield "#define GLASSCORE_OPERATOR_KERNEL"
    yield f"#define GLASSCORE_WORKSPACE_PARAMETER {workspace}"
    yield "#define GLASSCORE_DEFAULT_TILING GlasscoreRegisteredTiling"
    yield f"#define TILING_KEY_VAR {kernel.tiling_key}UL"
    yield "#include <glasscore/operators/kernel_prelude.h>"
    yield declaration
    yield f"#include <{path.name}>"
