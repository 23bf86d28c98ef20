"""The context of a build."""

from glasscore.dsl.api.dynamic import get_context
from tbe.common.context import op_context
