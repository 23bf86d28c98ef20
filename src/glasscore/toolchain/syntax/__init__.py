"""Reads preprocessed C++ just deeply enough to rewrite it."""
