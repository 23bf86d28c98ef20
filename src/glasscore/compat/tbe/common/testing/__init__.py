"""The debug route."""

from tbe.common.testing.testing import *
