"""Reports of bad parameters."""

from tbe.common.utils.errormgr import error_manager_vector
