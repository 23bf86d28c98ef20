"""Registration."""

from glasscore.dsl.api.register import *
