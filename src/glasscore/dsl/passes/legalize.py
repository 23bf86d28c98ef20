"""Rewrites each node whose dtype the chip's instruction lacks as nodes that the chip has, with the same result."""

from collections.abc import Sequence

from glasscore.chips import Chip
from glasscore.dsl.errors import DslError, error
from glasscore.dsl.ir import dtypes, ops
from glasscore.dsl.ir.graph import BINARY, UNARY, Tensor, rewrite

INSTRUCTIONS = {kind: kind.capitalize() for kind in BINARY | UNARY} | {"lrelu": "LeakyRelu"}

# The type that holds every value of a narrower one.
_WIDER = {"bool": "float16", "int8": "float16", "uint8": "float16", "bfloat16": "float32", "int16": "float32"}
_BITWISE = ("and", "or", "not")
_FLOAT_OF_SIZE = {2: "float16", 4: "float32"}


def legalize(outputs: Sequence[Tensor], chip: Chip) -> list[Tensor]:
    return rewrite(outputs, _Legalizer(chip).finish)


def has_instruction(chip: Chip, instruction: str, dtype: str) -> bool:
    return dtypes.table_word(dtype) in chip.support.get(instruction, ())


def rounding_mode(chip: Chip, source: str, target: str, mode: str | None) -> str | None:
    """The RoundMode with which one Cast does this conversion, if one can."""
    if (source, target) == ("int32", "float16"):  # That Cast also multiplies by a register
        return None
    modes = chip.support.get(f"Cast.{dtypes.table_word(source)}.{dtypes.table_word(target)}", ())
    wanted = [f"CAST_{mode.upper()}"] if mode else ["CAST_NONE", "CAST_RINT"]
    return next((each for each in wanted if each in modes), None)


class _Legalizer:
    def __init__(self, chip: Chip) -> None:
        self._chip = chip
        self._legal: dict[Tensor, Tensor] = {}
        self._current: Tensor

    def finish(self, node: Tensor) -> Tensor:
        """`node` has legal inputs."""
        self._current = node
        return self._expand(node)

    def _expand(self, node: Tensor) -> Tensor:
        """Recurses only through the few nodes that one replacement adds."""
        if node not in self._legal:
            rebuilt = node.with_inputs(map(self._expand, node.inputs))
            replacement = self._replacement(rebuilt)
            self._legal[node] = result = rebuilt if replacement is None else self._expand(replacement)
            self._legal[result] = result
        return self._legal[node]

    def _replacement(self, node: Tensor) -> Tensor | None:
        if node.dtype == "float64":
            raise self._lacks("instruction", node.dtype)
        if node.kind in INSTRUCTIONS:
            return self._arithmetic(node)
        rules = {"fill": self._fill, "cast": self._cast, "select": self._select, "reduce": self._reduce}
        return rules[node.kind](node) if node.kind in rules else None

    def _lacks(self, what: str, dtype: str) -> DslError:
        node = self._current
        message = f"{node.name}: the {self._chip.name} has no {what} for {dtype}"
        advice = "compute in float16, float32 or int32; api_check_support tells what the chip has"
        return error(message, advice, at=node.line, code="not-on-chip")

    def _fill(self, node: Tensor) -> Tensor | None:
        value = node.attrs["value"]
        if has_instruction(self._chip, "Duplicate", node.dtype):
            return None
        if dtypes.size_of(node.dtype) == 1:
            return ops.cast(ops.fill(value, node.dims, "float16"), _stored(node.dtype), "rint")
        if not _is_number(node) or dtypes.rounded(value, "int32") != value:
            raise self._lacks(f"way to write the constant {value}", node.dtype)
        return ops.cast(ops.fill(value, node.dims, "int32"), "int64")

    def _cast(self, node: Tensor) -> Tensor | None:
        source, target, mode = node.inputs[0], node.dtype, node.attrs["mode"]
        if target == "bool":
            return ops.compare(source, "ne", 0)
        if _unnarrowed(source) is not source:
            return ops.cast(_unnarrowed(source), target)
        if source.kind == "fill" and dtypes.is_float(target) and not mode and _is_number(source):
            return ops.fill(source.attrs["value"], node.dims, target)
        if _stored(source.dtype) == target and not mode:
            return ops.bitcast(source, target)
        if rounding_mode(self._chip, source.dtype, target, mode):
            return None
        if dtypes.size_of(source.dtype) == 1:
            return ops.cast(ops.cast(source, "float16"), target)
        if source.dtype == "float32" and dtypes.size_of(target) == 1:
            # Whole numbers first, or float16 would round 2.9999 up.
            return ops.cast(ops.cast(ops.cast(source, "float32", mode), "float16"), target)
        if (source.dtype, target) == ("int64", "int16"):
            return ops.cast(ops.cast(source, "int32"), target)
        if "float32" in (source.dtype, target) or {source.dtype, target} & {"uint16", "uint32", "uint64"}:
            raise self._lacks(f"Cast to {target}", source.dtype)
        wide = ops.cast(source, "float32")
        if dtypes.is_float(target):
            return ops.cast(ops.cast(wide, "float32", mode), target)
        return ops.cast(wide, target, mode)

    def _arithmetic(self, node: Tensor) -> Tensor | None:
        kind, dtype = node.kind, node.dtype
        if has_instruction(self._chip, INSTRUCTIONS[kind], dtype):
            return None
        first = node.inputs[0]
        if kind in _BITWISE:
            if dtypes.size_of(dtype) > 4 or dtypes.is_float(dtype):
                raise self._lacks(INSTRUCTIONS[kind], dtype)
            return None  # The emitted call treats the bytes as 16-bit lanes
        if dtype in ("int32", "int16") and kind == "abs":
            return ops.binary("max", first, ops.binary("mul", first, -1))
        if dtype == "int32" and kind == "div":
            return _floor_quotient(*node.inputs)
        wide = "float32" if dtype == "int32" or (kind == "div" and dtype in _WIDER) else _WIDER.get(dtype)
        if wide is None:
            raise self._lacks(INSTRUCTIONS[kind], dtype)
        result = Tensor(kind, node.dims, wide, [ops.cast(each, wide) for each in node.inputs])
        return ops.cast(result, dtype, "floor" if kind == "div" and not dtypes.is_float(dtype) else None)

    def _select(self, node: Tensor) -> Tensor | None:
        first, second, then, otherwise = node.inputs
        comparison, dtype = node.attrs["comparison"], _stored(node.dtype)
        if first.dtype == "int32":
            return ops.select(*_sign_test(first, comparison, second), then, otherwise, dtype)
        if first.dtype not in _FLOAT_OF_SIZE.values():
            if first.dtype not in _WIDER:
                raise self._lacks("Compare", first.dtype)
            first, second = (ops.cast(each, _WIDER[first.dtype]) for each in (first, second))
            return ops.select(first, comparison, second, then, otherwise, dtype)
        if dtype in _FLOAT_OF_SIZE.values():
            return None
        if dtypes.size_of(dtype) == 1:
            then, otherwise = ops.cast(then, "float16"), ops.cast(otherwise, "float16")
            return ops.cast(ops.select(first, comparison, second, then, otherwise, "float16"), dtype)
        if dtypes.size_of(dtype) not in _FLOAT_OF_SIZE:
            raise self._lacks("Select", dtype)
        carrier = _FLOAT_OF_SIZE[dtypes.size_of(dtype)]  # Select moves bits, whatever they mean
        then, otherwise = ops.bitcast(then, carrier), ops.bitcast(otherwise, carrier)
        return ops.bitcast(ops.select(first, comparison, second, then, otherwise, carrier), dtype)

    def _reduce(self, node: Tensor) -> Tensor | None:
        how, dtype = node.attrs["how"], node.dtype
        rounds = how in ("add", "mul")
        if dtype in ("float32", "int32") or (dtype == "float16" and not rounds):
            return None
        if dtype not in (*_WIDER, "float16"):
            raise self._lacks("reduction", dtype)
        wide = "float32" if rounds else _WIDER[dtype]
        result = Tensor("reduce", node.dims, wide, [ops.cast(node.inputs[0], wide)], **node.attrs)
        return ops.cast(result, _stored(dtype))


def _stored(dtype: str) -> str:
    return "int8" if dtype == "bool" else dtype


def _is_number(fill: Tensor) -> bool:
    return isinstance(fill.attrs["value"], int | float)


def _unnarrowed(source: Tensor) -> Tensor:
    """What a constant or a truth value was before it was narrowed to a byte, which lost nothing."""
    if source.kind != "cast" or dtypes.size_of(source.dtype) != 1:
        return source
    inner = source.inputs[0]
    leaves = inner.inputs[2:] if inner.kind == "select" else [inner]
    values = [leaf.attrs["value"] if leaf.kind == "fill" and _is_number(leaf) else None for leaf in leaves]
    exact = all(value is not None and dtypes.rounded(value, source.dtype) == value for value in values)
    return inner if exact else source


def _sign_test(first: Tensor, comparison: str, second: Tensor) -> tuple[Tensor, str, float]:
    """A float that is 0, or not, as two int32 compare. Their own floats would confuse neighbours above 2^24."""
    if comparison in ("eq", "ne"):
        return ops.cast(ops.binary("sub", first, second), "float32"), comparison, 0
    bound = ops.binary("max" if comparison in ("lt", "ge") else "min", first, second)
    return ops.cast(ops.binary("sub", bound, first), "float32"), "ne" if comparison in ("lt", "gt") else "eq", 0


def _floor_quotient(dividend: Tensor, divisor: Tensor) -> Tensor:
    """Estimates in float32, divides the remainder again, and mends the last unit, so that every int32 is exact."""

    def estimate(value: Tensor) -> Tensor:
        return ops.cast(ops.binary("div", ops.cast(value, "float32"), ops.cast(divisor, "float32")), "int32")

    def remainder(quotient: Tensor) -> Tensor:
        return ops.binary("sub", dividend, ops.binary("mul", quotient, divisor))

    quotient = estimate(dividend)
    quotient = ops.binary("add", quotient, estimate(remainder(quotient)))
    signs = ops.binary("mul", ops.cast(remainder(quotient), "float32"), ops.cast(divisor, "float32"))
    return ops.binary("sub", quotient, ops.cast(ops.select(signs, "lt", 0, 1, 0, "float32"), "int32"))
