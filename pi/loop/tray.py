"""What the game needs to know of the tray. This base class is a game with no camera."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hardware.frames import Frame
    from pi.loop.snapshot import CameraView
    from pi.reports.recorder import FlightRecorder
    from pi.settings import Settings
    from scoring import Roll
    from vision.tracking import Event, Question, Throw


class Tray:
    recorder: FlightRecorder | None = None  # It keeps the last throws, for `dicecam report`.

    @property
    def moving(self) -> bool:
        return False

    @property
    def settling(self) -> bool:
        """Dice are tumbling, or have come to rest and are being read."""
        return False

    @property
    def fault(self) -> str | None:
        """Why the dice can't be read just now, though the camera works."""
        return None

    @property
    def sight(self) -> CameraView | None:
        """From any thread: the latest frame, and the dice read in it."""
        return None

    def wants(self, time_s: float) -> bool:
        """From any thread: False if a frame of this time would come too soon after the last."""
        return True

    def watch(self, frame: Frame, wake: Callable[[], None]) -> None:
        """Take a live frame, in the camera's thread. `wake` has the loop call `see`, when there is news."""
        wake()

    def see(self, frame: Frame) -> Event | None:
        return None

    def finish(self) -> Event | None:
        """The film has ended."""
        return None

    def expect(self, count: int | Collection[int] | None, stay: Sequence[int] = ()) -> Event | None:
        """`stay` are the faces of the last roll that are not to be thrown again."""
        return None

    def accept(self) -> Throw | None:
        return None

    def dismiss(self) -> None:
        """Never score the dice that lie there now."""

    def configure(self, settings: Settings) -> None:
        """The settings have changed."""

    def take_notices(self) -> list[str]:
        """Sentences for the table, each given once."""
        return []

    def scored(self, throw: Throw) -> str | None:
        """Note that a throw counts, and return the name of its picture."""
        return None

    def answered(self, asked: Question | Throw, values: tuple[int, ...]) -> str | None:
        """Note the typed values of dice that were in question, and return the name of their picture."""
        return None

    def mended(self, roll: Roll, values: tuple[int, ...]) -> None:
        """Note that a roll was misread."""
