"""Small pictures of a die's face, by which it is known again without running the reader."""

import cv2

from vision.reading import Die, Image
from vision.tracking import tuning


def template(image: Image, die: Die, search_px: int = 0) -> Image:
    """A grey picture of the die's face, always of one size, with `search_px` more on each side."""
    side = tuning.TEMPLATE_PX + 2 * search_px
    crop_px = max(round(tuning.TEMPLATE_WIDTHS * die.size * side / tuning.TEMPLATE_PX), 2)
    crop = cv2.cvtColor(cv2.getRectSubPix(image, (crop_px, crop_px), (die.x, die.y)), cv2.COLOR_BGR2GRAY)
    small = cv2.resize(crop, (side, side), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small, (3, 3), tuning.TEMPLATE_BLUR_PX)


def match(face: Image, image: Image, die: Die, search_px: int) -> float:
    """How well a template fits `image` where `die` is: near 1 for the same face at the same angle."""
    return cv2.minMaxLoc(cv2.matchTemplate(template(image, die, search_px), face, cv2.TM_CCOEFF_NORMED))[1]


def is_blank(face: Image, image: Image, die: Die) -> bool:
    """Whether the die's place now has so much less detail than its face had that no die can lie there."""
    now, then = (cv2.meanStdDev(each)[1].item() for each in (template(image, die, tuning.SEARCH_PX), face))
    return bool(now < tuning.BLANK_CONTRAST * then)
