"""Functions of one real number, and activations. They are computed in float32."""

import math
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Concatenate, ParamSpec

from glasscore.dsl.api.elementwise import vsigmoid, vtanh
from glasscore.dsl.ir import dtypes
from glasscore.models.library.catalog import operator, require
from glasscore.models.terms import Term, binary, clip, compare, elementwise, rounded, unary, where, widened

_Rest = ParamSpec("_Rest")
_Real = Callable[Concatenate[Term, _Rest], Term]

# Abramowitz and Stegun, 7.1.26: the error is below 1.5e-7.
_ERF_SCALE = 0.3275911
_ERF_TAIL = (0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429)
_ERF_SERIES = [2 / math.sqrt(math.pi) * (-1) ** n / (math.factorial(n) * (2 * n + 1)) for n in range(6)]
_SINE_SERIES = [(-1) ** n / math.factorial(2 * n + 1) for n in range(7)]
_PI_IN_PARTS = (3.140625, 9.67502593994140625e-4, 1.509957990978376432e-7)  # Their multiples are exact in float32
_NEAR_ZERO = 0.125  # Within it a series takes over from a form that cancels


def real(types: str) -> Callable[[_Real[_Rest]], _Real[_Rest]]:
    def register(function: _Real[_Rest]) -> _Real[_Rest]:
        @wraps(function)
        def in_float32(x: Term, /, *arguments: _Rest.args, **attributes: _Rest.kwargs) -> Term:
            require(dtypes.is_float(x.dtype), f"it takes floats, not {x.dtype}")
            return function(widened(x), *arguments, **attributes).astype(x.dtype)

        return operator(types, "elementwise")(in_float32)

    return register


def _polynomial(x: Term, coefficients: Sequence[float]) -> Term:
    """The lowest power comes first."""
    total = x * coefficients[-1] + coefficients[-2]
    for coefficient in reversed(coefficients[:-2]):
        total = total * x + coefficient
    return total


@real("Exp")
def exp(x: Term, *, base: float = -1.0, scale: float = 1.0, shift: float = 0.0) -> Term:
    x = _scaled(x, scale, shift)
    return unary("exp", x if base == -1 else x * _log_of(base))


@real("Log")
def log(x: Term, *, base: float = -1.0, scale: float = 1.0, shift: float = 0.0) -> Term:
    natural = unary("ln", _scaled(x, scale, shift))
    return natural if base == -1 else natural / _log_of(base)


def _scaled(x: Term, scale: float, shift: float) -> Term:
    return x if (scale, shift) == (1, 0) else x * scale + shift


def _log_of(base: float) -> float:
    require(base > 0, f"its base must be above 0, or -1 for e, not {base}")
    return math.log(base)


@real("Expm1")
def expm1(x: Term) -> Term:
    series = _polynomial(x, [1 / math.factorial(n + 1) for n in range(6)]) * x
    return where(compare(abs(x), "lt", _NEAR_ZERO), series, exp(x) - 1)


@real("Log1p")
def log1p(x: Term) -> Term:
    series = _polynomial(x, [(-1) ** n / (n + 1) for n in range(8)]) * x
    return where(compare(abs(x), "lt", _NEAR_ZERO), series, log(x + 1))


@real("Sqrt")
def sqrt(x: Term) -> Term:
    return unary("sqrt", x)


@real("Rsqrt")
def rsqrt(x: Term) -> Term:
    return 1 / sqrt(x)


@real("Reciprocal Inv")
def reciprocal(x: Term) -> Term:
    return 1 / x


@real("Erf")
def erf(x: Term) -> Term:
    square, t = x * x, 1 / (abs(x) * _ERF_SCALE + 1)
    far = 1 - _polynomial(t, _ERF_TAIL) * t * exp(-square)
    signed = where(compare(x, "lt", 0), -far, far)
    return where(compare(square, "lt", 0.25), _polynomial(square, _ERF_SERIES) * x, signed)


@real("Sin")
def sin(x: Term) -> Term:
    turns = rounded(x * (1 / math.pi), "rint")
    return _sine_past(x, turns) * _minus_one_to(turns)


@real("Cos")
def cos(x: Term) -> Term:
    turns = rounded(x * (1 / math.pi) + 0.5, "rint")
    return _sine_past(x, turns - 0.5) * _minus_one_to(turns)


def _sine_past(x: Term, half_turns: Term) -> Term:
    for part in _PI_IN_PARTS:
        x = x - half_turns * part
    return _polynomial(x * x, _SINE_SERIES) * x


def _minus_one_to(whole: Term) -> Term:
    return 1 - 2 * (whole - 2 * rounded(whole * 0.5, "floor"))


@operator("Relu", "elementwise")
def relu(x: Term) -> Term:
    return unary("relu", x)


@operator("Relu6", "elementwise")
def relu6(x: Term) -> Term:
    return binary("min", relu(x), 6)


@real("LeakyRelu")
def leaky_relu(x: Term, *, negative_slope: float = 0.0) -> Term:
    return binary("lrelu", x, negative_slope)


@operator("PRelu", "elementwise")
def prelu(x: Term, weight: Term) -> Term:
    """A weight of one axis has an element for each channel, which is the second axis."""
    slopes = weight.reshape([weight.size, *[1] * (x.ndim - 2)]) if weight.ndim == 1 else weight
    return where(compare(x, "lt", 0), x * slopes, x)


@real("Elu")
def elu(x: Term, *, alpha: float = 1.0) -> Term:
    return where(compare(x, "lt", 0), expm1(binary("min", x, 0)) * alpha, x)


@real("Selu")
def selu(x: Term) -> Term:
    return elu(x, alpha=1.6732632423543772) * 1.0507009873554805


@real("Sigmoid")
def sigmoid(x: Term) -> Term:
    return elementwise(vsigmoid, x)


@real("Tanh")
def tanh(x: Term) -> Term:
    return elementwise(vtanh, x)


@real("Softplus")
def softplus(x: Term) -> Term:
    return relu(x) + log1p(exp(-abs(x)))


@real("Softsign")
def softsign(x: Term) -> Term:
    return x / (abs(x) + 1)


@real("HardSigmoid")
def hard_sigmoid(x: Term, *, alpha: float = 1 / 6, beta: float = 0.5) -> Term:
    return clip(x * alpha + beta, 0, 1)


@real("HardSwish")
def hard_swish(x: Term) -> Term:
    return x * hard_sigmoid(x)


@real("Swish")
def swish(x: Term, *, scale: float = 1.0) -> Term:
    return x * sigmoid(_scaled(x, scale, 0))


@real("Mish")
def mish(x: Term) -> Term:
    return x * tanh(softplus(x))


@real("Gelu")
def gelu(x: Term) -> Term:
    """The form with tanh."""
    return x * sigmoid((x * x * 0.044715 + 1) * x * math.sqrt(8 / math.pi))


@real("GeluV2")
def gelu_v2(x: Term, *, approximate: str = "none") -> Term:
    require(approximate in ("none", "tanh"), f"approximate must be none or tanh, not {approximate!r}")
    return gelu(x) if approximate == "tanh" else (erf(x * math.sqrt(0.5)) + 1) * x * 0.5
