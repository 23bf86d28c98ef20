"""From a graph to an offline model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from glasscore.dsl.ir import dtypes, ops
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.program import Program
from glasscore.findings import Finding, GlasscoreError
from glasscore.models.folding import data_of
from glasscore.models.graph.fusion import groups_of
from glasscore.models.graph.memory import Buffer, place
from glasscore.models.graph.nodes import Graph, Node, Value, readers_of
from glasscore.models.graph.rewrites import with_biases_folded, without_unused
from glasscore.models.kernels import schedule, step_of, steps_of
from glasscore.models.library.catalog import placeholder
from glasscore.models.offline import Keeper, OfflineModel, Place, Task
from glasscore.models.terms import Term, blocked_dims
from glasscore.operators.dtypes import DATA_TYPES, unpack
from glasscore.operators.faults import OperatorError, fault
from glasscore.operators.plan import Operand, Step, Workspace
from glasscore.operators.prototype import Call, Port, Prototype, TensorSpec
from glasscore.runtime.options import RunOptions

_MOST_TYPES_IN_NAME = 4
_LONGEST_NAME = 120


@dataclass(frozen=True)
class _Storage:
    """How a value lies in memory between two kernels."""

    dtype: str
    blocked: str = ""

    def dims_of(self, value: Value) -> tuple[int, ...]:
        return blocked_dims(value.shape, self.blocked) if self.blocked else value.shape


@dataclass
class _Work:
    """A task whose tensors have no places yet. It has either a program or steps."""

    name: str
    inputs: list[list[Value]]
    outputs: list[Value]
    workspace_bytes: int
    program: Program | None = None
    kernel: str = ""  # The name to give the program
    steps: list[Step] = field(default_factory=list)


def lower(graph: Graph, options: RunOptions, *, half_products: bool, input_format: str) -> OfflineModel:
    """Each output must be a node's, and no other output's. Raises GlasscoreError, with every node that fails."""
    graph = with_biases_folded(without_unused(graph))
    scheduler = _Scheduler(graph, options, half_products)
    works, findings = [], []
    for group in groups_of(graph.nodes):
        try:
            works.append(scheduler.fused(group) if group[0].built_in else scheduler.custom(group[0]))
        except GlasscoreError as error:
            findings += [replace(each, message=f"{_title(group)}: {each.message}") for each in error.findings]
    if findings:
        raise OperatorError(findings)
    _build(works, options)
    tasks, workspace_bytes = _placed(graph, works, scheduler)
    if workspace_bytes > options.chip.memory_bytes:
        raise fault(
            "usage", f"the model needs {workspace_bytes:,} bytes, and the chip has {options.chip.memory_bytes:,}"
        )
    prototype = Prototype(graph.name, tuple(map(Port, graph.inputs)), tuple(map(Port, graph.outputs)))
    inputs = tuple((TensorSpec(value.shape, value.dtype, input_format),) for value in graph.inputs.values())
    outputs = tuple((TensorSpec(value.shape, value.dtype, "ND"),) for value in graph.outputs.values())
    call, warnings = Call(inputs, (), outputs), tuple(scheduler.warnings)
    return OfflineModel(options.chip.name, prototype, call, tasks, workspace_bytes, warnings=warnings)


def _title(nodes: Sequence[Node]) -> str:
    types: dict[str, list[str]] = {}
    for node in nodes:
        types.setdefault(node.name, []).append(node.type)
    return "node " + ", ".join(f"{name} ({', '.join(dict.fromkeys(each))})" for name, each in types.items())


class _Scheduler:
    """Takes the groups in their order, since each decides how its outputs are stored."""

    def __init__(self, graph: Graph, options: RunOptions, half_products: bool) -> None:
        self._options, self._half_products = options, half_products
        self._readers, self._results = readers_of(graph.nodes), set(graph.outputs.values())
        self.warnings: list[Finding] = []
        self._storage: dict[Value, _Storage] = {}

    def storage_of(self, value: Value) -> _Storage:
        return self._storage.get(value, _Storage(value.dtype))

    def custom(self, node: Node) -> _Work:
        plan = node.operator.plan(node.call())
        self.warnings += plan.warnings
        fills = [self._filling(operand, node.outputs[operand.port], item) for operand, item in plan.fills.items()]
        return _Work(_title([node]), node.inputs, node.outputs, plan.workspace_bytes, steps=[*fills, *plan.steps])

    def fused(self, group: Sequence[Node]) -> _Work:
        terms: dict[Value, Term] = {}
        sources: dict[Tensor, Value] = {}
        for node in group:
            assert node.built_in
            for value in (value for value in node.sources() if value not in terms):
                stored = self._stored_term(value)
                sources[stored.tensor], terms[value] = value, stored.astype(value.dtype)
            inputs = [[terms[value] for value in values] for values in node.inputs]
            if node.pattern == "product":
                inputs[:2] = [[*map(self._rounded, operand)] for operand in inputs[:2]]
            terms |= zip(node.outputs, node.built_in.apply(inputs, node.attributes), strict=True)
        made = (value for node in group for value in node.outputs)
        outputs = [value for value in made if value in self._results or set(self._readers[value]).difference(group)]
        results = [self._store(value, terms[value], group) for value in outputs]
        program, tensors = schedule(results, "fused", self._options.chip)
        inputs_read = [[sources.get(tensor) or Value.constant(np.asarray(data_of(tensor)))] for tensor in tensors]
        return _Work(_title(group), inputs_read, outputs, int(program.workspace_bytes), program, _kernel_name(group))

    def _stored_term(self, value: Value) -> Term:
        if value.data is not None:
            return value.term()
        storage = self.storage_of(value)
        return Term(placeholder(storage.dims_of(value), storage.dtype), value.shape, storage.blocked)

    def _rounded(self, term: Term) -> Term:
        return term.astype("float16").astype("float32") if self._half_products and term.dtype == "float32" else term

    def _store(self, value: Value, term: Term, group: Sequence[Node]) -> Tensor:
        readers = [node for node in self._readers[value] if node not in group]
        if value in self._results or not all(node.built_in for node in readers):
            return term.plain
        only_multiplied = all(node.pattern == "product" and [value] not in node.inputs[2:] for node in readers)
        if self._half_products and term.dtype == "float32" and (term.blocked or only_multiplied):
            term = term.astype("float16")
        self._storage[value] = _Storage(term.dtype, term.blocked)
        return term.tensor

    def _filling(self, operand: Operand, value: Value, item: bytes) -> Step:
        filled = ops.fill(unpack(item, value.dtype)[0], [value.size], dtypes.canonical(value.dtype))
        return step_of(schedule([filled], "MemSet", self._options.chip).program, [operand], self._options)


def _kernel_name(group: Sequence[Node]) -> str:
    """The types of its operators, then the name of the one that does the most."""
    working = [node for node in group if node.pattern != "view"] or group
    types = list(dict.fromkeys(node.type for node in working))[:_MOST_TYPES_IN_NAME]
    return f"{'_'.join(types)}__{'_'.join(re.findall('[A-Za-z0-9]+', working[0].name))}"[:_LONGEST_NAME]


def _build(works: Sequence[_Work], options: RunOptions) -> None:
    named: dict[str, _Work] = {}
    launches = {}
    for work in works:
        if work.program:
            name = work.kernel if work.kernel not in named else f"{work.kernel}__{len(named)}"
            inputs = [Operand("input", port) for port in range(len(work.inputs))]
            outputs = [Operand("output", port) for port in range(len(work.outputs))]
            named[name], launches[name] = work, (work.program, [*inputs, *outputs])
    for name, step in steps_of(launches, options).items():
        named[name].steps.append(step)


def _placed(graph: Graph, works: Sequence[_Work], scheduler: _Scheduler) -> tuple[tuple[Task, ...], int]:
    own: dict[Value, Place] = {value: Operand("input", at) for at, value in enumerate(graph.inputs.values())}
    own |= {value: Operand("output", at) for at, value in enumerate(graph.outputs.values())}
    buffers: dict[Value, Buffer] = {}
    scratches = []
    for index, work in enumerate(works):
        # A user's kernel gets memory that nothing has written, so that the checks see what it leaves out.
        first = index if work.program else 0
        scratches.append(Buffer(work.workspace_bytes, first, index))
        for value in (value for group in work.inputs for value in group if value in buffers):
            buffers[value].last = index
        for value in (value for value in work.outputs if value not in own):
            storage = scheduler.storage_of(value)
            buffers[value] = Buffer(DATA_TYPES[storage.dtype].bytes_of(storage.dims_of(value)), first, index)
    total = place([*buffers.values(), *scratches])

    def place_of(value: Value) -> Place:
        if value in buffers:
            return Workspace(buffers[value].offset, buffers[value].bytes)
        return own[value] if value in own else np.asarray(value.data).tobytes()

    keeper = Keeper()
    tasks = (
        Task(
            work.name,
            keeper.keep(work.steps),
            tuple(tuple(map(place_of, group)) for group in work.inputs),
            tuple((place_of(value),) for value in work.outputs),
            Workspace(scratch.offset, scratch.bytes),
        )
        for work, scratch in zip(works, scratches, strict=True)
    )
    return tuple(tasks), total
