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
    reason: str  # what is wrong, and what to do
    acceptable: bool  # Continue would score `dice` as they were read
    dice: tuple[Die, ...] = ()
    image: Image | None = field(default=None, compare=False, repr=False)
    next_players: tuple[int, ...] = ()  # the throw, if NextPlayersRoll can give it to the next player
    keeps: tuple[tuple[int, ...], ...] = ()  # what may have been held; Continue takes the first
    # If several throws wait for this answer, these are all of them, oldest first.
    waiting: tuple[tuple[int, ...], ...] = ()


@dataclass(frozen=True)
class MenuChoice:
    """Where the buttons' menu stands."""

    label: str  # "Fifty", "3 players"
    number: int  # shown on the LEDs


@dataclass(frozen=True)
class Snapshot:
    revision: int  # goes up whenever `game`, `question` or `stop_waiting` changes
    game: Game
    game_id: str = ""  # in the journal
    question: QuestionView | None = None
    stop_waiting: bool = False  # Stop was pressed while dice were settling
    needs_continue: bool = False  # confirm mode: the next roll is not armed yet
    menu: MenuChoice | None = None
    faults: Mapping[str, str] = field(default_factory=dict)  # part ("camera", "storage", ...) to reason
    can_undo: bool = False  # also true at the start of a rematch, where Undo takes back the win
    pairing_countdown: int | None = None  # whole seconds for which Stop must still be held
    offer: Offer | None = None  # the one that Continue has stepped to, and Stop would take
    mending: bool = False  # the buttons wait for a misread die to be turned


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
