"""Mending the last roll with no phone: the misread die is turned, and the camera reads it again."""

from collections import Counter
from collections.abc import Callable, Sequence

import scoring
from pi.errors import RefusedError
from pi.loop import calls, commands
from pi.loop.corrections import Corrections
from pi.loop.events import Event, notice
from pi.loop.open_question import HeldThrow, TrayQuestion, lies_among
from pi.loop.scorekeeper import Scorekeeper
from pi.loop.throws import DICE_MOVING, Throws
from pi.loop.tray import Tray
from scoring import Game, Roll
from scoring.message import joined, msg
from vision import tracking
from vision.reading import Die
from vision.tracking import Cleared, QuestionKind, Throw

HOW = msg("Turn the wrong die so that its right face is up, then press Continue. Stop leaves it.")
NOT_SEEN = msg(
    "I don't see one die changed. Put that die in a clear place with its right face up, and press Continue.",
    code="not_turned",
)


class TurnedDie:
    def __init__(
        self,
        keeper: Scorekeeper,
        tray: Tray,
        announce: Callable[[Event], None],
        throws: Throws,
        corrections: Corrections,
    ) -> None:
        self._keeper = keeper
        self._tray = tray
        self._announce = announce
        self._throws = throws
        self._corrections = corrections
        self._begun_in: Game | None = None
        self._lay: tuple[Die, ...] = ()  # These dice were in the tray when the mending began.
        # This is what the tracker reported about a single die while the mending was open.
        self._held_back: tracking.Event | None = None
        # The players have heard what a mend to these values would lose, so Continue now makes it.
        self._warned_of: tuple[int, ...] = ()

    @property
    def waiting(self) -> bool:
        """Any change to the game ends the mending."""
        return self._begun_in is self._keeper.game

    @property
    def possible(self) -> bool:
        """A question is no obstacle if it is about a die that was turned already."""
        asked = self._throws.asked
        by_hand = isinstance(asked, TrayQuestion) and (
            asked.about.by_hand or asked.about.kind is QuestionKind.KNOCKED
        )
        return self._throws.watching and self._keeper.game.last_roll is not None and (by_hand or not asked)

    def begin(self) -> None:
        self._begun_in, self._lay = self._keeper.game, self._in_tray()
        self._held_back, self._warned_of = None, ()
        self._announce(notice(HOW))

    def unless_turning(self, event: tracking.Event | None) -> tracking.Event | None:
        """Hold back news of a single die, which must not count as a throw. More dice end the mending."""
        if not (self.waiting and event):
            return event
        self._held_back = None
        if isinstance(event, Cleared):
            return event
        if sum(not lies_among(self._lay, die) for die in event.dice) > 1:
            self._begun_in = None
            return event
        self._held_back = event
        return None

    def mend(self) -> None:
        """Mend the roll by what lies in the tray now, or raise RefusedError and wait on."""
        game, step = self._keeper.game, self._keeper.game.last_roll
        assert step and isinstance(step.move, Roll)
        number, roll = step.number, step.move
        # A turned die that lies still may look like the first of a throw, so settling alone is no obstacle.
        if self._tray.settling and self._tray.moving:
            raise RefusedError(DICE_MOVING)
        now = [die.value for die in self._in_tray() if not die.doubt]
        # The die may have been turned before the mending began.
        values = _mended(roll, [die.value for die in self._lay], now) or _mended(roll, roll.values, now)
        if not values:
            raise RefusedError(NOT_SEEN)
        proposal = scoring.mend(game, number, values)
        if proposal.warnings() and values != self._warned_of:
            self._warned_of = values
            agree = msg("To mend it anyway, press Continue.")
            self._announce(notice(joined([*proposal.warnings(), proposal.changes(), agree])))
            return
        self._throws.start_afresh()
        # The camera is not taught by this: no one has checked the value against the roll's picture.
        self._corrections.mend(commands.MendRoll(number, values, drop_impossible=True), teach=False)
        self._announce(dice_event(self._keeper.game))

    def leave(self) -> None:
        self._begun_in, event = None, self._held_back
        self._announce(notice(joined([msg("Back to the game."), calls.next_up(self._keeper.game)])))
        if isinstance(event, Throw) and not self._keeper.game.over:
            self._throws.ask(HeldThrow.of(event, self._tray, sure=False))  # It may have been a real throw.
        else:
            self._throws.hear(event)

    def _in_tray(self) -> tuple[Die, ...]:
        sight = self._tray.sight
        return sight.reading.dice if sight and sight.reading else ()


def dice_event(game: Game, hint: str = "") -> Event:
    step = game.last_roll
    values = list(step.move.values) if step and isinstance(step.move, Roll) else []
    return Event("dice", {"values": values}, joined([calls.dice_heard(game), hint]))


def _mended(roll: Roll, before: Sequence[int], now: Sequence[int]) -> tuple[int, ...] | None:
    """The roll's values, if just one of its faces has given way to another in the tray."""
    gone, new = Counter(before) - Counter(now), Counter(now) - Counter(before)
    if gone.total() != 1 or new.total() != 1 or (wrong := min(gone)) not in roll.values:
        return None
    place = roll.values.index(wrong)
    return (*roll.values[:place], min(new), *roll.values[place + 1 :])
