"""Checks and shape arithmetic."""

from glasscore.dsl.api.para_check import *
from glasscore.dsl.api.platform import VERSION_CLOUD, VERSION_MINI, VERSION_SHISI, get_product_version, is_v200_version
from glasscore.dsl.api.shape_util import *
