"""TBE's debug route. Its "CPU" is the same compiler and the same modelled chip as every other kernel runs on."""

import contextlib
import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO, Any

import numpy as np

from glasscore.dsl.api import checks
from glasscore.dsl.api.platform import current_chip
from glasscore.dsl.api.schedule import arguments_of
from glasscore.dsl.compiler import compile_graph
from glasscore.dsl.errors import error
from glasscore.dsl.ir import dtypes
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.runner import BuiltKernel
from glasscore.runtime.launch import Launch

Array = np.ndarray[Any, Any]
Probe = tuple[Tensor, Callable[[Array], None]]  # A tensor, and what to do with its value after a run


class Device:
    """What `tvm.cpu()` returns."""

    def __init__(self, dev_id: int = 0) -> None:
        self.device_id = dev_id


class NDArray:
    """`tvm.nd.array`: a copy of the data, which a kernel can fill."""

    def __init__(self, arr: Any, device: Device | None = None, ctx: Device | None = None) -> None:
        self.data: Array = np.array(arr.data if isinstance(arr, NDArray) else arr, order="C")
        self.shape, self.dtype = self.data.shape, self.data.dtype.name

    def numpy(self) -> Array:
        return self.data.copy()

    asnumpy = numpy

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.data, dtype)

    def __str__(self) -> str:
        return str(self.data)

    __repr__ = __str__


def empty(shape: Any, dtype: str = "float32", device: Device | None = None) -> NDArray:
    return NDArray(np.zeros([*map(int, checks.shape(shape, "an array"))], dtypes.numpy_type(dtypes.canonical(dtype))))


@dataclass(frozen=True)
class Times:
    """Estimates of the time on the chip, in seconds."""

    results: tuple[float, ...]

    @property
    def mean(self) -> float:
        return statistics.fmean(self.results)


class Function:
    """What `tvm.build` returns. Call it with one array for each argument."""

    def __init__(self, schedule: Any, args: Any, name: str, probes: Sequence[Probe] = ()) -> None:
        self.entry_name = name
        self._probes = probes
        self._arguments = arguments_of(schedule, args)
        self._watched = [each for each in dict.fromkeys(tensor for tensor, _ in probes) if each not in self._arguments]
        self._program = compile_graph(self._arguments + self._watched, name, current_chip())
        self._kernel = BuiltKernel(self._program)

    def get_source(self) -> str:
        return self._program.source

    def __call__(self, *arrays: Any) -> Launch:
        if len(arrays) != len(self._arguments):
            raise TypeError(f"{self.entry_name} takes {len(self._arguments)} arrays, but was given {len(arrays)}")
        data = [each.data if isinstance(each, NDArray) else each for each in arrays]
        data += [empty(each.dims, each.dtype).data for each in self._watched]
        launch = self._kernel(*data)
        values = dict(zip(self._arguments + self._watched, data, strict=True))
        for tensor, inspect in self._probes:
            inspect(values[tensor])
        return launch

    def time_evaluator(
        self, func_name: str, dev: Any = None, number: int = 10, repeat: int = 1, **options: Any
    ) -> Callable[..., Times]:
        """The estimate is the same every time, so one launch gives them all."""
        return lambda *arrays: Times(((self(*arrays).estimated_us or 0) * 1e-6,) * repeat)


def _as_tvm_build(make: Callable[[Any, Any, str], Function]) -> Callable[..., Function]:
    def function(
        inputs: Any,
        args: Any = None,
        target: Any = None,
        target_host: Any = None,
        name: str = "default_function",
        **options: Any,
    ) -> Function:
        return make(inputs, args, name)

    return function


tvm_build = _as_tvm_build(Function)


def tvm_assert_allclose(actual: Any, desired: Any, rtol: float = 1e-7, atol: float = 1e-7) -> None:
    np.testing.assert_allclose(np.asarray(actual), np.asarray(desired), rtol=rtol, atol=atol)


@dataclass
class _Session:
    probes: list[Probe] = field(default_factory=list)
    function: Function | None = None


_sessions: list[_Session] = []


@contextlib.contextmanager
def debug(target: str = "cpu") -> Iterator[None]:
    print(" debug enter ".center(61, "=")[:-1])
    _sessions.append(_Session())
    try:
        yield
    finally:
        _sessions.pop()
        print(" debug exit ".center(60, "="))


def is_debug_mode() -> bool:
    return bool(_sessions)


def _session() -> _Session:
    if not _sessions:
        raise error("this works only inside `with debug():`")
    return _sessions[-1]


def get_ctx() -> Device:
    return Device()


def print_tensor(tensor: Tensor, ofile: IO[str] | None = None) -> None:
    """Happens in `run`."""

    def show(value: Array) -> None:
        if ofile is None:
            print(f"Tensor {tensor.name}:\n{value}")
            return
        print(np.array2string(value, threshold=value.size), file=ofile, flush=True)
        print(f"Tensor {tensor.name} is saved to file {getattr(ofile, 'name', ofile)}.")

    _session().probes.append((checks.tensor(tensor), show))


def assert_allclose(tensor: Any = None, desired: Any = None, tol: Sequence[float] = (1e-7, 1e-7)) -> None:
    """Happens in `run`. `tol` is the relative tolerance, then the absolute."""
    wanted = np.array(desired)

    def compare(value: Array) -> None:
        np.testing.assert_allclose(value, wanted, rtol=tol[0], atol=tol[1], err_msg=f"in the tensor {tensor.name}")

    _session().probes.append((checks.tensor(tensor), compare))


def build(inputs: Any, args: Any = None, name: str = "default_function") -> Function:
    session = _session()
    session.function, session.probes = Function(inputs, args, name, session.probes), []
    return session.function


def run(*args: Any) -> Launch:
    session = _session()
    if session.function is None:
        raise error("run needs a build before it")
    if session.probes:
        raise error(f"{session.probes[0][0].name} was given to print_tensor or assert_allclose after the build")
    return session.function(*args)


class Testing:
    build = staticmethod(_as_tvm_build(build))
