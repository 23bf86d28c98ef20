"""auto_schedule and build."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from glasscore.dsl import kernel_meta
from glasscore.dsl.api import checks
from glasscore.dsl.api.platform import current_chip
from glasscore.dsl.compiler import compile_graph
from glasscore.dsl.errors import error, unsupported
from glasscore.dsl.ir import ops
from glasscore.dsl.ir.graph import Operation, Tensor
from glasscore.dsl.options import Overrides
from glasscore.dsl.program import Program

_interception: ContextVar[tuple[Mapping[str, int], list[Program]] | None] = ContextVar("interception", default=None)


@dataclass(frozen=True)
class Schedule:
    """The results to compute. The passes run in `build`, which knows the kernel's arguments."""

    outputs: tuple[Tensor, ...]

    def __getitem__(self, tensor: object) -> None:
        raise unsupported(
            "scheduling by hand is not modelled", "use auto_schedule, or take over the .cpp that it writes"
        )


class Target:
    """A context manager, as in `with tvm.target.cce():`. The chip comes from the platform, not from here."""

    def __init__(self, target: Any = "cce", host: Any = None) -> None:
        self.kind = target

    def __enter__(self) -> "Target":
        return self

    def __exit__(self, *exception: object) -> None:
        return None


def flattened(items: Any) -> Iterator[Any]:
    if isinstance(items, list | tuple):
        for item in items:
            yield from flattened(item)
    else:
        yield items


def auto_schedule(outs: Any, option: Any = None) -> Schedule:
    return Schedule(
        tuple(checks.tensor(each.tensor if isinstance(each, Operation) else each) for each in flattened(outs))
    )


def arguments_of(schedule: Any, tensor_list: Any) -> list[Tensor]:
    schedules = list(flattened(schedule))
    if not all(isinstance(each, Schedule) for each in schedules) or not schedules:
        raise error("build needs what auto_schedule returned")
    if len(schedules) > 1:
        raise unsupported(
            "a kernel of several schedules is not modelled", "build one for each case that classify gives"
        )
    tensors = [each for each in flattened(tensor_list) if each is not None]
    for output in schedules[0].outputs:
        if output not in tensors:
            raise error(f"the result {output.name} was scheduled, but is missing from tensor_list")
    # A function that changes nothing gives back its argument, so a result may be an input or another result.
    repeated = [each in schedules[0].outputs and each in tensors[:at] for at, each in enumerate(tensors)]
    return [ops.alias(each) if again else each for each, again in zip(tensors, repeated, strict=True)]


def _print_ir(title: str, text: Callable[[], str]) -> None:
    print(f"# after {title}\n{text()}\n")


@contextlib.contextmanager
def intercepting(overrides: Mapping[str, int]) -> Iterator[list[Program]]:
    """Inside, `build` adds these to its overrides, and puts its program in the list instead of kernel_meta/."""
    programs: list[Program] = []
    token = _interception.set((overrides, programs))
    try:
        yield programs
    finally:
        _interception.reset(token)


def build(sch: Any, config_map: Mapping[str, Any] | None = None) -> None:
    """Writes kernel_meta/NAME.cpp, .o and .json. Keys that it does not know are ignored."""
    config = config_map or {}
    if "tensor_list" not in config:
        raise error("build needs tensor_list in its config", "list the inputs, then the results of the computation")
    tensors, name = arguments_of(sch, config["tensor_list"]), config.get("name", "cce_op")
    imposed, intercepted = _interception.get() or ({}, None)
    try:
        overrides = Overrides(**{**config.get("overrides", {}), **imposed})
    except TypeError as mistake:
        raise error(f"overrides takes {', '.join(vars(Overrides()))}: {mistake}", code="usage") from None
    program = compile_graph(tensors, name, current_chip(), overrides, _print_ir if config.get("print_ir") else None)
    if intercepted is not None:
        intercepted.append(program)
    elif config.get("need_build", True):
        kernel_meta.write(program, Path("kernel_meta").absolute())
