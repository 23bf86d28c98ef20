"""What TBE's front ends share."""

from tbe.common import buildcfg, context, platform, register, testing, utils
