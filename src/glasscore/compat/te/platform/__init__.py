"""The chip."""

from glasscore.dsl.api.platform import *
from te.platform import cce_conf, cce_intrin, cce_params, fusion_manager
