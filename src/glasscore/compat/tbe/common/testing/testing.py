"""The debug route."""

from glasscore.dsl.api.debug import Testing as _Testing, assert_allclose, build, debug, get_ctx, is_debug_mode, print_tensor, run
