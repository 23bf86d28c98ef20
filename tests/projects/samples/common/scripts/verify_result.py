"""Like most, it exits with 0 whatever it finds."""

import sys
from pathlib import Path

result, golden = (Path(name).read_bytes() for name in sys.argv[1:])
print("test pass" if result == golden else "[ERROR] result error")
