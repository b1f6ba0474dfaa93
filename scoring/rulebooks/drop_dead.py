"""Drop Dead: roll five dice until the 2s and 5s have killed them all."""

from dataclasses import replace
from types import MappingProxyType

from scoring.analysis.turn import DICE, TurnModel
from scoring.analysis.turn_advice import advise
from scoring.analysis.turn_report import report
from scoring.errors import BadSetup, IllegalMove
from scoring.message import msg
from scoring.moves import FACES, parse_roll
from scoring.odds import Advice, Odds
from scoring.options import Choice, Option, limit, number, one_of
from scoring.rules import Rules
from scoring.state import Effect, State

ROLLS_WHEN_NOTHING_DIES = 3


def _faces(text: str) -> frozenset[int]:
    try:
        return frozenset(() if text == "none" else parse_roll(text).values)
    except IllegalMove:
        raise ValueError(text) from None


TARGET = number("target", msg("Points to win"), 500, 100, 200, 1000)
DEAD = Option(
    "dead",
    msg("Dice die on"),
    (
        Choice("2,5", msg("2 and 5")),
        Choice("1,6", msg("1 and 6")),
        Choice("1,2,5", msg("1, 2 and 5")),
        Choice("none", msg("nothing")),
    ),
    _faces,
    msg("faces from 1 to 6, such as 1,6, or none"),
)
ROLLS = limit("rolls", msg("Most rolls in a turn"), msg("no limit (3 if nothing dies)"), 1, 3, 5)
RESET = one_of("reset", msg("Dead dice come back"), turn=msg("every turn"), never=msg("never"))
SCORING = one_of(
    "scoring", msg("When a die dies"), survivors=msg("the others score"), clean=msg("the roll scores nothing")
)
BUST = one_of(
    "bust",
    msg("When the last die dies"),
    keep=msg("keep the turn's points"),
    lose=msg("lose the turn's points"),
)
ROUNDS = limit("rounds", msg("Rounds to play"), msg("until someone reaches the target"), 1, 3, 5, 10)
HAND = number("dice", msg("Dice at the start of a turn"), DICE, 4, 3, 6, most=10)


class DropDead(Rules):
    name = "drop-dead"
    title = msg("Drop Dead")
    summary = msg(
        "Roll five dice. 2s and 5s drop dead and the rest score. Roll on until you stop or all are dead."
    )
    dice = DICE
    options = (TARGET, DEAD, ROLLS, RESET, SCORING, BUST, ROUNDS, HAND)
    short_game = MappingProxyType({"target": "100", "rounds": "none"})
    has_stop = True
    dice_die = True

    def set_up(self) -> None:
        self.dice = self.value(HAND)
        self.rounds = self.value(ROUNDS)
        self.target = None if self.rounds else self.value(TARGET)
        self.dice_return = self.value(RESET) == "turn"
        dead = self.value(DEAD)
        self.turn = TurnModel(
            dead,
            clean=self.value(SCORING) == "clean",
            bust_loses=self.value(BUST) == "lose",
            cap=self.value(ROLLS) or (None if dead else ROLLS_WHEN_NOTHING_DIES),
            dice=self.dice,
        )
        self.roll_limit = self.turn.cap
        if self.target and len(dead) == len(FACES):
            raise BadSetup(
                msg(
                    "No one could win: with all six faces dead nothing scores. Leave a face alive.",
                    code="unwinnable",
                )
            )

    def roll(self, state: State, values: tuple[int, ...]) -> tuple[State, Effect]:
        alive, points = self._score(values)
        effect = Effect(points, tuple(value in self.turn.dead for value in values))
        state = replace(state, dice=alive, turn_total=state.turn_total + points)
        if not self.dice_return:
            state = state.with_hand(alive)
        if not alive and self.turn.bust_loses:
            state, effect = replace(state, turn_total=0), replace(effect, kind="bust")
        if not alive or state.rolls == self.turn.cap:
            state = self.end_turn(state)
        return state, effect

    def luck(self, state: State, values: tuple[int, ...]) -> float:
        alive, points = self._score(values)
        if self.turn.bust_loses:
            return (points if alive else -state.turn_total) - self.turn.roll_worth(
                state.dice, state.turn_total
            )
        # A dead die also costs what it would have gone on to score.
        before, after = self.turn.outlook(state.dice, state.rolls), self.turn.outlook(alive, state.rolls + 1)
        return points + float(after.mean) - float(before.mean)

    def advice(self, state: State) -> Advice:
        return advise(self.turn, state, target=self.target, rounds=self.rounds, dice_return=self.dice_return)

    def odds(self, players: int) -> Odds:
        return report(self.turn)

    def _score(self, values: tuple[int, ...]) -> tuple[int, int]:
        """How many dice live through a roll, and its points."""
        alive = [value for value in values if value not in self.turn.dead]
        return len(alive), 0 if self.turn.clean and len(alive) < len(values) else sum(alive)
