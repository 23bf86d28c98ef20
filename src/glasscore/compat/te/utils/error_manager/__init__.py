"""Reports of bad parameters."""

from te.utils.error_manager import error_manager_vector
