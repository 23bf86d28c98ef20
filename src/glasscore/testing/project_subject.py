"""An operator of a project, an installed package or a folder with op-info."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from glasscore.findings import Finding, refusal
from glasscore.operators.ascendc import tiling_structs
from glasscore.operators.faults import OperatorError
from glasscore.operators.operator import Operator
from glasscore.operators.plan import Implementation, Plan
from glasscore.operators.prototype import Call, Operands, Port
from glasscore.operators.registry import default_chip, operators_in
from glasscore.runtime.options import RunOptions
from glasscore.testing.cases import Case, Tensor
from glasscore.testing.references import Outputs, Reference, Sample
from glasscore.testing.subject import BLOCKS, Binding, Refusal, Retile, Signature, Subject, new_output
from glasscore.testing.usage import require_known, usage


class ProjectSubject(Subject):
    def __init__(self, folder: Path, name: str | None, options: RunOptions, chosen: Collection[str]) -> None:
        if "soc" not in chosen and (chip := default_chip(folder.absolute(), name)):
            options = replace(options, soc=chip.name)
        operators = operators_in(folder.absolute(), options, override_auto_sync="auto_sync" in chosen)
        if name is None and len(operators) != 1:
            raise usage(f"{folder} has several operators", f"give --name with one of {', '.join(operators)}")
        self.name, self.options = name or next(iter(operators)), options
        require_known([self.name], operators, f"{folder} has no operator")
        self._implementation = operators[self.name]()
        self._prototype = self._implementation.prototype
        self.attribute_names = [each.name for each in self._prototype.attributes]

    def attribute_values(self, given: Mapping[str, Any]) -> dict[str, Any]:
        try:
            return dict(zip(self.attribute_names, self._prototype.attribute_values(given), strict=True))
        except (TypeError, OverflowError) as error:
            raise usage(str(error), "give an attribute as --attr NAME=VALUE") from None

    def inputs_for(self, reference: Reference, attributes: Collection[str]) -> list[Port]:
        ports = self._prototype.inputs
        names = reference.tensor_names(self.attribute_names, [port.name for port in ports])
        if names is None:
            return [port for port in ports if port.kind != "optional"]
        named = [port for port in ports if port.name in names]
        taken = named if len(named) == len(names) else list(ports[: len(names)])
        if len(names) > len(ports) or any(port.kind != "optional" and port not in taken for port in ports):
            message = f"the reference takes the tensors ({', '.join(names)}), and the operator is {self._prototype}"
            raise usage(message, "give it a parameter for each input, and name any others as the attributes are")
        return taken

    def signatures(self, inputs: Sequence[Port], wanted: Sequence[Sequence[str]]) -> list[Signature]:
        def tensors(ports: Sequence[Port], at: int) -> tuple[Tensor, ...]:
            return tuple(Tensor(port.name, port.dtypes[at], is_list=port.kind == "dynamic") for port in ports)

        outputs = self._prototype.outputs
        count = min((len(port.dtypes) for port in (*inputs, *outputs)), default=0)
        declared = list(dict.fromkeys(Signature(tensors(inputs, at), tensors(outputs, at)) for at in range(count)))
        found = [[each for each in declared if each.dtypes[: len(start)] == tuple(start)] for start in wanted or [()]]
        if not all(found):
            advice = "it lists " + "; ".join(",".join(each.dtypes) for each in declared)
            raise usage(f"{self.name} does not list {','.join(wanted[found.index([])] if wanted else ())}", advice)
        return list(dict.fromkeys(each for matches in found for each in matches))

    def complete(self, case: Case) -> Case:
        def named(tensors: Sequence[Tensor], ports: Sequence[Port]) -> tuple[Tensor, ...]:
            if any(port.kind == "dynamic" for port in ports):
                message = f"{self.name} has a dynamic input or output, which glasscore does not read from a case file"
                raise refusal("unsupported", message, "test it with --reference alone")
            if len(tensors) > len(ports):
                raise usage(f"{case.name} has more tensors than {self._prototype}")
            return tuple(
                replace(each, name=port.name) for each, port in zip(tensors, ports, strict=False) if each.dtype
            )

        prototype = self._prototype
        return replace(
            case, inputs=named(case.inputs, prototype.inputs), outputs=named(case.outputs, prototype.outputs)
        )

    def bind(self, case: Case, sample: Sample, retile: Retile | None) -> Binding:
        outputs = self._new_outputs(case, sample)
        pairs = zip(self._prototype.outputs, outputs, strict=True)
        given = [group if port.kind == "dynamic" else next(iter(group), None) for port, group in pairs]
        findings: list[Finding] = []
        tiling: dict[str, Any] = {}
        implementation = _Observed(self._implementation, retile, tiling, findings)

        def launch(options: RunOptions) -> None:
            Operator(implementation, options)(**sample.inputs, **self.attribute_values(case.attributes), outputs=given)

        return Binding([port.name for port in self._prototype.outputs], outputs, launch, tiling, findings)

    def _new_outputs(self, case: Case, sample: Sample) -> Outputs:
        """Shaped by the case or the reference, as a caller of aclnn would."""
        ports, expected = self._prototype.outputs, sample.expected
        count = len(case.outputs if expected is None else expected)
        if count > len(case.outputs) or any(port.kind != "optional" for port in ports[count:]):
            raise usage(f"{count} outputs were expected of {self._prototype}", "the reference must return each one")
        outputs: Outputs = [[] for _ in ports]
        for at, tensor in enumerate(case.outputs[:count]):
            shapes = [array.shape for array in expected[at]] if expected and tensor.shape is None else [tensor.shape]
            outputs[at] = [new_output(shape or (), tensor.dtype) for shape in shapes]
        return outputs


class _Observed(Implementation):
    """Notes the tiling, changes it for a tuner, and checks the inferred shapes against the given ones."""

    def __init__(
        self, inner: Implementation, retile: Retile | None, tiling: dict[str, Any], findings: list[Finding]
    ) -> None:
        self.prototype = inner.prototype
        self._inner, self._retile, self._tiling, self._findings = inner, retile, tiling, findings

    def infer(self, call: Call) -> Operands:
        return self._inner.infer(call)

    def plan(self, call: Call) -> Plan:
        try:
            plan = self._inner.plan(call)
        except OperatorError as error:
            first = error.findings[0]
            if first.code == "unlisted-dtype" or (first.code == "tiling-failed" and " returned " in first.message):
                raise Refusal(error.findings) from None
            raise
        self._findings[:] = self._check_inference(call)
        if len(plan.steps) != 1:
            return plan
        (step,) = plan.steps
        layout, data = plan.tiling_layout, step.arguments[-1]
        has_fields = layout is not None and isinstance(data, bytes)
        self._tiling.update({BLOCKS: step.block_dim, **_flattened(plan.tiling if has_fields else {})})
        if self._retile is None:
            return plan
        changes = self._retile(self._tiling)
        require_known(changes, self._tiling, f"{self.prototype.type} has no tiling field")
        self._tiling.update(changes)
        if layout is not None and isinstance(data, bytes):
            try:
                data = tiling_structs.with_values(layout, data, changes)
            except (OverflowError, TypeError, ValueError) as error:
                raise usage(str(error)) from None
        step = replace(step, block_dim=self._tiling[BLOCKS], arguments=(*step.arguments[:-1], data))
        return replace(plan, steps=(step,))

    def _check_inference(self, call: Call) -> list[Finding]:
        """A framework would allocate by it. An operator that only aclnn calls may do without."""
        try:
            inferred = self._inner.infer(replace(call, outputs=()))
        except OperatorError as error:
            return [finding for finding in error.findings if finding.code in ("crash", "timeout")]
        for port, theirs, ours in zip(self.prototype.outputs, inferred, call.outputs, strict=True):
            for said, given in zip(theirs, ours, strict=False):
                if [n for n in said.shape if n != 1] != [n for n in given.shape if n != 1]:
                    message = f"InferShape gives {port.name} the shape {list(said.shape)}, not {list(given.shape)}"
                    advice = "the test went on with the expected shape; a graph or a framework would use the other"
                    return [Finding("bad-operator", "warning", message, advice, [*filter(None, [port.where])])]
        return []


def _flattened(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in values.items():
        if isinstance(value, Mapping):
            flat |= _flattened(value, f"{prefix}{name}.")
        elif not isinstance(value, list):
            flat[prefix + name] = value
    return flat
