"""Registration."""

from glasscore.dsl.api.register import fusion_manager, register_op_compute as register
