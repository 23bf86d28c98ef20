"""The `glasscore` command."""

from glasscore.cli.main import main

__all__ = ["main"]
