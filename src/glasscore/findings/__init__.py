"""Faults as data, and as text."""

from glasscore.findings.model import Finding, GlasscoreError, Location, Severity, Status

__all__ = ["Finding", "GlasscoreError", "Location", "Severity", "Status"]
