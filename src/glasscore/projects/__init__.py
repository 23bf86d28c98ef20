"""Runs a project's folder as its author would, and judges the result. See docs/projects.md."""

from glasscore.projects.runner import ProjectOutcome, run_project

__all__ = ["ProjectOutcome", "run_project"]
