"""The chip."""

from glasscore.dsl.api.platform import *
from tbe.common.platform import platform_info
