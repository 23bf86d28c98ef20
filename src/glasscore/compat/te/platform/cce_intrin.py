"""The chip."""

from glasscore.dsl.api.platform import *
