"""One picture at every reduction, so that sampling it never skips pixels."""

import cv2

from vision.reading import Image, Point

LEAST_ZOOM = 0.54  # Sampling that reduces by more than this starts from a halved picture.


def _halved(image: Image) -> Image:
    even = image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2]
    return cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


class Pyramid:
    def __init__(self, image: Image) -> None:
        self.image = image
        self._levels = [image]
        self.shape = image.shape[:2]

    def _halvings(self, zoom: float) -> int:
        count = 0
        while zoom * 2**count < LEAST_ZOOM and min(self.shape) >> count > 1:
            count += 1
        return count

    def zoomed(self, zoom: float) -> Image:
        halvings = self._halvings(zoom)
        while len(self._levels) <= halvings:
            self._levels.append(_halved(self._levels[-1]))
        return cv2.resize(self._levels[halvings], None, fx=zoom * 2**halvings, fy=zoom * 2**halvings)

    def piece(self, centre: Point, reach_px: float, zoom: float) -> tuple[Image, int, Point]:
        """The part round `centre`, halved as often as `zoom` needs. Only that part is halved, to save time.

        With it come the width of its pixels and the place of its corner, both in the picture's pixels.
        """
        halvings = self._halvings(zoom)
        step, ready = 2**halvings, min(halvings, len(self._levels) - 1)

        def span(middle: float, side: int) -> tuple[int, int]:
            first = min(max(int((middle - reach_px) // step) - 1, 0), side // step - 1)
            return first * step, max(int(middle + reach_px) // step + 2, first + 1) * step

        (left, right), (top, bottom) = map(span, centre, self.shape[::-1])
        part = self._levels[ready][top >> ready : bottom >> ready, left >> ready : right >> ready]
        for _ in range(halvings - ready):
            part = _halved(part)
        return part, step, (left, top)
