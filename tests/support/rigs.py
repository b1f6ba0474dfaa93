"""Simulated rigs that are measured and taught from their ground truth, with no film and no network."""

from dataclasses import replace

from calibration.measuring import measure
from calibration.patches import cut_face
from calibration.sampling import ThrowSample
from calibration.templates import Template, TemplateSet
from lab.simulator.logos import laid
from vision.reading import Doubt, Reading


def samples(table, throws=4):
    return [ThrowSample(image, dice, Reading(dice)) for image, dice in (laid(table) for _ in range(throws))]


def measured(table, throws=4):
    profile = measure(samples(table, throws))
    table.vanish()
    return profile


def unknown(dice):
    """As a reader reports dice whose faces it does not know."""
    return tuple(replace(die, value=1, confidence=0.2, doubt=Doubt.UNKNOWN_FACE) for die in dice)


def taught(table, faces=range(1, 7), each=3):
    shown = [(image, die) for image, dice in (laid(table, [face] * each) for face in faces) for die in dice]
    return TemplateSet(
        tuple(
            Template(die.value, cut_face(image, die), n, shown=True) for n, (image, die) in enumerate(shown)
        )
    )
