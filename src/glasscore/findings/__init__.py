"""Faults as data, and as text."""

from glasscore.findings.error import GlasscoreError, refusal
from glasscore.findings.model import Finding, Location, Severity, Status
from glasscore.findings.render import render
from glasscore.findings.verdict import review

__all__ = ["Finding", "GlasscoreError", "Location", "Severity", "Status", "refusal", "render", "review"]
