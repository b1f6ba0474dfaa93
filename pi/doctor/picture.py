"""Checks of one picture of the tray, and of how fast this computer reads one."""

import statistics
import time

import cv2
import numpy as np

from calibration.area import whole_picture
from calibration.background import find_glare
from calibration.report import GOOD_DIE_PX
from hardware.sharpness import patch_edge_width_px
from pi.doctor.check import REINSTALL, Finding, fail, ok, skip, warn
from vision.reading import DiceReader, Die, Doubt, Image, Reading
from vision.simulator import Rig, still

DARK_LEVEL, DIM_LEVEL = 40, 100  # of 255, for the brightest things in view
HIGH_GAIN = 8.0
SOFT_EDGE = 0.11  # of a die's width; about where a six's pips begin to run together
TEST_VALUES = [1, 3, 4, 5, 6]
PUT_DICE_IN = "Put a few dice in the tray, take your hands away, and check again."
REFOCUS = (
    "Camera Module 3: leave dice lying in the tray, at least 10 cm from the lens, and it focuses itself. "
    "Module 2: turn the lens until the pips are crisp. Module 1 can't focus this near."
)


def dice(reading: Reading) -> Finding:
    if not reading.dice:
        unseen = "If they are in it, aim and focus the camera by the scoreboard's Set up page."
        return warn("No dice are in view.", f"{PUT_DICE_IN} {unseen}")
    values = " ".join(map(str, sorted(die.value for die in reading.dice)))
    size = statistics.median(die.size for die in reading.dice)
    found = f"It reads {values}, on dice {size:.0f} px wide."
    if size < GOOD_DIE_PX:
        return warn(found, "Lower the camera until the tray fills the picture.")
    return warn(f"{found} It is not sure.", reading.reason) if reading.reason else ok(found)


def focus(image: Image, reading: Reading) -> Finding:
    seen = reading.dice or reading.possible_dice
    if not seen:
        return skip("It is measured on dice, and none are in view.")
    share = statistics.median(_pip_edge_px(image, die) / die.size for die in seen)
    found = f"The edges of the pips are {share:.0%} of a die wide."
    if share > SOFT_EDGE or reading.doubt is Doubt.BLURRED:
        return warn(f"The picture is blurred. {found}", REFOCUS)
    return ok(f"The picture is sharp. {found}")


def _pip_edge_px(image: Image, die: Die) -> float:
    side = max(8, round(0.9 * die.size))
    face = cv2.getRectSubPix(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), (side, side), (die.x, die.y))
    return patch_edge_width_px(face, outliers_percent=1)


def light(image: Image, gain: float | None) -> Finding:
    level = float(np.percentile(image[::2, ::2].max(axis=2), 99.7))
    if level < DARK_LEVEL:
        return fail(
            "The picture is nearly black.", "Take the film or cap off the lens, and switch a lamp on."
        )
    if level < DIM_LEVEL or (gain or 0) > HIGH_GAIN:
        return warn("The tray is dim, which makes the picture grainy.", "Add a lamp, or move it nearer.")
    return ok("The tray is bright enough.")


def glare(image: Image, reading: Reading) -> Finding:
    height, width = image.shape[:2]
    tray = image.copy()
    usual_colour = np.median(image[::8, ::8], axis=(0, 1)).tolist()
    for die in reading.dice + reading.possible_dice:  # a white die is no glare
        cv2.circle(tray, (round(die.x), round(die.y)), round(1.2 * die.size), usual_colour, cv2.FILLED)
    die_px = max((die.size for die in reading.dice), default=height / 10)
    spot = find_glare(tray, (width, height), whole_picture((width, height)), die_px)
    fix = "Move the lamp further to the side, or put tracing paper in front of it."
    if reading.doubt is Doubt.GLARE:
        return warn("A reflection hides pips on one die.", fix)
    if spot:
        where = f"{spot[0] / width:.0%} across and {spot[1] / height:.0%} down the picture"
        return warn(f"A patch is washed out, {where}.", f"{fix} Outside the tray it does no harm.")
    return ok("No reflection washes out the tray.")


def speed(reader: DiceReader) -> Finding:
    """Read a simulated throw, which also shows that this computer's OpenCV runs the networks rightly."""
    image, truth = still(TEST_VALUES, Rig(width=960, height=720))
    size = statistics.median(die.size for die in truth)
    values = sorted(die.value for die in reader.read(image, size).dice)  # the first read also warms up
    if values != TEST_VALUES:
        return fail(f"A test picture of {TEST_VALUES} was read as {values}.", REINSTALL)
    start_s = time.perf_counter()
    reader.read(image, size)
    return ok(f"Five dice in a 960x720 picture are read in {1000 * (time.perf_counter() - start_s):.0f} ms.")
