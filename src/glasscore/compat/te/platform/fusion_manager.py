"""Registration."""

from glasscore.dsl.api.register import fusion_manager
from glasscore.dsl.api.register import register_op_compute as register
