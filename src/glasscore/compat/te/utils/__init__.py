"""Checks and shape arithmetic."""

from te.utils import error_manager, op_utils, para_check, shape_util
