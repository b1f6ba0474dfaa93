"""The state machine that turns frames into throws and questions."""

from collections.abc import Sequence

from vision.reading import DiceReader, Image, Point, Reading
from vision.tracking.events import Event, Question, Throw


class Tracker:
    """Watches one tray. Not thread-safe: the loop that owns the game calls it."""

    def __init__(
        self,
        reader: DiceReader,
        accept_placed: bool = False,
        area: Sequence[Point] | None = None,
        die_size: float | None = None,
        noise: float | None = None,
    ) -> None:
        self.accept_placed = accept_placed
        self.question: Question | None = None
        self.sight: tuple[Image, Reading] | None = None
        self.moving = False
        self.settling = False
        self.refit(reader, area, die_size, noise)

    def refit(
        self,
        reader: DiceReader,
        area: Sequence[Point] | None = None,
        die_size: float | None = None,
        noise: float | None = None,
    ) -> None:
        """Swap in a calibration, keeping what is known of the dice in the tray."""
        self._reader = reader

    def expect(self, count: int | None) -> Event | None:
        """Say how many dice the next roll has; None takes whatever comes to rest together."""
        return None

    def see(self, image: Image, time_s: float, grey: Image | None = None) -> Event | None:
        """Take the next frame."""
        return None

    def finish(self) -> Event | None:
        """The film has ended: settle what can be settled."""
        return None

    def accept(self) -> Throw | None:
        """Answer the open question with yes."""
        return None

    def dismiss(self) -> None:
        """Never score the dice that lie in the tray now."""
