"""The debug route."""

from glasscore.dsl.api.debug import Testing as _Testing
from glasscore.dsl.api.debug import assert_allclose, build, debug, get_ctx, is_debug_mode, print_tensor, run
