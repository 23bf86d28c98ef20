"""Reports of bad parameters."""

from glasscore.dsl.api.error_manager import *
