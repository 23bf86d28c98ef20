"""The operators of a project: their own inference and tiling functions, and then their kernels."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

from glasscore.findings import Finding, Location
from glasscore.operators.ascendc import tiling_structs
from glasscore.operators.ascendc.definitions import Definition
from glasscore.operators.ascendc.sources import Sources, unit_of
from glasscore.operators.ascendc.template_keys import INVALID_KEY, Instance, TemplateKeys
from glasscore.operators.ascendc.variants import KernelBuilder, Variant
from glasscore.operators.ascendc.worker import Json, Worker, node_fields
from glasscore.operators.dtypes import dtype_numbered, pack
from glasscore.operators.faults import fault
from glasscore.operators.plan import Argument, Implementation, Operand, OperandList, Plan, Role, Step, Workspace
from glasscore.operators.prototype import MAX_RANK, Call, Operands, Port, TensorSpec
from glasscore.runtime.options import RunOptions
from glasscore.toolchain import build_program
from glasscore.toolchain.options import split_define


class Project:
    """Builds the host code, and runs the constructor of each OpDef. Raises GlasscoreError."""

    def __init__(self, sources: Sources, options: RunOptions) -> None:
        self.sources, self.options = sources, options
        build = options.for_build()
        defines = {"GLASSCORE_OPERATOR_HOST": None, **dict(map(split_define, sources.host_defines)), **build.defines}
        folders = [*dict.fromkeys(sources.host_include_dirs), *build.include_dirs]
        program = build_program(sources.host_files, replace(build, defines=defines, include_dirs=folders))
        self.warnings = program.warnings
        self.worker = Worker(program.path, options)
        said = self.worker.ask("describe", "the constructor of an OpDef")
        self.operators: dict[str, Json] = {each["type"]: each for each in said["operators"]}
        self.structs: dict[str, tiling_structs.Layout] = dict(said["structs"])
        self.template_keys = [TemplateKeys(each) for each in said["template_keys"]]

    def compile_kernels(self) -> None:
        """One variant of each, so that a build fails on a kernel that does not compile."""
        for op_type, said in self.operators.items():
            if unit_of(self.options.chip) in Definition(said).units:
                ProjectOperator(self, op_type).compile_first_variant()


def load_project(sources: Sources, options: RunOptions) -> dict[str, Callable[[], Implementation]]:
    project = Project(sources, options)
    return {op_type: partial(ProjectOperator, project, op_type) for op_type in project.operators}


class ProjectOperator(Implementation):
    def __init__(self, project: Project, op_type: str) -> None:
        self._project, chip = project, project.options.chip
        self._said = said = project.operators[op_type]
        self._definition = definition = Definition(said, unit_of(chip))
        self.prototype = definition.prototype
        where = self.prototype.where
        if unit_of(chip) not in definition.units:
            declared = f"choose one of {', '.join(definition.units)}, or " if definition.units else ""
            advice = f'{declared}add AICore().AddConfig("{unit_of(chip)}") to the OpDef'
            raise fault("not-on-chip", f"{op_type} is not declared for {chip.name}", advice, where)
        lacking = {
            "communication between cards (MC2)": said.get("communicates"),
            "OutputShapeDependOnCompute": any(extras.computed_shape for extras in definition.extras),
            "dtypes from SetOpSelectFormat": said["core"].get("selects_formats") and not self._lists_dtypes(),
        }
        for feature in (feature for feature, used in lacking.items() if used):
            raise fault("unsupported", f"glasscore does not model {feature}, which {op_type} uses", "", where)
        if not said["tiles"]:
            raise fault("bad-operator", f"{op_type} has no tiling function", "add AICore().SetTiling(...)", where)
        if not self._lists_dtypes():
            advice = "give each input and output a DataType list"
            raise fault("bad-operator", f"{op_type} has an input or an output with no dtypes", advice, where)
        self._structs = {
            name: layout for name, layout in project.structs.items() if _serves(name, op_type, project.operators)
        }

    def infer(self, call: Call) -> Operands:
        prototype = self.prototype
        if any(port.kind == "dynamic" and prototype.input_of(port) is None for port in prototype.outputs):
            raise fault("usage", f"{prototype.type} has a dynamic output", "give the outputs: outputs=[[...]]")
        combination = prototype.combinations_for(call)[0]
        call = prototype.settle_formats(replace(call, outputs=tuple(self._guesses(call, combination))), combination)
        outputs = [tensor for group in call.outputs for tensor in group]
        shapes, dtypes = [tensor.shape for tensor in outputs], [tensor.dtype for tensor in outputs]
        if self._said["infers_shapes"]:
            shapes = [tuple(shape) for shape in self._run("infer_shapes", "InferShape", call)["shapes"]]
        elif not self._shapes_follow_inputs():
            advice = "add SetInferShape to the OpDef, or give the outputs: outputs=[...]"
            raise fault("bad-operator", f"{prototype.type} cannot infer its outputs' shapes", advice, prototype.where)
        if self._said["infers_dtypes"]:
            dtypes = [*map(dtype_numbered, self._run("infer_dtypes", "InferDataType", call)["dtypes"])]
        if bad := [shape for shape in shapes if min(shape, default=0) < 0]:
            message = f"the InferShape function of {prototype.type} gave the shape {list(bad[0])}"
            raise fault("bad-operator", message, "give the outputs: outputs=[...]", prototype.where)
        tensors = map(TensorSpec, shapes, dtypes)
        return tuple(tuple(next(tensors) for _ in group) for group in call.outputs)

    def plan(self, call: Call) -> Plan:
        combination = self.prototype.combinations_for(call)[0]
        call = self.prototype.settle_formats(call, combination)
        outputs = [tensor for group in call.outputs for tensor in group]
        if outputs and not any(tensor.bytes for tensor in outputs) and not self._said["core"].get("launch_when_empty"):
            return Plan(())
        tiling = self._tile(call)
        key, workspace = tiling["key"], sum(tiling["workspaces"])
        instance = self._instance(tiling)
        variant = self._builder.variant(combination, key, instance)
        layout = self._structs.get(f"{self.prototype.type}_{key}") or self._structs.get(self.prototype.type)
        saved = bytes.fromhex(tiling["data"])
        data = tiling_structs.padded(saved, layout["size"] if layout else 0)
        warnings = [*self._project.warnings, *tiling["warnings"], *variant.module.warnings]
        warnings += self._check_key(key, variant, tiling) if instance is None else []
        warnings += self._check_size(layout, len(saved), tiling) if layout else []
        arguments = (
            *_arguments("input", self.prototype.inputs, call.inputs),
            *_arguments("output", self.prototype.outputs, call.outputs),
            Workspace(0, workspace) if workspace else None,
            data,
        )
        return Plan(
            steps=(Step(variant.module, self._definition.kernel_name, tiling["block_dim"], arguments),),
            workspace_bytes=workspace,
            fills=dict(self._fills(call, combination)) if tiling["need_atomic"] else {},
            warnings=tuple(warnings),
            tiling_layout=layout,
            tiling=tiling_structs.values_of(layout, data) if layout else {},
            tiling_data=saved,
            tiling_key=key,
        )

    def compile_first_variant(self) -> None:
        if not self._project.template_keys:  # A template needs a key, and so a call
            self._builder.variant(0, 0, None)

    @cached_property
    def _builder(self) -> KernelBuilder:
        return KernelBuilder(self._definition, self._project.sources, self._structs, self._project.options)

    def _lists_dtypes(self) -> bool:
        return all(port.dtypes for port in (*self.prototype.inputs, *self.prototype.outputs))

    def _shapes_follow_inputs(self) -> bool:
        extras = self._definition.extras[len(self.prototype.inputs) :]
        pairs = zip(self.prototype.outputs, extras, strict=True)
        return all(each.shape_of or self.prototype.input_of(port) is not None for port, each in pairs)

    def _guesses(self, call: Call, combination: int) -> Iterator[tuple[TensorSpec, ...]]:
        """The outputs, as far as the prototype alone tells."""
        inputs = {port.name: group for port, group in zip(self.prototype.inputs, call.inputs, strict=True)}
        for port, extras in zip(self.prototype.outputs, self._definition.extras[len(inputs) :], strict=True):
            shapes = [tensor.shape for tensor in inputs.get(port.name, inputs.get(extras.shape_of, ())[:1])]
            yield tuple(TensorSpec(shape, port.dtypes[combination]) for shape in shapes or [()])

    def _run(self, request: str, role: str, call: Call, encoder: Callable[..., int] | None = None) -> Json:
        subject = f"the {role} function of {self.prototype.type}"
        if any(len(tensor.shape) > MAX_RANK for _, tensor in self.prototype.tensors_of(call)):
            raise fault("usage", f"a tensor of {self.prototype.type} has more than {MAX_RANK} dimensions")
        answer = self._project.worker.ask((request, node_fields(self.prototype, call)), subject, encoder)
        if answer["status"] != 0:
            status = "GRAPH_FAILED" if answer["status"] == 0xFFFFFFFF else f"the error {answer['status']}"
            shapes = ", ".join(f"{p.name}: {t.dtype}{list(t.shape)}" for p, t in self.prototype.tensors_of(call))
            code, where = "tiling-failed" if request == "tile" else "bad-operator", self._function(answer)
            raise fault(code, f"{subject} returned {status}", f"it was given {shapes}", where)
        return answer

    def _function(self, answer: Json) -> Location | None:
        return self._project.worker.locate(answer["function"]) or self.prototype.where

    def _tile(self, call: Call) -> Json:
        encoded: list[tuple[TemplateKeys, Sequence[int]]] = []

        def encode(index: int, arguments: Sequence[int]) -> int:
            encoded.append((self._project.template_keys[index], arguments))
            return encoded[-1][0].encode(arguments)

        tiling: Json = self._run("tile", "tiling", call, encode) | {"encoded": encoded}
        memory, subject = self._project.options.chip.memory_bytes, f"the tiling function of {self.prototype.type}"
        if tiling["block_dim"] == 0:
            problem = f"{subject} left the number of blocks at 0", "call context->SetBlockDim with 1 or more"
        elif 2 * tiling["size"] > len(tiling["data"]):
            problem = f"{subject} set a data size of {tiling['size']:,} bytes", "that is more than GetCapacity()"
        elif sum(tiling["workspaces"]) > memory:
            problem = (
                f"{subject} asked for {sum(tiling['workspaces']):,} bytes of workspace",
                f"the chip has {memory:,}",
            )
        else:
            return tiling
        raise fault("tiling-failed", *problem, self._function(tiling))

    def _instance(self, tiling: Json) -> Instance | None:
        """The template arguments for the key. None if the operator has no template keys."""
        op_type, key, declared = self.prototype.type, tiling["key"], self._project.template_keys
        own = [keys for keys in declared if keys.op_type == op_type or len(self._project.operators) == 1]
        keys, arguments = tiling["encoded"][-1] if tiling["encoded"] else (next(iter(own), None), ())
        if keys is None:
            return None
        instance: Instance | None = keys.decode(key)
        if instance is None:
            what = keys.describe(arguments) if key == INVALID_KEY and arguments else f"the tiling key {key}"
            message = f"no ASCENDC_TPL_ARGS_SEL of {op_type} selects {what}"
            raise fault("tiling-key", message, "add a selection, or choose other arguments", self._function(tiling))
        return instance

    def _check_key(self, key: int, variant: Variant, tiling: Json) -> list[Finding]:
        if key in (variant.branches or {0}):
            return []
        message = f"no branch of {self._definition.kernel_name} takes the tiling key {key}"
        chosen = self._function(tiling)
        places = [self._builder.where, *([replace(chosen, label="this function chose it")] if chosen else [])]
        if variant.branches:
            known = ", ".join(map(str, sorted(variant.branches)))
            advice = f"it tests {known}; the vendor's compiler builds only the keys that a TILING_KEY_IS names"
            raise fault("tiling-key", message, advice, *places)
        advice = f"test it with TILING_KEY_IS({key}), or leave the key at 0"
        return [Finding("tiling-key", "warning", message, advice, places)]

    def _check_size(self, layout: tiling_structs.Layout, saved: int, tiling: Json) -> list[Finding]:
        size = tiling_structs.data_size(layout)
        if saved >= size:
            return []
        message = f"the tiling function saved {saved} bytes, but {layout['name']} has {size}"
        advice = "call SaveToBuffer, then SetDataSize; the rest is zero here, and arbitrary on the chip"
        return [Finding("tiling-failed", "warning", message, advice, [*filter(None, [self._function(tiling)])])]

    def _fills(self, call: Call, combination: int) -> Iterator[tuple[Operand, bytes]]:
        for port, extras in enumerate(self._definition.extras[len(call.inputs) :]):
            for member, tensor in enumerate(call.outputs[port] if extras.initial_values else ()):
                yield Operand("output", port, member), pack([extras.initial_values[combination]], tensor.dtype)


def _serves(registered_for: str, op_type: str, operators: dict[str, Json]) -> bool:
    """Whether a struct is for this operator, for one of its keys, or for no operator in particular."""
    stem, _, key = registered_for.rpartition("_")
    owner = stem if key.isdigit() and registered_for not in operators else registered_for
    return owner == op_type or owner not in operators


def _arguments(role: Role, ports: Sequence[Port], operands: Operands) -> Iterator[Argument]:
    for index, (port, tensors) in enumerate(zip(ports, operands, strict=True)):
        if not tensors:
            yield None
        else:
            yield OperandList(role, index) if port.kind == "dynamic" else Operand(role, index)
