"""Seeded random graphs. Each step is done twice, in the DSL and in NumPy, and every step is exact in both.

With an odd seed, some extents are variables.
"""

import random

import ml_dtypes
import numpy as np
from dsl.dsl_bench import Case, whole_numbers
from tbe import dsl

from glasscore.dsl.options import Overrides

DTYPES = ["float32", "float32", "float16", "float16", "int32", "int16", "int8", "bfloat16"]
EXTENTS = [1, 2, 3, 4, 6, 7, 8, 16, 17, 24, 33, 64, 70, 129, 300, 2100]
COMPARISONS = {"lt": np.less, "le": np.less_equal, "gt": np.greater, "ge": np.greater_equal}
COMPARISONS |= {"eq": np.equal, "ne": np.not_equal}
BINARY = {"vadd": np.add, "vsub": np.subtract, "vmul": np.multiply, "vmax": np.maximum, "vmin": np.minimum}
REDUCTIONS = {"reduce_sum": np.sum, "reduce_max": np.max, "reduce_min": np.min}
MOST_ELEMENTS = 60_000


def stored(values, dtype):
    """As the chip keeps a result: integers saturate."""
    if np.dtype(dtype).kind == "i":
        values = np.clip(np.trunc(values), np.iinfo(dtype).min, np.iinfo(dtype).max)
    return np.atleast_1d(values).astype(dtype)


class Graph:
    """A node is a NumPy array and a function from the placeholders and the earlier tensors to its tensor."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.inputs, self.arrays, self.steps = [], [], []
        shape = [MOST_ELEMENTS + 1]
        while np.prod(shape) > MOST_ELEMENTS:
            shape = self.random.choices(EXTENTS, k=self.random.randint(1, 4))
        self.new_input(shape, self.random.choice(DTYPES))

    def add(self, array, step):
        self.arrays.append(array)
        self.steps.append(step)
        return len(self.arrays) - 1

    def new_input(self, shape, dtype):
        at = len(self.inputs)
        self.inputs.append(whole_numbers(tuple(shape), dtype, seed=at))
        return self.add(self.inputs[at], lambda given, _: given[at])

    def apply(self, function, sources, values, dtype=None):
        array = stored(values, dtype or self.arrays[sources[0]].dtype)
        return self.add(array, lambda _, made: function(*(made[each] for each in sources)))

    def partner(self, at):
        """Another node of the same shape and dtype: an old one, or a new input that is broadcast."""
        model = self.arrays[at]
        alike = [
            each for each, array in enumerate(self.arrays) if (array.shape, array.dtype) == (model.shape, model.dtype)
        ]
        if len(alike) > 1 and self.random.random() < 0.5:
            return self.broadcast(self.random.choice(alike), at)  # With dynamic shapes, its formulas may differ
        shape = [extent if self.random.random() < 0.6 else 1 for extent in model.shape]
        small = self.new_input(
            shape[self.random.randrange(len(shape)) * (self.random.random() < 0.3) :], model.dtype.name
        )
        return self.broadcast(small, at)

    def broadcast(self, at, model):
        values = np.broadcast_to(self.exact(at), self.arrays[model].shape)
        return self.apply(lambda t, like: dsl.broadcast(t, like.shape), [at, model], values)

    def exact(self, at):
        return self.arrays[at].astype(np.float64)

    def binary(self, at, other=None):
        other = self.partner(at) if other is None else other
        name = self.random.choice(list(BINARY))
        return self.apply(getattr(dsl, name), [at, other], BINARY[name](self.exact(at), self.exact(other)))

    def scalar(self, at):
        name, number = self.random.choice(["vadd", "vmul", "vmax", "vmin"]), self.random.randint(-3, 3)
        return self.apply(lambda t: getattr(dsl, name + "s")(t, number), [at], BINARY[name](self.exact(at), number))

    def unary(self, at):
        if self.random.random() < 0.5:
            return self.apply(dsl.vabs, [at], np.abs(self.exact(at)))
        return self.apply(dsl.vrelu, [at], np.maximum(self.exact(at), 0))

    def cast(self, at):
        dtype = self.random.choice(DTYPES)
        return self.apply(lambda t: dsl.cast_to(t, dtype), [at], self.exact(at), getattr(ml_dtypes, dtype, dtype))

    def select(self, at):
        name, sources = self.random.choice(list(COMPARISONS)), [at, self.partner(at), self.partner(at)]
        first, second, third = map(self.exact, sources)
        if self.random.random() < 0.5:
            values = np.where(COMPARISONS[name](first, second), third, first)
            return self.apply(lambda a, b, c: dsl.vcmpsel(a, b, name, c, a), sources, values)
        values = np.where(COMPARISONS[name](first, 1) & (second > 0), 5, third)
        return self.apply(
            lambda a, b, c: dsl.vsel(dsl.vand(dsl.vcmp(a, 1, name), dsl.vcmp(b, 0, "gt")), 5, c), sources, values
        )

    def reduce(self, at, keepdims=None):
        rank, name = self.arrays[at].ndim, self.random.choice(list(REDUCTIONS))
        axes = tuple(self.random.sample(range(rank), self.random.randint(1, max(rank - 1, 1))))
        keepdims = keepdims or self.random.random() < 0.5
        values = REDUCTIONS[name](self.exact(at), axes, keepdims=keepdims)
        return self.tamed(values) and self.apply(lambda t: getattr(dsl, name)(t, axes, keepdims), [at], values)

    def normalise(self, at):
        reduced = self.reduce(at, keepdims=True)
        return reduced and self.binary(at, self.broadcast(reduced, at))

    def transpose(self, at):
        order = self.random.sample(range(self.arrays[at].ndim), self.arrays[at].ndim)
        return self.apply(lambda t: dsl.transpose(t, order), [at], self.exact(at).transpose(order))

    def slice(self, at):
        cuts = []
        for extent in self.arrays[at].shape:
            start, step = self.random.randrange(extent) // 2, self.random.choice([1, 1, 1, 1, 2, 3, 11, -1])
            cuts.append(slice(start, extent, step) if step > 0 else slice(extent - 1 - start, -extent - 1, step))
        bounds = list(zip(*((cut.start, cut.stop, cut.step) for cut in cuts), strict=True))
        return self.apply(lambda t: dsl.slice(t, *bounds), [at], self.exact(at)[tuple(cuts)])

    def reshape(self, at):
        size = self.arrays[at].size
        first = self.random.choice([each for each in range(1, min(size, 400) + 1) if size % each == 0])
        return self.apply(lambda t: dsl.reshape(t, (first, size // first)), [at], self.exact(at).reshape(first, -1))

    def concat(self, at):
        sources, axis = [at, self.partner(at)], self.random.randrange(self.arrays[at].ndim)
        values = np.concatenate([self.exact(each) for each in sources], axis)
        return values.size < 2 * MOST_ELEMENTS and self.apply(lambda *parts: dsl.concat(parts, axis), sources, values)

    def gather(self, at):
        axis, count = self.random.randrange(self.arrays[at].ndim), self.random.choice(EXTENTS[:10])
        indices = self.new_input([count], self.random.choice(["int32", "int64"]))
        picks, length = self.arrays[indices], self.arrays[at].shape[axis]
        padded = np.concatenate([self.exact(at), 0 * self.exact(at).take([0], axis)], axis)
        values = padded.take(np.where((picks >= 0) & (picks < length), picks, length), axis)
        return values.size < MOST_ELEMENTS and self.apply(lambda t, i: dsl.gather(t, i, axis), [at, indices], values)

    def product(self, at):
        shape, columns = self.arrays[at].shape, self.random.choice(EXTENTS[:-1])
        if len(shape) < 2 or np.prod(shape[:-1]) * columns > MOST_ELEMENTS:
            return None
        sources, dtype = [at, self.new_input([shape[-1], columns], "float16")], self.random.choice(DTYPES[:4])
        values = self.exact(at) @ self.exact(sources[1])
        return self.tamed(values) and self.apply(
            lambda a, b: dsl.matmul(dsl.cast_to(a, "float16"), b, dst_dtype=dtype), sources, values, dtype
        )

    @staticmethod
    def tamed(values):
        return np.abs(values).max() < 30_000

    def grow(self, at):
        kinds = [self.binary] * 3 + [self.scalar, self.unary, self.cast, self.select, self.reduce, self.normalise]
        kinds += [self.normalise, self.transpose, self.slice, self.reshape, self.concat, self.gather, self.product]
        result = self.random.choice(kinds)(at) or at
        if np.abs(self.exact(result)).max() <= 100:  # Keeps the next product finite, and the next sum exact
            return result
        return self.apply(lambda t: dsl.clip(t, 100, -100), [result], np.clip(self.exact(result), -100, 100))


def random_case(seed):
    graph = Graph(seed)
    trail = [graph.scalar(0)]
    for _ in range(graph.random.randint(2, 7)):
        trail.append(graph.grow(trail[-1] if graph.random.random() < 0.85 else graph.random.choice(trail)))
    outputs = sorted({trail[-1], *graph.random.sample(trail, graph.random.randint(0, 2))})

    def build(*given):
        made = []
        for step in graph.steps:
            made.append(step(given, made))
        results = []
        for tensor in (made[each] for each in outputs):  # A step that changes nothing gives back its argument
            results.append(dsl.vadds(tensor, 0) if tensor in results else tensor)
        return results

    overrides = graph.random.choice([None, None, Overrides(tile_length=96), Overrides(buffers=1, blocks=1)])
    extents = sorted({extent for array in graph.inputs for extent in array.shape})
    unknown = [extent for extent in extents if seed % 2 and extent > 1 and graph.random.random() < 0.7]
    return Case(build, graph.inputs, [graph.arrays[each] for each in outputs], overrides=overrides, unknown=unknown)
