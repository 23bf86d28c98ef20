"""Checks of parameters."""

from glasscore.dsl.api.para_check import *
