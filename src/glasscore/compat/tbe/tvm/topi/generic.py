"""The early home of auto_schedule."""

from glasscore.dsl.api.schedule import auto_schedule
