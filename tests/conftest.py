import os
import signal
from pathlib import Path

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A background job starts with Ctrl-C ignored, and so would the programs that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Kept between runs, so that only changed kernels compile again, and apart from the user's own cache.
os.environ.setdefault("GLASSCORE_CACHE_DIR", str(Path(__file__).parent.parent / "build" / "test-cache"))
