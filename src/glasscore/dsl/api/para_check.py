"""The checks with which operators guard their parameters. Each raises a RuntimeError."""

import functools
import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from glasscore.dsl.compiler import check_kernel_name as check_kernel_name
from glasscore.dsl.errors import error, unsupported
from glasscore.dsl.ir import dtypes

KERNEL_NAME = "kernel_name"
REQUIRED_INPUT, OPTION_INPUT, DYNAMIC_INPUT = "required_input", "option_input", "dynamic_input"
REQUIRED_OUTPUT, OPTION_OUTPUT, DYNAMIC_OUTPUT = "required_output", "option_output", "dynamic_output"
REQUIRED_ATTR_INT, OPTION_ATTR_INT = "required_attr_int", "option_attr_int"
REQUIRED_ATTR_FLOAT, OPTION_ATTR_FLOAT = "required_attr_float", "option_attr_float"
REQUIRED_ATTR_STR, OPTION_ATTR_STR = "required_attr_str", "option_attr_str"
REQUIRED_ATTR_BOOL, OPTION_ATTR_BOOL = "required_attr_bool", "option_attr_bool"
REQUIRED_ATTR_TYPE, OPTION_ATTR_TYPE = "required_attr_type", "option_attr_type"
REQUIRED_ATTR_LIST_INT, OPTION_ATTR_LIST_INT = "required_attr_list_int", "option_attr_list_int"
REQUIRED_ATTR_LIST_FLOAT, OPTION_ATTR_LIST_FLOAT = "required_attr_list_float", "option_attr_list_float"
REQUIRED_ATTR_LIST_BOOL, OPTION_ATTR_LIST_BOOL = "required_attr_list_bool", "option_attr_list_bool"
REQUIRED_ATTR_LIST_LIST_INT, OPTION_ATTR_LIST_LIST_INT = "required_attr_list_list_int", "option_attr_list_list_int"

NONE_TYPE = type(None)
RANK_LIMIT = 8
SHAPE_SIZE_LIMIT = DIM_LIMIT = (1 << 31) - 1
DIM_LIMIT_INT64 = (1 << 63) - 1
ALL_DTYPE_LIST = tuple(dtypes.C_TYPES)
globals().update({f"OP_ERROR_CODE_{number:03}": f"E80{number:03}" for number in range(28)})


class OpParamInfoKey:
    SHAPE, FORMAT, ORI_SHAPE, ORI_FORMAT, D_TYPE, RANGE = "shape", "format", "ori_shape", "ori_format", "dtype", "range"


class TensorFormat:
    ND, NCHW, NHWC, HWCN, NDHWC, NCDHW, DHWCN = "ND", "NCHW", "NHWC", "HWCN", "NDHWC", "NCDHW", "DHWCN"
    NC1HWC0, NDC1HWC0, C1HWNCoC0 = "NC1HWC0", "NDC1HWC0", "C1HWNCoC0"
    FRACTAL_Z, FRACTAL_NZ, FRACTAL_Z_3D = "FRACTAL_Z", "FRACTAL_NZ", "FRACTAL_Z_3D"


ALL_FORMAT_LIST = [name for name in vars(TensorFormat) if not name.startswith("_")]

_ATTRIBUTE_TYPES: dict[str, Any] = {"int": int, "float": (float, int), "str": str, "bool": bool, "type": (str, int)}
_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _checking(check: Callable[[str, Any, Any], None], rules: Sequence[Any], named: Mapping[str, Any]) -> _Decorator:
    """Checks each argument that a call gives against the rule in its parameter's place."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        signature = inspect.signature(function)
        by_name = {**dict(zip(signature.parameters, rules, strict=False)), **named}

        @functools.wraps(function)
        def checked(*arguments: Any, **keywords: Any) -> Any:
            for name, value in signature.bind(*arguments, **keywords).arguments.items():
                if name in by_name:
                    check(name, value, by_name[name])
            return function(*arguments, **keywords)

        return checked

    return decorate


def check_op_params(*type_args: str, **type_kwargs: str) -> _Decorator:
    return _checking(_check_parameter, type_args, type_kwargs)


def check_input_type(*type_args: Any, **type_kwargs: Any) -> _Decorator:
    def check(name: str, value: Any, wanted: Any) -> None:
        if not isinstance(value, wanted):
            raise error(f"the parameter {name} must be of {wanted}, not of {type(value)}")

    return _checking(check, type_args, type_kwargs)


def _check_parameter(name: str, value: Any, tag: str) -> None:
    need, _, role = tag.partition("_")
    if tag == KERNEL_NAME:
        check_kernel_name(value)
    elif need == "option" and (value is None or value == {}):
        return
    elif role.startswith("attr_"):
        if not _is_attribute(value, role.removeprefix("attr_")):
            raise error(f"the attribute {name} must be {role[5:].replace('list_', 'a list of ')}, not {value!r}")
    elif need == "dynamic" and not isinstance(value, list | tuple):
        raise error(f"the parameter {name} must be a list of dicts, not {type(value).__name__}")
    else:
        for each in value if need == "dynamic" else [value]:
            _check_tensor(name, each, is_input=role == "input")


def _is_attribute(value: Any, kind: str) -> bool:
    if kind.startswith("list_"):
        return isinstance(value, list | tuple) and all(_is_attribute(each, kind[5:]) for each in value)
    return isinstance(value, _ATTRIBUTE_TYPES[kind])


def _check_tensor(name: str, value: Any, *, is_input: bool) -> None:
    if not isinstance(value, Mapping) or (is_input and not {"shape", "dtype"} <= set(value)):
        raise error(f"the parameter {name} must be a dict with a shape and a dtype, not {value!r}")
    if is_input:
        check_shape(value["shape"], min_dim=-2, param_name=name)
        check_dtype(value["dtype"], param_name=name)


def _within(value: int, low: int, high: int, what: str) -> None:
    if not low <= value <= high:
        raise error(f"{what} is {value}, but must be from {low} to {high}")


def check_shape(
    shape: Any,
    min_dim: int = 0,
    max_dim: int = DIM_LIMIT_INT64,
    min_rank: int = 0,
    max_rank: int = RANK_LIMIT,
    min_size: int = 0,
    max_size: int = SHAPE_SIZE_LIMIT,
    param_name: str = "",
) -> None:
    """A negative dimension stands for one that only the launch knows, so it is not checked."""
    of = f" of {param_name}" if param_name else ""
    if not isinstance(shape, list | tuple):
        raise error(f"the shape{of} must be a list or a tuple, not {shape!r}")
    _within(len(shape), min_rank, max_rank, f"the rank{of}")
    known = [int(extent) for extent in shape if hasattr(extent, "__index__") and extent not in (-1, -2)]
    for extent in known:
        _within(extent, min_dim, max_dim, f"a dimension{of}")
    if len(known) == len(shape):
        _within(math.prod(known), min_size, max_size, f"the size{of}")


def check_shape_rule(
    shape: Any, min_dim: int | None = None, max_dim: int | None = None, max_shape_num: int | None = None
) -> None:
    """Here min_dim and max_dim bound the rank."""
    check_shape(shape, min_dim=1, min_rank=min_dim or 1, max_rank=max_dim or RANK_LIMIT, max_size=DIM_LIMIT_INT64)


def check_shape_size(shape: Sequence[int], limit: int = SHAPE_SIZE_LIMIT + 1) -> int:
    size = math.prod(map(int, shape))
    _within(abs(size), 0, limit - 1, "the size")
    return size


def check_tensor_shape_size(shape: Sequence[int]) -> int:
    return check_shape_size(shape)


def check_reduce_shape_rule(shape: Sequence[int]) -> None:
    check_shape_rule(shape)


def _check_among(value: Any, allowed: Iterable[str], what: str, name: str) -> None:
    choices = [allowed] if isinstance(allowed, str) else list(allowed)
    if not isinstance(value, str) or value.lower() not in [each.lower() for each in choices]:
        raise error(f"the {what}{' of ' + name if name else ''} must be one of {', '.join(choices)}, not {value!r}")


def check_dtype(dtype: str, check_list: Iterable[str] = ALL_DTYPE_LIST, param_name: str = "") -> None:
    _check_among(dtype, check_list, "dtype", param_name)


check_dtype_rule = check_dtype


def check_format(data_format: str, check_list: Iterable[str] | None = None, param_name: str = "") -> None:
    _check_among(data_format, check_list or ALL_FORMAT_LIST, "format", param_name)


def is_scalar(shape: Sequence[int]) -> bool:
    return list(shape) in ([], [1])


def check_elewise_shape_range(inputs: Sequence[Mapping[str, Any]], support_broadcast: bool = False) -> None:
    """The ranges of the inputs' dimensions must leave some shape possible."""
    for ranges in zip(*(reversed(each.get("range") or ()) for each in inputs), strict=False):
        binding = [(low or 0, high or math.inf) for low, high in ranges if not support_broadcast or (low or 0) > 1]
        if binding and max(low for low, _ in binding) > min(high for _, high in binding):
            raise error(f"the ranges {list(ranges)} of one dimension have no value in common")


def check_and_init_5hdc_reduce_support(input_tensor: Mapping[str, Any], axis: Sequence[int]) -> bool:
    """Whether the reduction must skip the padding of NC1HWC0's channels, which is not modelled."""
    if input_tensor.get("format") == "NC1HWC0" and {1, 4} <= {each % 5 for each in axis}:
        raise unsupported("a reduction that skips the padded channels of NC1HWC0 is not modelled")
    return False
