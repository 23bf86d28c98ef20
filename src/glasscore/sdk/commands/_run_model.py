"""Runs a model once, for `glasscore run MODEL.om` and `glasscore profile MODEL.om`."""

import math
import re
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from glasscore.findings import Status
from glasscore.models.model import Model, ModelTensor
from glasscore.models.om_file import read_model
from glasscore.operators.execution import Array
from glasscore.operators.faults import fault
from glasscore.runtime.launch import KernelError
from glasscore.runtime.options import RunOptions


def main(words: Sequence[str]) -> int:
    parser = ArgumentParser(prog="glasscore run MODEL.om --", description="Runs an offline model once.")
    parser.add_argument("model", type=Path)
    parser.add_argument("inputs", type=Path, nargs="*", help="a .npy or raw file for each input; by default, random")
    parser.add_argument("--output", type=Path, metavar="DIR", help="where to write the outputs, as .npy files")
    arguments = parser.parse_intermixed_args(words)
    model = Model(read_model(arguments.model), RunOptions.inherited())
    try:
        results = model(*_inputs(model.inputs, arguments.inputs))
    except KernelError as error:  # It is in the run's record already
        return Status.of(error.findings)
    for index, (tensor, array) in enumerate(
        zip(model.outputs, results if len(model.outputs) > 1 else [results], strict=True)
    ):
        print(f"{tensor.name}: {tensor.dtype}{list(tensor.shape)} = {np.array2string(array.ravel(), threshold=8)}")
        if arguments.output:
            arguments.output.mkdir(parents=True, exist_ok=True)
            stem = re.sub(r"\W", "_", tensor.name)[:60]
            np.save(arguments.output / f"{index}_{stem}.npy", array)
    return 0


def _inputs(tensors: tuple[ModelTensor, ...], files: list[Path]) -> list[Array]:
    if not files:
        random = np.random.default_rng(0)
        # Zeros are in range as indices.
        return [np.asarray(random.random(t.shape) * ("float" in t.dtype)).astype(t.dtype) for t in tensors]
    if len(files) != len(tensors):
        names = ", ".join(tensor.name for tensor in tensors)
        raise fault("usage", f"the model has the inputs {names}, but {len(files)} files were given")
    return [*map(_read, tensors, files)]


def _read(tensor: ModelTensor, file: Path) -> Array:
    wanted = f"the input {tensor.name} is {tensor.dtype}{list(tensor.shape)}"
    try:
        if file.suffix == ".npy":
            array: Array = np.load(file)
            if (array.dtype.name, array.shape) != (tensor.dtype, tensor.shape):
                raise fault("usage", f"{wanted}, but {file} holds {array.dtype}{list(array.shape)}")
            return array
        size = math.prod(tensor.shape) * np.dtype(tensor.dtype).itemsize
        if file.stat().st_size != size:
            raise fault("usage", f"{wanted}, which is {size:,} bytes, but {file} has {file.stat().st_size:,}")
        return np.fromfile(file, tensor.dtype).reshape(tensor.shape)
    except (OSError, ValueError, EOFError) as error:
        raise fault("usage", f"cannot read {file}: {getattr(error, 'strerror', None) or error}") from None
