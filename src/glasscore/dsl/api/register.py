"""The decorators that announce an operator to a framework. They remember the function and return it."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

_registered: dict[tuple[str, str], Any] = {}


def _registry(role: str) -> tuple[Callable[..., Any], Callable[..., Any]]:
    def register(op_type: str, *options: Any, **named_options: Any) -> Callable[[Function], Function]:
        def remember(function: Function) -> Function:
            _registered[role, op_type] = function
            return function

        return remember

    def get(op_type: str, *options: Any, **named_options: Any) -> Any:
        return _registered.get((role, op_type))

    return register, get


register_op_compute, get_op_compute = _registry("compute")
register_operator, get_operator = _registry("operator")
register_param_generalization, get_param_generalization = _registry("generalization")
register_tune_space, get_tune_space = _registry("tune space")
register_tune_param_check_supported, get_tune_param_check_supported = _registry("tune check")
register_fusion_pass, get_fusion_pass = _registry("fusion pass")


def set_fusion_buildcfg(op_type: str, build_config: Any) -> None:
    _registered["build config", op_type] = build_config


def get_fusion_buildcfg(op_type: str) -> Any:
    return _registered.get(("build config", op_type))


def reset() -> None:
    _registered.clear()


fusion_manager = SimpleNamespace(register=register_op_compute)
