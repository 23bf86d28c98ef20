"""An offline model as data: its tensors, and the launches that compute them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from glasscore.chips import Chip, find_chip
from glasscore.findings import Finding
from glasscore.operators.faults import fault
from glasscore.operators.plan import Argument, Operand, Plan, Step, Workspace
from glasscore.operators.prototype import Call, Operands, Prototype
from glasscore.operators.recipes import Recipe
from glasscore.runtime.options import RunOptions

Place = Operand | Workspace | bytes  # One of the model's own tensors, a part of its workspace, or a constant
Places = tuple[tuple[Place, ...], ...]  # By port, as Operands
ShapeRange = tuple[tuple[int, int], ...]  # For each axis the least and the most; a most of -1 is no limit
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class KeptStep:
    recipe: Recipe
    kernel: str
    block_dim: int
    arguments: tuple[Argument, ...]


@dataclass(frozen=True)
class Task:
    """One operator, or several that are fused. The arguments of its steps mean its own tensors and workspace."""

    name: str
    steps: tuple[KeptStep, ...]
    inputs: Places
    outputs: Places
    workspace: Workspace

    def placed(self, argument: Argument) -> Argument:
        """The argument in terms of the whole model."""
        if isinstance(argument, Operand):
            return (self.inputs if argument.role == "input" else self.outputs)[argument.port][argument.member]
        if isinstance(argument, Workspace):
            return Workspace(self.workspace.offset + argument.offset, argument.bytes)
        return argument


@dataclass(frozen=True)
class OfflineModel:
    """Only a single operator has dynamic ports and fills. If its shapes are open, it has no task."""

    soc: str
    prototype: Prototype
    call: Call
    tasks: tuple[Task, ...]
    workspace_bytes: int = 0
    is_single_operator: bool = False
    fills: Mapping[Operand, bytes] = field(default_factory=dict)
    shape_ranges: tuple[ShapeRange, ...] = ()  # For each input, then each output; empty for no limits
    warnings: tuple[Finding, ...] = ()  # Of its conversion. The file does not keep them.

    @property
    def weight_bytes(self) -> int:
        places = {place for task in self.tasks for group in task.inputs for place in group}
        return sum(len(place) for place in places if isinstance(place, bytes))

    @property
    def is_open(self) -> bool:
        """Whether its kernel can be chosen only when it is called."""
        return not self.tasks

    def check_chip(self, chip: Chip) -> None:
        """A launch's blocks and tiles were chosen for the cores and the memories of the model's chip."""
        own = find_chip(self.soc)
        if any(
            getattr(own, name) != getattr(chip, name) for name in ("arch", "cube_cores", "vector_cores", "capacity")
        ):
            message = f"the model {self.prototype.type} was converted for the {own.name}, not for the {chip.name}"
            raise fault("not-on-chip", message, f"run it with --soc {own.name}, or convert it again")

    def plans(self, options: RunOptions) -> list[Plan]:
        """One for each task. Builds whatever is not in the cache. Raises GlasscoreError."""
        self.check_chip(options.chip)
        if self.is_open:
            advice = "call it through aclopExecuteV2, or convert it with fixed shapes and constants"
            raise fault("usage", f"the model of {self.prototype.type} leaves a shape or a value open", advice)
        recipes = list(dict.fromkeys(step.recipe for task in self.tasks for step in task.steps))
        modules = dict(zip(recipes, in_parallel(lambda each: each.build(options), recipes, options), strict=True))
        plans = []
        for task in self.tasks:
            steps = tuple(
                Step(modules[each.recipe], each.kernel, each.block_dim, each.arguments) for each in task.steps
            )
            warnings = tuple(warning for step in steps for warning in step.module.warnings)
            plans.append(Plan(steps, task.workspace.bytes, self.fills, warnings))
        return plans

    def plan(self, options: RunOptions) -> Plan:
        """The whole model as one call. Parts of the workspace that are unequal never pass data to each other."""
        pairs = list(zip(self.tasks, self.plans(options), strict=True))
        steps = tuple(
            replace(step, arguments=tuple(map(task.placed, step.arguments)))
            for task, plan in pairs
            for step in plan.steps
        )
        warnings = dict.fromkeys(warning for _, plan in pairs for warning in plan.warnings)
        return Plan(steps, self.workspace_bytes, self.fills, tuple(warnings))


class Keeper:
    """Turns steps into kept ones. Steps of one module share a recipe."""

    def __init__(self) -> None:
        self._recipes: dict[Path, Recipe] = {}

    def keep(self, steps: Iterable[Step]) -> tuple[KeptStep, ...]:
        kept = []
        for step in steps:
            if step.module.path not in self._recipes:
                self._recipes[step.module.path] = Recipe.of(step.module)
            kept.append(KeptStep(self._recipes[step.module.path], step.kernel, step.block_dim, step.arguments))
        return tuple(kept)


def own_places(call: Call) -> tuple[Places, Places]:
    """Of a task that is the whole model."""

    def members(operands: Operands) -> list[tuple[int, range]]:
        return [(port, range(len(group))) for port, group in enumerate(operands)]

    inputs = tuple(tuple(Operand("input", port, at) for at in each) for port, each in members(call.inputs))
    outputs = tuple(tuple(Operand("output", port, at) for at in each) for port, each in members(call.outputs))
    return inputs, outputs


def in_parallel(work: Callable[[_Item], _Result], items: Sequence[_Item], options: RunOptions) -> list[_Result]:
    pool = ThreadPoolExecutor(options.jobs)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)
