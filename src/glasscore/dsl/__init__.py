"""The tensor compiler behind the TBE DSL. See docs/dsl.md; `compiler.py` shows the order of the passes."""
