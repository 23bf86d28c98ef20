"""Targets."""

from glasscore.dsl.api.schedule import Target, Target as cce
