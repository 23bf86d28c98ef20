"""A folder shaped like a CANN install, so that projects build with their own scripts. See docs/projects.md."""

from pathlib import Path

# On PYTHONPATH, this makes `tbe`, `te`, `topi` and `acl` importable.
DROP_IN_DIR = Path(__file__).parent.parent / "compat"
