"""Dice that could be a roll and wait for an answer, and whose they might be."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace

from pi.loop.snapshot import Asking
from pi.loop.tray import Tray
from pi.storage import Store
from scoring import Game, Roll, Stop, words
from scoring.correction import Unscored
from scoring.mending import turn_ender
from vision.reading import Die, Image
from vision.tracking import Question, QuestionKind, Throw


class OpenQuestion(ABC):
    @property
    @abstractmethod
    def values(self) -> tuple[int, ...]:
        """Of the whole throw, as read."""

    @abstractmethod
    def unscored(self, tray: Tray) -> Unscored | None:
        """The throw in a form that can be stored, with its picture. None if it has no dice."""

    @abstractmethod
    def answered(self, tray: Tray, values: tuple[int, ...]) -> str | None:
        """Note the typed values of these dice, and return the name of their picture."""

    @abstractmethod
    def _asking(self, game: Game) -> Asking: ...

    def is_next_players(self, game: Game) -> bool:
        """Whether these are just what the next player would throw after a forgotten Stop."""
        return len(self.values) == game.dice_after_stop and len(self.values) > game.dice

    def why_not_next_players(self, game: Game) -> str | None:
        """What speaks against it, even when someone says so."""
        if game.state.rolls == 0:
            return f"That throw is the first of {game.player}'s turn, so it can't be the next player's."
        ended, count = game.apply(turn_ender(game)), len(self.values)
        if ended.over:
            return f"The game ends with {game.player}'s turn, so no one rolls next. Press Stop."
        # One die may be hidden or have left the tray.
        if count == ended.dice or count > game.dice or game.dice != count == ended.dice - 1:
            return None
        return f"That throw has {words.dice(count)}, but {ended.player} starts with {ended.dice}."

    def asking(self, game: Game) -> Asking:
        asking = self._asking(game)
        if self.is_next_players(game):
            hint = f"If it is {game.apply(Stop()).player}'s roll, press Stop."
            asking = replace(asking, reason=f"{asking.reason} {hint}")
        return replace(asking, next_players=self.values if not self.why_not_next_players(game) else ())


@dataclass(frozen=True)
class TrayQuestion(OpenQuestion):
    """The tracker still follows these dice, and asks afresh when they or the count that is due change."""

    about: Question
    # The throw of too many dice that these are left from: the next player may have lifted out dead ones
    # before anyone remembered Stop.
    left_from: Question | None = None

    @property
    def values(self) -> tuple[int, ...]:
        return (self.left_from or self.about).values

    def followed_by(self, about: Question) -> "TrayQuestion":
        whole = self.left_from or self.about
        if (
            _only_count_is_wrong(whole)
            and 0 < len(about.dice) < len(whole.dice)
            and all(_lies_in(whole, die) for die in about.dice)
        ):
            return TrayQuestion(about, whole)
        return TrayQuestion(about)

    def unscored(self, tray: Tray) -> Unscored | None:
        whole = self.left_from or self.about
        if not whole.dice:
            return None
        picture = tray.scored(Throw(whole.dice, whole.image, whole.reading, whole.time_s, accepted=True))
        return Unscored(Roll(whole.values, picture), _only_count_is_wrong(whole))

    def answered(self, tray: Tray, values: tuple[int, ...]) -> str | None:
        return tray.answered(self.about, values)

    def _asking(self, game: Game) -> Asking:
        about = self.about
        return Asking(about.kind.value, about.reason, about.acceptable, about.dice, about.image)


@dataclass(frozen=True)
class HeldThrow(OpenQuestion):
    """A throw that the tracker is done with: confirm mode holds it back, or Undo has brought it back."""

    throw: Unscored
    dice: tuple[Die, ...]
    image: Image | None = field(compare=False)
    unconfirmed: Throw | None = None

    @classmethod
    def until_confirmed(cls, throw: Throw, tray: Tray) -> "HeldThrow":
        return cls(Unscored(Roll(throw.values, tray.scored(throw)), True), throw.dice, throw.image, throw)

    @classmethod
    def restored(cls, throw: Unscored, store: Store) -> "HeldThrow":
        if throw.roll.picture:
            from pi.loop.pictures import load_picture  # a typed game starts without OpenCV

            if stored := load_picture(store, throw.roll.picture):
                return cls(throw, stored[1], stored[0])
        return cls(throw, tuple(Die(value, 0, 0, 0, 1.0) for value in throw.roll.values), None)

    @property
    def values(self) -> tuple[int, ...]:
        return self.throw.roll.values

    def unscored(self, tray: Tray) -> Unscored:
        return self.throw

    def answered(self, tray: Tray, values: tuple[int, ...]) -> str | None:
        if self.unconfirmed:
            return tray.answered(self.unconfirmed, values)
        return self.throw.roll.picture if len(values) == len(self.values) else None

    def is_next_players(self, game: Game) -> bool:
        if self.unconfirmed:
            return len(self.values) == game.dice_after_stop
        return super().is_next_players(game)

    def _asking(self, game: Game) -> Asking:
        roll, fits = self.throw.roll, len(self.values) == game.dice
        if not fits:
            reason = f"The throw {roll} is not scored: {game.player} has {words.dice(game.dice)} to roll."
        elif self.throw.sure:
            reason = f"Press Continue to score {roll}."
        else:
            reason = f"That throw was read as {roll}. If that is right, press Continue."
        return Asking("unconfirmed" if self.unconfirmed else "restored", reason, fits, self.dice, self.image)


def _only_count_is_wrong(question: Question) -> bool:
    doubted = question.by_hand or any(die.doubt for die in question.dice)
    return question.kind is QuestionKind.TOO_MANY and not doubted


def _lies_in(whole: Question, die: Die) -> bool:
    return any(
        die.value == other.value and math.dist((die.x, die.y), (other.x, other.y)) < die.size / 2
        for other in whole.dice
    )
