"""Targets."""

from glasscore.dsl.api.schedule import Target
from glasscore.dsl.api.schedule import Target as cce
