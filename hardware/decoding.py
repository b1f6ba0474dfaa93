"""What films and network streams share: PyAV's frames, made into pictures as a player shows them."""

import math

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from hardware.frames import Image

ROUNDING = 0.05  # Encoders round each side, so one view at two sizes may differ in shape by this share.
MOST_PIXEL_ASPECT = 4  # A header that claims pixels more oblong than this is wrong.
TURNS = {90: cv2.ROTATE_90_COUNTERCLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_CLOCKWISE}


def video_stream(container: av.container.InputContainer) -> av.VideoStream | None:
    """The stream that a player would show, passing over cover pictures."""
    cover = av.stream.Disposition.attached_pic
    return next((stream for stream in container.streams.video if not stream.disposition & cover), None)


class Converter:
    """Makes BGR pictures that are upright, have square pixels, and keep the largest size so far.

    The tracker starts afresh at a new size, so a stream that shrinks for a while is scaled up. A new size is
    taken where scaling would lose detail, or squash the dice as when a phone is turned.
    """

    def __init__(self, stream: av.VideoStream) -> None:
        self._codec = stream.codec_context
        self._aspect = stream.sample_aspect_ratio  # The container's figure overrules the codec's.
        self._stored_size: tuple[int, int] | None = None
        self._size = 1, 1
        self._reformatter = VideoReformatter()  # Sharing one spares each frame setting up its own.

    def picture(self, frame: av.VideoFrame) -> Image:
        width, height = self._shown_size(frame)
        if not self._fits(width, height):
            self._size = width, height
        bgr = self._reformatter.reformat(frame, *self._size, "bgr24", interpolation="BICUBIC", threads=1)
        image: Image = bgr.to_ndarray()
        turn = TURNS.get(round(frame.rotation) % 360)
        return np.ascontiguousarray(image) if turn is None else cv2.rotate(image, turn)

    def _fits(self, width: int, height: int) -> bool:
        wider, taller = math.log(width / self._size[0]), math.log(height / self._size[1])
        return abs(wider - taller) <= ROUNDING and wider <= ROUNDING

    def _shown_size(self, frame: av.VideoFrame) -> tuple[int, int]:
        """The size with square pixels. It stretches and never shrinks, so that no detail is lost."""
        if self._stored_size not in (None, (frame.width, frame.height)):
            # The codec's figure changes before the frames do, so it is read only once their size has changed.
            self._aspect = self._codec.sample_aspect_ratio
        self._stored_size = frame.width, frame.height
        aspect = float(self._aspect or 1)
        if not 1 / MOST_PIXEL_ASPECT <= aspect <= MOST_PIXEL_ASPECT:
            aspect = 1
        return round(frame.width * max(aspect, 1)), round(frame.height / min(aspect, 1))
