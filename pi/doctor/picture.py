"""Checks of one picture of the tray."""

import statistics

import cv2
import numpy as np

from calibration.area import whole_picture
from calibration.background import find_glare
from calibration.report import GOOD_DIE_PX
from hardware.sharpness import patch_edge_width_px
from pi.doctor.check import REINSTALL, Finding, fail, ok, skip, warn
from scoring.message import joined, msg
from vision.reading import DiceReader, Die, Doubt, Image, Reading
from vision.simulator import Rig, still

DARK_LEVEL, DIM_LEVEL = 40, 100  # These are grey levels of the brightest things in view, out of 255.
HIGH_GAIN = 8.0
SOFT_EDGE = 0.11  # With edges this share of a die wide, a six's pips begin to run together.
TEST_VALUES = [1, 3, 4, 5, 6]
PUT_DICE_IN = msg("Put a few dice in the tray, take your hands away, and check again.")
REFOCUS = msg(
    "Camera Module 3: leave dice lying in the tray, at least 10 cm from the lens, and it focuses itself. "
    "Module 2: turn the lens until the pips are crisp. Module 1 can't focus this near."
)


def dice(reading: Reading) -> Finding:
    if not reading.dice:
        unseen = msg("If they are in it, aim and focus the camera by the scoreboard's Set up page.")
        return warn(msg("No dice are in view."), joined([PUT_DICE_IN, unseen]))
    values = " ".join(map(str, sorted(die.value for die in reading.dice)))
    size = statistics.median(die.size for die in reading.dice)
    found = msg("It reads {values}, on dice {size} px wide.", values=values, size=round(size))
    if size < GOOD_DIE_PX:
        return warn(found, msg("Lower the camera until the tray fills the picture."))
    return warn(joined([found, msg("It is not sure.")]), reading.reason) if reading.reason else ok(found)


def focus(image: Image, reading: Reading) -> Finding:
    seen = reading.dice or reading.possible_dice
    if not seen:
        return skip(msg("It is measured on dice, and none are in view."))
    share = statistics.median(_pip_edge_px(image, die) / die.size for die in seen)
    found = msg("The edges of the pips are {share:.0%} of a die wide.", share=float(share))
    if share > SOFT_EDGE or reading.doubt is Doubt.BLURRED:
        return warn(joined([msg("The picture is blurred."), found]), REFOCUS)
    return ok(joined([msg("The picture is sharp."), found]))


def _pip_edge_px(image: Image, die: Die) -> float:
    side = max(8, round(0.9 * die.size))
    face = cv2.getRectSubPix(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), (side, side), (die.x, die.y))
    return patch_edge_width_px(face, outliers_percent=1)


def light(image: Image, gain: float | None) -> Finding:
    level = float(np.percentile(image[::2, ::2].max(axis=2), 99.7))
    if level < DARK_LEVEL:
        return fail(
            msg("The picture is nearly black."),
            msg("Take the film or cap off the lens, and switch a lamp on."),
        )
    if level < DIM_LEVEL or (gain or 0) > HIGH_GAIN:
        return warn(
            msg("The tray is dim, which makes the picture grainy."), msg("Add a lamp, or move it nearer.")
        )
    return ok(msg("The tray is bright enough."))


def glare(image: Image, reading: Reading) -> Finding:
    height, width = image.shape[:2]
    tray = image.copy()
    usual_colour = np.median(image[::8, ::8], axis=(0, 1)).tolist()
    for die in reading.dice + reading.possible_dice:  # A white die is no glare.
        cv2.circle(tray, (round(die.x), round(die.y)), round(1.2 * die.size), usual_colour, cv2.FILLED)
    die_px = max((die.size for die in reading.dice), default=height / 10)
    spot = find_glare(tray, (width, height), whole_picture((width, height)), die_px)
    fix = msg("Move the lamp further to the side, or put tracing paper in front of it.")
    if reading.doubt is Doubt.GLARE:
        return warn(msg("A reflection hides pips on one die."), fix)
    if spot:
        found = msg(
            "A patch is washed out, {across:.0%} across and {down:.0%} down the picture.",
            across=spot[0] / width,
            down=spot[1] / height,
        )
        return warn(found, joined([fix, msg("Outside the tray it does no harm.")]))
    return ok(msg("No reflection washes out the tray."))


def known_picture(reader: DiceReader) -> Finding:
    """Read a simulated throw, which also shows that this computer runs the networks rightly."""
    image, truth = still(TEST_VALUES, Rig(width=960, height=720))
    size = statistics.median(die.size for die in truth)
    values = sorted(die.value for die in reader.read(image, size).dice)
    if values != TEST_VALUES:
        return fail(
            msg(
                "A test picture of {truth} was read as {values}.", truth=str(TEST_VALUES), values=str(values)
            ),
            REINSTALL,
        )
    return ok(msg("A test picture is read rightly."))
