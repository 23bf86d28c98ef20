"""The functions with which operators report bad parameters."""

from collections.abc import Callable
from typing import NoReturn

from glasscore.dsl.errors import error


def _raising(complaint: str) -> Callable[..., NoReturn]:
    def function(op_name: str, *details: object, **named_details: object) -> NoReturn:
        raise error(f"{op_name}: {complaint}{', '.join(map(str, (*details, *named_details.values())))}")

    return function


raise_err_specific_reson = _raising("")
raise_err_check_params_rules = _raising("a parameter breaks a rule: ")
raise_err_input_value_invalid = _raising("a value is invalid: ")
raise_err_input_shape_invalid = raise_err_two_input_shape_invalid = _raising("a shape is invalid: ")
raise_err_inputs_shape_not_equal = _raising("the shapes differ: ")
raise_err_input_dtype_not_supported = raise_err_two_input_dtype_invalid = _raising("a dtype is invalid: ")
raise_err_inputs_dtype_not_equal = _raising("the dtypes differ: ")
raise_err_input_format_invalid = _raising("a format is invalid: ")
raise_err_input_param_not_in_range = raise_err_input_param_range_invalid = _raising("a value is out of range: ")
raise_err_miss_mandatory_parameter = _raising("a parameter is missing: ")
