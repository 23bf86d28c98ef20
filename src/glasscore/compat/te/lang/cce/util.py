"""Shape arithmetic."""

from glasscore.dsl.api.shape_util import shape_to_list
