"""Checks of the computer, the camera and the wiring. Each says what it found and how to fix it."""

from pi.doctor.check import Check
from pi.doctor.checklist import all_checks, checks_for_page

__all__ = ["Check", "all_checks", "checks_for_page"]
