"""The compute, schedule and build functions."""

from tbe.dsl import *

from glasscore.dsl.api.elementwise import cast_to_round
from glasscore.dsl.api.elementwise import clip as round_to
from glasscore.dsl.api.formats import compute_five2four, compute_four2five
from glasscore.dsl.api.products import check_conv_shape
from glasscore.dsl.api.reductions import reduce_sum as sum
from glasscore.dsl.api.schedule import build as cce_build_code
from glasscore.dsl.api.segments import (
    unsorted_segment_max,
    unsorted_segment_mean,
    unsorted_segment_min,
    unsorted_segment_prod,
    unsorted_segment_sum,
)
from te.lang.cce import util
