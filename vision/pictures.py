"""Sizes and small copies of pictures."""

import cv2

from vision.reading import Image


def size_of(image: Image) -> tuple[int, int]:
    return image.shape[1], image.shape[0]


def shrink(image: Image, size: tuple[int, int], sampling: int = cv2.INTER_LINEAR) -> Image:
    """Like INTER_AREA, at a cost that does not grow with the picture: four samples make each pixel."""
    twice = cv2.resize(image, (2 * size[0], 2 * size[1]), interpolation=sampling)
    return cv2.resize(twice, size, interpolation=cv2.INTER_AREA)
