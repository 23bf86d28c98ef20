"""Checks and shape arithmetic."""

from glasscore.dsl.api.para_check import *
from glasscore.dsl.api.shape_util import *
from tbe.common.utils import errormgr, para_check, shape_util
