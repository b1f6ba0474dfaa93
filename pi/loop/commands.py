"""What buttons, keys and phones can ask of the loop."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import scoring


@dataclass(frozen=True)
class Command:
    # The Snapshot.revision that the sender was looking at. If the game has changed since, the command is
    # refused, so two phones that press Undo together take back one move.
    revision: int | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class NewGame(Command):
    game: str
    players: tuple[str, ...]
    rules: Mapping[str, str] = field(default_factory=dict)
    first: str = "listed"
    head_starts: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Rematch(Command):
    """The same game, players and rules again."""


@dataclass(frozen=True)
class TakeUp(Command):
    """Go on with a stored game that is unfinished."""

    game_id: str


@dataclass(frozen=True)
class PressStop(Command):
    """Bank the turn. While dice are settling it waits, and follows that roll."""


@dataclass(frozen=True)
class PressContinue(Command):
    """Go on: accept a doubtful roll, arm the next one, step to the next offer, or start a rematch."""


@dataclass(frozen=True)
class Undo(Command):
    """Take back the last move, mend, hand-over or dropping of a throw."""


@dataclass(frozen=True)
class Redo(Command):
    """Put back what Undo took."""


@dataclass(frozen=True)
class TypedRoll(Command):
    """A roll entered by hand. It answers any question, and the dice in the tray are not scored again."""

    values: tuple[int, ...]


@dataclass(frozen=True)
class Play(Command):
    """Any move but a roll or Stop: Skip, Finish, Join, Leave, Rename, HeadStart, Keep or Act."""

    move: scoring.Move


@dataclass(frozen=True)
class NextPlayersRoll(Command):
    """Someone forgot Stop: bank the turn before a throw, and give it and the rest to the next player."""

    # This is the roll's Step.number. None is the throw on show, which may be in question.
    move: int | None = None
    drop_impossible: bool = False  # It works as in MendRoll.


@dataclass(frozen=True)
class MendRoll(Command):
    """Correct a misread roll of the current game, and replay the later moves on top."""

    move: int  # This is the roll's Step.number.
    values: tuple[int, ...]
    drop_impossible: bool = False  # Without this, a mend that would lose later moves or a win is refused.


@dataclass(frozen=True)
class ForgetPlayer(Command):
    """Delete a player's name from the journal, and from the game in hand."""

    name: str


@dataclass(frozen=True)
class RestoreNames(Command):
    """Give deleted players their names back, as a backup has them."""

    game_id: str
    names: Mapping[str, str]  # The keys are the stand-ins that took the players' places.
