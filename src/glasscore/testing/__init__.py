"""Checks an operator against a NumPy function, over dtypes and shapes. See docs/testing.md.

pytest imports this package wherever glasscore is installed, so this file imports nothing.
"""
