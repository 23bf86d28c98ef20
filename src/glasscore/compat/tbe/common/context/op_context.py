"""The context of a build."""

from glasscore.dsl.api.dynamic import OpContext, get_context
