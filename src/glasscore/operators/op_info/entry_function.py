"""Calls an operator's Python entry function, which builds a kernel into kernel_meta/.

It runs in a process of its own, where `tbe` can be imported, and where one project's `impl` cannot hide another's.
"""

import importlib
import importlib.util
import inspect
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from glasscore.findings import Finding, GlasscoreError
from glasscore.findings.tracebacks import user_lines
from glasscore.operators.dtypes import PLAIN_FORMATS, unpack
from glasscore.operators.faults import OperatorError, fault
from glasscore.operators.prototype import Call, Port, Prototype, TensorSpec, snake_case
from glasscore.runtime.options import RunOptions
from glasscore.toolchain import DROP_IN_DIR, cache, cache_dir
from glasscore.toolchain.dependencies import stamp

_VENDOR_MODULES = ("tbe", "te", "topi", "impl")
# Not -m, which would let a file in the current folder hide a module.
_SCRIPT = f"import sys; sys.path[0] = sys.argv[1]; from {__name__} import main; main()"


@dataclass(frozen=True)
class _Job:
    module: Path
    entry: str
    arguments: list[Any]
    kernel_name: str


def build_with(module: Path, entry: str, prototype: Prototype, call: Call, options: RunOptions) -> Path:
    """The .json of the kernel that it built. Raises OperatorError."""
    ports = zip((*prototype.inputs, *prototype.outputs), (*call.inputs, *call.outputs), strict=True)
    arguments = [*(_argument(port, tensors) for port, tensors in ports), *map(_listed, call.attributes)]
    job = _Job(module, entry, arguments, snake_case(prototype.type))
    # The same folder for the same job, so that the build cache knows its kernel again.
    folder = cache_dir() / "tbe" / cache.digest(repr((job, options.soc)).encode() + module.read_bytes())
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    # What an earlier run left may come from other versions of the modules that this one imports.
    earlier = {path: stamp(path) for path in folder.glob("kernel_meta/*.json")}
    _run(job, folder, options)
    written = (path for path in folder.glob("kernel_meta/*.json") if stamp(path) != earlier.get(path))
    built = sorted(written, key=lambda path: (path.stem != job.kernel_name, path))
    if not built:
        message = f"{entry} in {module.name} built no kernel"
        raise fault("bad-operator", message, "it must end by calling build or compile_op", prototype.where)
    return built[0]


def _argument(port: Port, tensors: Sequence[TensorSpec]) -> Any:
    described = [*map(_description, tensors)]
    return described if port.kind == "dynamic" else next(iter(described), None)


def _description(tensor: TensorSpec) -> dict[str, Any]:
    shape = tensor.shape or (1,)
    description = {
        "shape": shape,
        "ori_shape": tensor.origin_shape or shape,
        "range": [(extent, extent) for extent in shape],
        "format": tensor.format,
        "ori_format": tensor.format if tensor.format in PLAIN_FORMATS else "NCHW" if len(shape) == 5 else "ND",
        "dtype": tensor.dtype,
    }
    return description if tensor.value is None else description | {"const_value": unpack(tensor.value, tensor.dtype)}


def _listed(value: Any) -> Any:
    return [*map(_listed, value)] if isinstance(value, tuple) else value


def _run(job: _Job, folder: Path, options: RunOptions) -> None:
    sys.stdout.flush()
    with os.fdopen(os.memfd_create("findings"), "rb") as answer:
        command = [sys.executable, "-B", "-c", _SCRIPT, str(DROP_IN_DIR), str(answer.fileno())]
        try:
            status = subprocess.run(
                command,
                input=pickle.dumps(job),
                cwd=folder,
                env=os.environ | options.environment(),
                pass_fds=[answer.fileno()],
                timeout=options.timeout or None,
            ).returncode
        except subprocess.TimeoutExpired:
            raise fault("timeout", f"{job.entry} in {job.module} did not end within {options.timeout:g} s") from None
        answer.seek(0)
        findings = answer.read()
    if findings:
        raise OperatorError(pickle.loads(findings))
    if status != 0:
        raise fault("crash", f"{job.entry} in {job.module} ended its process, with status {status}")


def main() -> None:
    job: _Job = pickle.load(sys.stdin.buffer)
    try:
        _call(job)
    except Exception as error:
        findings = error.findings if isinstance(error, GlasscoreError) else [finding_of(error, job.entry)]
        with os.fdopen(int(sys.argv[2]), "wb") as answer:
            pickle.dump(findings, answer)


def _call(job: _Job) -> None:
    function = getattr(_import(job.module), job.entry, None)
    if not callable(function):
        advice = "name the entry function with opInterface.value"
        raise fault("bad-operator", f"{job.module} has no function named {job.entry}", advice)
    if "kernel_name" in inspect.signature(function).parameters:
        function(*job.arguments, kernel_name=job.kernel_name)
    else:
        function(*job.arguments, job.kernel_name)


def _import(path: Path) -> Any:
    """As a member of the package `impl`, if it is one."""
    sys.path.append(str(path.parent))
    for package in (folder for folder in path.parents[:2] if folder.name == "impl"):
        sys.path.append(str(package.parent))
        return importlib.import_module(".".join(path.relative_to(package.parent).with_suffix("").parts))
    spec = importlib.util.spec_from_file_location(f"impl_{path.stem}", path)
    assert spec is not None
    assert spec.loader is not None
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def finding_of(error: Exception, subject: str) -> Finding:
    """For an exception from a user's Python, at the innermost of their lines."""
    own = user_lines(error)
    if isinstance(error, ImportError) and (error.name or "").partition(".")[0] in _VENDOR_MODULES:
        return Finding("unsupported", "error", f"glasscore lacks a part of TBE: {error}", "", own, fatal=True)
    message = f"{subject} raised {type(error).__name__}: {error}"
    return Finding("bad-operator", "error", message, "", own, fatal=True)
