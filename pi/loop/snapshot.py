"""What the loop tells its outputs: the whole state after each change. Safe to keep and read in any thread."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from pi.loop.events import Event

if TYPE_CHECKING:
    from scoring.display import Offer
    from scoring.game import Game
    from vision.reading import Die, Image, Reading


@dataclass(frozen=True)
class QuestionView:
    """A roll that is in doubt."""

    kind: str  # "too_many", "too_few", "unclear", "placed", "unconfirmed", ...
    reason: str  # It says what is wrong, and what to do.
    acceptable: bool  # Continue would score `dice` as they were read.
    dice: tuple[Die, ...] = ()
    image: Image | None = field(default=None, compare=False, repr=False)
    # These are the throw's values, if NextPlayersRoll can give it to the next player.
    next_players: tuple[int, ...] = ()
    keeps: tuple[tuple[int, ...], ...] = ()  # Any of these may have been held. Continue takes the first.
    # If several throws wait for this answer, these are all of them, oldest first.
    waiting: tuple[tuple[int, ...], ...] = ()


@dataclass(frozen=True)
class MenuChoice:
    """Where the buttons' menu stands."""

    label: str  # Examples are "Fifty" and "3 players".
    number: int  # The LEDs show this number.


@dataclass(frozen=True)
class Snapshot:
    revision: int  # It goes up whenever `game`, `question` or `stop_waiting` changes.
    game: Game
    game_id: str = ""  # The journal knows the game by this.
    question: QuestionView | None = None
    stop_waiting: bool = False  # Stop was pressed while dice were settling.
    needs_continue: bool = False  # In confirm mode, the next roll waits for a press of Continue.
    menu: MenuChoice | None = None
    # Each failed part, such as "camera", has its reason.
    faults: Mapping[str, str] = field(default_factory=dict)
    can_undo: bool = False  # It is also true at the start of a rematch, where Undo takes back the win.
    pairing_countdown: int | None = None  # Stop must be held for so many more seconds.
    offer: Offer | None = None  # Continue has stepped to this offer, and Stop would take it.
    mending: bool = False  # The buttons wait for a misread die to be turned.


@dataclass(frozen=True)
class CameraView:
    """The newest frame, and the newest reading, which is of an earlier frame while things move."""

    image: Image
    reading: Reading | None


class Output(Protocol):
    def show(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        """Called in the loop's thread after each change, once it is on disk. Must not block."""


class Pairing(Protocol):
    """The scoreboard's side of "hold Stop for 5 s while the phone asks". Called in the loop's thread."""

    def asking(self) -> bool: ...

    def approve(self) -> bool:
        """Tell whether a phone was paired."""
