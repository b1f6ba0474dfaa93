"""Dice that could be a roll and wait for an answer, and whose they might be."""

import math
from dataclasses import dataclass

from pi.loop.snapshot import Asking
from scoring import Game, Stop
from vision.reading import Die
from vision.tracking import Question, QuestionKind, Throw


@dataclass(frozen=True)
class OpenQuestion:
    about: Question | Throw  # a Throw is a clear one that confirm mode holds back
    # The throw of too many dice that these are left from: the next player may have lifted out dead ones
    # before anyone remembered Stop.
    left_from: Throw | None = None

    def followed_by(self, about: Question | Throw) -> "OpenQuestion":
        whole = self.left_from or self._clear_throw_of_too_many()
        if (
            whole
            and 0 < len(about.dice) < len(whole.dice)
            and all(_lies_in(whole, die) for die in about.dice)
        ):
            return OpenQuestion(about, whole)
        return OpenQuestion(about)

    @property
    def held(self) -> Throw | None:
        return self.about if isinstance(self.about, Throw) else None

    def is_kind(self, kind: QuestionKind) -> bool:
        return isinstance(self.about, Question) and self.about.kind is kind

    def is_next_players(self, game: Game) -> bool:
        """Whether these are just what the next player would throw after a forgotten Stop."""
        if self.left_from or self.held or self.is_kind(QuestionKind.TOO_MANY):
            return len((self.left_from or self.about).dice) == game.dice_after_stop
        return False

    def asking(self, game: Game) -> Asking:
        about = self.about
        if isinstance(about, Throw):
            kind, reason, acceptable = (
                "unconfirmed",
                f"Press Continue to score {' '.join(map(str, about.values))}.",
                True,
            )
        else:
            kind, reason, acceptable = about.kind.value, about.reason, about.acceptable
        if self.is_next_players(game):
            reason += f" If it is {game.apply(Stop()).player}'s roll, press Stop."
        return Asking(kind, reason, acceptable, about.dice, about.image)

    def _clear_throw_of_too_many(self) -> Throw | None:
        about = self.about
        if isinstance(about, Throw) or about.kind is not QuestionKind.TOO_MANY:
            return None
        if about.by_hand or any(die.doubt for die in about.dice):
            return None
        return Throw(about.dice, about.image, about.reading, about.time_s, accepted=True)


def _lies_in(throw: Throw, die: Die) -> bool:
    return any(
        die.value == other.value and math.dist((die.x, die.y), (other.x, other.y)) < die.size / 2
        for other in throw.dice
    )
