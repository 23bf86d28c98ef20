"""Checks and shape arithmetic."""

from glasscore.dsl.api.para_check import *
from glasscore.dsl.api.shape_util import *
