"""Convolution and pooling."""

from collections.abc import Sequence
from dataclasses import replace

from glasscore.dsl.api import pooling, products
from glasscore.dsl.api.formats import convert_format
from glasscore.dsl.ir import dtypes, ops
from glasscore.dsl.ir.graph import Tensor
from glasscore.dsl.ir.products import Window
from glasscore.models.library.catalog import Ints, operator, require
from glasscore.models.library.products import cube_operands
from glasscore.models.terms import HALF_TYPES, Term, alike, blocked_dims, mean, reduced, unwidened, widened
from glasscore.operators.faults import fault

_NO_PADS = (0, 0, 0, 0)
_ONES = (1, 1, 1, 1)
_LONGEST_STRIDE, _LONGEST_WINDOW = 63, 255  # Of LoadData


def same_padding(window: Window, extent: int) -> tuple[int, int]:
    padded = window.padded_same(extent)
    return int(padded.before), int(padded.after)


def _layout(x: Term, data_format: str) -> str:
    layout = x.format if x.format in ("NCHW", "NHWC") else data_format
    require(layout in ("NCHW", "NHWC"), f"data_format must be NCHW or NHWC, not {layout!r}")
    return layout


def _spatial(figures: Ints, layout: str, name: str) -> tuple[int, int]:
    """Those for the height and the width."""
    require(len(figures) == 4 and min(figures) >= 1, f"{name} must be four numbers above 0, not {list(figures)}")
    if (figures[0], figures[layout.index("C")]) != (1, 1):
        raise fault("unsupported", f"glasscore models {name} only along the height and the width")
    return figures[layout.index("H")], figures[layout.index("W")]


def _windows(image: Term, mode: str, pads: Ints, *figures: Sequence[int]) -> list[Window]:
    """`figures` are the sizes, the strides and perhaps the dilations. `pads` are top, bottom, left and right."""
    require(mode in ("SAME", "VALID", "CALCULATED"), f"padding must be SAME, VALID or CALCULATED, not {mode!r}")
    require(len(pads) == 4 and min(pads) >= 0, f"pads must be four numbers of 0 or more, not {list(pads)}")
    windows = []
    for at, extent in enumerate(image.shape[2:]):
        window = Window(*(each[at] for each in figures))
        widths = {"SAME": same_padding(window, extent), "VALID": (0, 0), "CALCULATED": pads[2 * at : 2 * at + 2]}[mode]
        windows.append(replace(window, before=widths[0], after=widths[1]))
        require(int(windows[-1].places(extent)) > 0, f"its window is larger than {image} with its padding")
    return windows


@operator("Conv2D", "product")
def conv2d(
    x: Term,
    filter: Term,
    bias: Term | None,
    *,
    strides: Ints,
    pads: Ints,
    dilations: Ints = _ONES,
    groups: int = 1,
    data_format: str = "NHWC",
) -> Term:
    """The filter is in NCHW, unless its own format is NHWC or HWCN."""
    if not dtypes.is_float(x.dtype):
        raise fault("unsupported", f"glasscore models it for floats, not for {x.dtype}")
    layout = _layout(x, data_format)
    kernel = filter.relaid(filter.format if filter.format in ("NHWC", "HWCN") else "NCHW", "NCHW")
    image, kernel = alike(x.relaid(layout, "NCHW"), kernel)
    fits = groups > 0 and image.shape[1] == kernel.shape[1] * groups and kernel.shape[0] % groups == 0
    require(fits, f"the filter {filter} does not suit {x} in {groups} groups")
    require(bias is None or bias.size == kernel.shape[0], f"the bias {bias} does not suit the filter {filter}")
    steps = _spatial(strides, layout, "strides"), _spatial(dilations, layout, "dilations")
    windows = _windows(image, "CALCULATED", pads, kernel.shape[2:], *steps)
    places = (int(window.places(extent)) for window, extent in zip(windows, image.shape[2:], strict=True))
    shape = (image.shape[0], kernel.shape[0], *places)
    source, weights = cube_operands(image.tensor, kernel.plain)
    if groups == 1 and source.dtype in HALF_TYPES and all(map(_is_loadable, windows)):
        result = _by_image_loads(replace(image, tensor=source), weights, bias, windows, shape)
    else:
        result = _by_unfolding(image, kernel, windows, shape)
        result = result + bias.reshape([bias.size, 1, 1]) if bias else result
    return result.astype(x.dtype).relaid("NCHW", layout)


def _is_loadable(window: Window) -> bool:
    longest = max(window.size, window.dilation, int(window.before), int(window.after))
    return window.stride <= _LONGEST_STRIDE and longest <= _LONGEST_WINDOW


def _by_image_loads(image: Term, weights: Tensor, bias: Term | None, windows: Sequence[Window], shape: Ints) -> Term:
    """The cube unit unfolds the image as it loads it."""
    blocks = image.tensor if image.blocked == "NCHW" else convert_format(image.plain, "NCHW", "NC1HWC0")
    settings: dict[str, object] = {"bias_tensor": bias and bias.plain, "res_dtype": "float32"}
    for axis, window in zip("hw", windows, strict=True):
        settings |= {f"filter_{axis}": window.size, f"stride_{axis}": window.stride, f"dilate_{axis}": window.dilation}
        settings[f"pad_{axis}"] = window.before, window.after
    result = products.conv(blocks, convert_format(weights, "NCHW", "FRACTAL_Z"), settings)
    return Term(ops.reshape(result, blocked_dims(shape, "NCHW")), shape, "NCHW")


def _by_unfolding(image: Term, kernel: Term, windows: Sequence[Window], shape: Ints) -> Term:
    """For groups, and for float32."""
    batch, channels, *places = shape
    depth, *taps = kernel.shape[1:]
    groups = image.shape[1] // depth
    source, weights = cube_operands(image.plain, kernel.plain)
    patches = Term.of(pooling.sliding(source, dict(enumerate(windows, 2)), 0))  # N, C, places, taps
    if depth == 1:  # Each result needs one channel, which would leave the cube unit almost idle
        spread = widened(patches).reshape([batch, groups, 1, *places, *taps])
        each = widened(kernel).reshape([groups, channels // groups, 1, 1, *taps])
        return reduced("add", spread * each, [-2, -1]).reshape(shape)
    columns = patches.transpose([0, 1, 4, 5, 2, 3]).reshape(
        [batch, groups, kernel.size // channels, places[0] * places[1]]
    )
    rows = ops.reshape(weights, [groups, channels // groups, kernel.size // channels])
    return Term.of(products.matrix_product(rows, columns.plain), shape)


@operator("MaxPoolV3")
def max_pool_v3(
    x: Term,
    *,
    ksize: Ints,
    strides: Ints,
    padding_mode: str = "CALCULATED",
    pads: Ints = _NO_PADS,
    data_format: str = "NCHW",
    global_pooling: bool = False,
    ceil_mode: bool = False,
) -> Term:
    layout = _layout(x, data_format)
    if global_pooling:
        return reduced("max", x, [layout.index("H"), layout.index("W")])
    return _pool("max", x, layout, ksize, strides, padding_mode, pads, ceil=ceil_mode)


@operator("AvgPoolV2")
def average_pool_v2(
    x: Term,
    *,
    ksize: Ints,
    strides: Ints,
    padding_mode: str = "CALCULATED",
    pads: Ints = _NO_PADS,
    data_format: str = "NCHW",
    global_pooling: bool = False,
    ceil_mode: bool = False,
    exclusive: bool = True,
) -> Term:
    layout = _layout(x, data_format)
    if global_pooling:
        return mean(x, [layout.index("H"), layout.index("W")]).astype(x.dtype)
    return _pool("mean", x, layout, ksize, strides, padding_mode, pads, ceil=ceil_mode, count_pads=not exclusive)


@operator("MaxPool")
def max_pool(x: Term, *, ksize: Ints, strides: Ints, padding: str, data_format: str = "NHWC") -> Term:
    return max_pool_v3(x, ksize=ksize, strides=strides, padding_mode=padding, data_format=data_format)


@operator("AvgPool")
def average_pool(x: Term, *, ksize: Ints, strides: Ints, padding: str, data_format: str = "NHWC") -> Term:
    return average_pool_v2(x, ksize=ksize, strides=strides, padding_mode=padding, data_format=data_format)


def _pool(how: str, x: Term, layout: str, ksize: Ints, strides: Ints, mode: str, pads: Ints, **rules: bool) -> Term:
    image = x.relaid(layout, "NCHW")
    windows = _windows(image, mode, pads, _spatial(ksize, layout, "ksize"), _spatial(strides, layout, "strides"))
    blocked = "NCHW" if image.blocked == "NCHW" else ""
    source = image.tensor if blocked else image.plain  # In either layout, the height and the width are axes 2 and 3
    result = pooling.pool(how, unwidened(source) if how == "max" else source, dict(enumerate(windows, 2)), **rules)
    shape = (*image.shape[:2], *map(int, result.dims[2:4]))
    return Term(result, shape, blocked).astype(x.dtype).relaid("NCHW", layout)
