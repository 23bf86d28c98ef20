"""Searches for the parameters with the lowest estimated time. See docs/tuning.md."""
