"""Calibration at work: it learns the rig and the dice during play, and notices when they change."""

from pi.learning.learning import Learning

__all__ = ["Learning"]
