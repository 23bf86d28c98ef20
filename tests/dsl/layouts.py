"""The cube's layouts, sliding windows and convolution, in NumPy."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def nz(matrix):
    rows, columns = matrix.shape
    return matrix.reshape(rows // 16, 16, columns // 16, 16).transpose(2, 0, 1, 3)


def nc1hwc0(images, lanes=16):
    n, c, h, w = images.shape
    return images.reshape(n, c // lanes, lanes, h, w).transpose(0, 1, 3, 4, 2)


def fractal_z(filters, lanes=16, groups=1):
    outputs, channels, *size = filters.shape
    blocks = filters.reshape(groups, outputs // groups // 16, 16, channels // lanes, lanes, *size)
    return blocks.transpose(0, 3, 5, 6, 1, 2, 4).reshape(-1, outputs // groups // 16, 16, lanes)


def windows_of(images, size, stride, pads, fill=0, dilation=(1, 1)):
    """(N, C, Ho, Wo, Kh, Kw)."""
    padded = np.pad(images.astype(np.float64), [(0, 0), (0, 0), pads[:2], pads[2:]], constant_values=fill)
    reach = [(each - 1) * gap + 1 for each, gap in zip(size, dilation, strict=True)]
    return sliding_window_view(padded, reach, (2, 3))[:, :, :: stride[0], :: stride[1], :: dilation[0], :: dilation[1]]


def conv_of(images, filters, bias, stride, pads, dilation=(1, 1), groups=1):
    """From NCHW to (N, C1, Ho * Wo, 16)."""
    windows = windows_of(images, filters.shape[2:], stride, pads, 0, dilation)
    pairs = zip(np.split(windows, groups, 1), np.split(filters.astype(np.float64), groups), strict=True)
    sums = np.concatenate([np.einsum("nchwij,ocij->nohw", *pair, optimize=True) for pair in pairs], 1)
    return nc1hwc0(sums + bias[:, None, None]).reshape(len(images), len(filters) // 16, -1, 16)
