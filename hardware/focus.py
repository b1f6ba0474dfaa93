"""Keeps a lens with a motor in focus: locks it only where it is seen to be sharp, and frees it when not."""

from collections.abc import Generator
from typing import Protocol, TypeVar

from hardware.frames import Frame, Image
from hardware.sharpness import edge_width_px, moved, thumbnail

T = TypeVar("T")
Steps = Generator[None, None, T]  # Each `yield` waits for the next sample.

SAMPLE_S = 0.25
STILL_S = 1.5  # The lens waits for this much stillness, by when the dice have been read.
SETTLE_S = 1.0  # A control takes this long to act, at 10 frames a second.
LONGEST_SCAN_S = 6.0
CHECK_S, BLURRED_CHECKS = 1.0, 3
BLURRED = 1.3  # Edges this many times as wide as in focus are blurred. Noise changes them by less.
# Edges wider than both this share of the picture and this many pixels are blurred in any case.
SOFT_SHARE, SOFT_PX = 0.005, 5.0
RETRY_S = (5.0, 20.0, 80.0, 300.0)  # These are the waits after each scan in a row that made nothing sharper.


class LensControl(Protocol):
    """A camera's focus controls. It starts in continuous autofocus."""

    scan_s: float  # This long after `scan`, both `scanning` and `position` are up to date.

    @property
    def scanning(self) -> bool: ...

    @property
    def position(self) -> float | None:
        """Where the lens is, or None if the camera says that it is out of focus."""

    def scan(self) -> None:
        """Look for the focus afresh."""

    def hold(self, position: float) -> None: ...

    def release(self) -> None:
        """Go back to continuous autofocus."""


class FocusControl:
    """Fed every frame by the thread that owns the camera. Any thread may set `lock_wanted`.

    A stored lens position is never used: it may have been blurred, or only a driver's default.
    """

    def __init__(self, lens: LensControl) -> None:
        self.lock_wanted = False
        self._lens = lens
        self._locking = False
        self._steps = self._keep_focused()
        self._frame: Frame
        self._thumbnail: Image | None = None
        self._now_s = self._moved_s = float("-inf")

    def see(self, frame: Frame) -> None:
        if frame.time_s - self._now_s < SAMPLE_S:
            return
        if self.lock_wanted != self._locking:
            self._locking = self.lock_wanted
            self._lens.release()
            self._steps = self._keep_focused()
        self._frame, self._now_s = frame, frame.time_s
        before, self._thumbnail = self._thumbnail, thumbnail(frame.image)
        if before is None or moved(before, self._thumbnail):
            self._moved_s = self._now_s
        next(self._steps)

    @property
    def _still(self) -> bool:
        return self._now_s - self._moved_s >= STILL_S

    def _keep_focused(self) -> Steps[None]:
        """Runs without a lock too, since continuous autofocus can stay focused on a hand that has gone."""
        failed_tries, lockable = 0, self._locking
        while True:
            before_px = yield from self._edges_when_still()
            sharp_px = yield from self._scan(before_px)
            position = self._lens.position if lockable else None
            if sharp_px is None or position is None:
                self._lens.release()
            elif not (yield from self._holds_sharp(position, sharp_px)):
                self._lens.release()
                sharp_px = None
                # If nothing moved, the blur shows that this camera reports a false lens position.
                lockable = not self._still
            failed_tries = 0 if sharp_px and before_px > BLURRED * sharp_px else failed_tries + 1
            if failed_tries:
                yield from self._wait(RETRY_S[min(failed_tries, len(RETRY_S)) - 1])
            if sharp_px:
                yield from self._until_blurred(sharp_px)

    def _scan(self, before_px: float) -> Steps[float | None]:
        """Return the edges' width after a focus cycle, or None if it failed or blurred the picture."""
        deadline_s = self._now_s + LONGEST_SCAN_S
        self._lens.scan()
        yield from self._wait(self._lens.scan_s)
        while self._lens.scanning and self._now_s < deadline_s:
            yield
        if self._lens.position is None:
            return None
        return self._width_unless_over(BLURRED * before_px)

    def _holds_sharp(self, position: float, sharp_px: float) -> Steps[bool]:
        self._lens.hold(position)
        yield from self._wait(SETTLE_S)
        return self._width_unless_over(BLURRED * sharp_px) is not None

    def _until_blurred(self, sharp_px: float) -> Steps[None]:
        # The second limit catches a lens that was focused on the wrong thing from the start.
        limit_px = min(BLURRED * sharp_px, max(SOFT_SHARE * self._frame.image.shape[1], SOFT_PX))
        blurred = 0
        while blurred < BLURRED_CHECKS:
            yield from self._wait(CHECK_S)
            blurred = blurred + 1 if (yield from self._edges_when_still()) > limit_px else 0

    def _edges_when_still(self) -> Steps[float]:
        """Wait until nothing moves and there is something to focus on. Return the width of its edges."""
        while True:
            if not self._still:
                yield
            elif width_px := edge_width_px(self._frame.image):
                return width_px
            else:
                yield from self._wait(CHECK_S)

    def _width_unless_over(self, limit_px: float) -> float | None:
        width_px = edge_width_px(self._frame.image)
        return width_px if width_px and width_px <= limit_px else None

    def _wait(self, seconds: float) -> Steps[None]:
        until_s = self._now_s + seconds
        while self._now_s < until_s:
            yield
