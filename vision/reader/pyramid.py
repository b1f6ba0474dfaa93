"""One picture at every reduction, so that sampling it never skips pixels."""

import cv2

from vision.reading import Image


class Pyramid:
    def __init__(self, image: Image) -> None:
        self.image = image
        self._levels = [image]
        self.shape = image.shape[:2]

    def level(self, zoom: float) -> tuple[Image, int]:
        """The halved picture that `zoom` reduces by less than two, and its pixel's width in the original."""
        index = 0
        while zoom * 2**index < 0.54 and min(self._levels[index].shape[:2]) > 1:
            index += 1
            if index == len(self._levels):
                larger = self._levels[-1]
                even = larger[: larger.shape[0] // 2 * 2, : larger.shape[1] // 2 * 2]
                self._levels.append(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return self._levels[index], 2**index

    def zoomed(self, zoom: float) -> Image:
        image, step = self.level(zoom)
        return cv2.resize(image, None, fx=zoom * step, fy=zoom * step)
