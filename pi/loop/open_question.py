"""Dice that could be a roll and wait for an answer, and whose they might be."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pi.language.questions import worded
from pi.loop.holding import could_be_roll
from pi.loop.snapshot import QuestionView
from pi.loop.tray import Tray
from pi.storage import Store
from scoring import Game, Roll, ScoringError, Stop, words
from scoring.correction import Unscored
from scoring.legality import dice_due
from scoring.mending import turn_ender
from scoring.message import joined, msg
from vision.reading import Die, Image
from vision.tracking import Question, QuestionKind, Throw


class OpenQuestion(ABC):
    throw: Unscored | None  # This is the form that can be stored. A question about no dice has none.

    @property
    def values(self) -> tuple[int, ...]:
        """Of the whole throw, as read."""
        return self.throw.roll.values if self.throw else ()

    @abstractmethod
    def held(self) -> "HeldThrow":
        """The same throw, no longer tied to what lies in the tray. Only for one that has dice."""

    @abstractmethod
    def answered(self, tray: Tray, values: tuple[int, ...]) -> str | None:
        """Note the typed values of these dice, and return the name of their picture."""

    @abstractmethod
    def _asking(self, game: Game) -> QuestionView: ...

    def is_next_players(self, game: Game) -> bool:
        """Whether these are just what the next player would throw after a forgotten Stop."""
        count = len(self.values)
        return count == game.dice_after_stop and count > game.dice and not could_be_roll(game, count)

    def begins_next_turn(self, game: Game) -> bool:
        """Whether it is the next player's so plainly that it is kept when its dice are picked up."""
        return self.is_next_players(game)

    def why_not_next_players(self, game: Game) -> str | None:
        """What speaks against it, even when someone says so."""
        if game.state.rolls == 0:
            return msg(
                "That throw is the first of {name}'s turn, so it can't be the next player's.",
                code="first_roll",
                name=game.player,
            )
        try:
            ended, count = game.apply(turn_ender(game)), len(self.values)
        except ScoringError as error:
            return str(error)
        if ended.over:
            return msg(
                "The game ends with {name}'s turn, so no one rolls next. Press Stop.",
                code="last_turn",
                name=game.player,
            )
        # One die may be hidden or have left the tray.
        if count == ended.dice or count > game.dice or game.dice != count == ended.dice - 1:
            return None
        return msg(
            "That throw has {had}, but {name} starts with {due}.",
            code="wrong_count",
            had=words.dice(count),
            name=ended.player,
            due=ended.dice,
        )

    def asking(self, game: Game) -> QuestionView:
        asking = self._asking(game)
        if self.is_next_players(game):
            hint = msg("If it is {name}'s roll, press Stop.", name=game.apply(Stop()).player)
            asking = replace(asking, reason=joined([asking.reason, hint]))
        return replace(asking, next_players=self.values if not self.why_not_next_players(game) else ())


@dataclass(frozen=True)
class TrayQuestion(OpenQuestion):
    """The tracker still follows these dice, and asks afresh when they or the count that is due change."""

    about: Question
    throw: Unscored | None
    # The throw of too many dice that these are left from: the next player may have lifted out dead ones
    # before anyone remembered Stop.
    left_from: Question | None = None

    @classmethod
    def of(cls, about: Question, tray: Tray) -> "TrayQuestion":
        if not about.dice:
            return cls(about, None)
        picture = tray.scored(Throw(about.dice, about.image, about.reading, about.time_s, accepted=True))
        return cls(about, Unscored(Roll(about.values, picture), _only_count_is_wrong(about)))

    def followed_by(self, about: Question, tray: Tray) -> "TrayQuestion":
        whole = self.left_from or self.about
        if (
            whole.kind is QuestionKind.TOO_MANY
            and _only_count_is_wrong(whole)
            and 0 < len(about.dice) < len(whole.dice)
            and all(lies_among(whole.dice, die) for die in about.dice)
        ):
            return TrayQuestion(about, self.throw, whole)
        return TrayQuestion.of(about, tray)

    def held(self) -> "HeldThrow":
        assert self.throw
        whole = self.left_from or self.about
        return HeldThrow(self.throw, whole.dice, whole.image)

    def begins_next_turn(self, game: Game) -> bool:
        return self.is_next_players(game) and not (self.left_from or self.about).by_hand

    def answered(self, tray: Tray, values: tuple[int, ...]) -> str | None:
        return tray.answered(self.about, values)

    def _asking(self, game: Game) -> QuestionView:
        about = self.about
        return QuestionView(about.kind.value, worded(about), about.acceptable, about.dice, about.image)


@dataclass(frozen=True)
class HeldThrow(OpenQuestion):
    """A throw that the tracker is done with: it waits for Continue, or its dice have been picked up."""

    throw: Unscored
    dice: tuple[Die, ...]
    image: Image | None = field(compare=False)
    unconfirmed: Throw | None = None

    @classmethod
    def of(cls, throw: Throw, tray: Tray, sure: bool = True) -> "HeldThrow":
        return cls(Unscored(Roll(throw.values, tray.scored(throw)), sure), throw.dice, throw.image)

    @classmethod
    def until_confirmed(cls, throw: Throw, tray: Tray) -> "HeldThrow":
        return replace(cls.of(throw, tray), unconfirmed=throw)

    @classmethod
    def restored(cls, throw: Unscored, store: Store) -> "HeldThrow":
        if throw.roll.picture:
            from pi.loop.pictures import load_picture  # A typed game starts without OpenCV.

            if stored := load_picture(store, throw.roll.picture):
                return cls(throw, stored[1], stored[0])
        return cls(throw, tuple(Die(value, 0, 0, 0, 1.0) for value in throw.roll.values), None)

    def held(self) -> "HeldThrow":
        return self

    def answered(self, tray: Tray, values: tuple[int, ...]) -> str | None:
        if self.unconfirmed:
            return tray.answered(self.unconfirmed, values)
        return self.throw.roll.picture if len(values) == len(self.values) else None

    def is_next_players(self, game: Game) -> bool:
        if self.unconfirmed:
            return len(self.values) == game.dice_after_stop
        return super().is_next_players(game)

    def _asking(self, game: Game) -> QuestionView:
        roll, fits = str(self.throw.roll), could_be_roll(game, len(self.values))
        if not (fits or game.counts):
            reason = msg(
                "The throw {roll} is not scored: {name} has no roll left.",
                code="no_roll_left",
                roll=roll,
                name=game.player,
            )
        elif not fits:
            reason = msg(
                "The throw {roll} is not scored: {name} has {due} to roll.",
                code="wrong_count",
                roll=roll,
                name=game.player,
                due=dice_due(game),
            )
        elif self.throw.sure:
            reason = msg("Press Continue to score {roll}.", code="unconfirmed", roll=roll)
        else:
            reason = msg(
                "That throw was read as {roll}. If that is right, press Continue.", code="restored", roll=roll
            )
        return QuestionView(
            "unconfirmed" if self.unconfirmed else "restored", reason, fits, self.dice, self.image
        )


@dataclass(frozen=True)
class WhichKept(HeldThrow):
    """The throw is plain, but not which dice were held for it."""

    keeps: tuple[tuple[int, ...], ...] = ()

    def stepped(self) -> "WhichKept":
        return replace(self, keeps=(*self.keeps[1:], self.keeps[0]))

    def _asking(self, game: Game) -> QuestionView:
        asked = msg(
            "Did you keep {dice}? Press Continue if so.", code="which_kept", dice=words.listed(self.keeps[0])
        )
        other = msg("If not, press Stop.") if self.keeps[1:] else msg("If not, throw again.")
        return QuestionView(
            "which_kept", joined([asked, other]), True, self.dice, self.image, keeps=self.keeps
        )


def _only_count_is_wrong(question: Question) -> bool:
    doubted = question.by_hand or any(die.doubt for die in question.dice)
    return question.kind in (QuestionKind.TOO_MANY, QuestionKind.TOO_FEW) and not doubted


def lies_among(dice: Sequence[Die], die: Die) -> bool:
    return any(
        die.value == other.value and math.dist((die.x, die.y), (other.x, other.y)) < die.size / 2
        for other in dice
    )
