"""Drop Dead: roll five dice until the 2s and 5s have killed them all."""

from dataclasses import replace

from scoring.errors import BadSetup, IllegalMove
from scoring.moves import FACES, parse_roll
from scoring.options import Choice, Option, limit, number, one_of
from scoring.rules import Rules
from scoring.state import Effect, State

ROLLS_WHEN_NOTHING_DIES = 3


def _faces(text: str) -> frozenset[int]:
    try:
        return frozenset(() if text == "none" else parse_roll(text).values)
    except IllegalMove:
        raise ValueError(text) from None


TARGET = number("target", "Points to win", 500, 100, 200, 1000)
DEAD = Option(
    "dead",
    "Dice die on",
    (
        Choice("2,5", "2 and 5"),
        Choice("1,6", "1 and 6"),
        Choice("1,2,5", "1, 2 and 5"),
        Choice("none", "nothing"),
    ),
    _faces,
    "faces from 1 to 6, such as 1,6, or none",
)
ROLLS = limit("rolls", "Most rolls in a turn", "no limit (3 if nothing dies)", 1, 3, 5)
RESET = one_of("reset", "Dead dice come back", turn="every turn", never="never")
SCORING = one_of("scoring", "When a die dies", survivors="the others score", clean="the roll scores nothing")
BUST = one_of("bust", "When the last die dies", keep="keep the turn's points", lose="lose the turn's points")
ROUNDS = limit("rounds", "Rounds to play", "until someone reaches the target", 1, 3, 5, 10)


class DropDead(Rules):
    name = "drop-dead"
    title = "Drop Dead"
    summary = (
        "Roll five dice. 2s and 5s drop dead and the rest score. Roll on until you stop or all are dead."
    )
    dice = 5
    options = (TARGET, DEAD, ROLLS, RESET, SCORING, BUST, ROUNDS)
    has_stop = True
    dice_die = True

    def set_up(self) -> None:
        self.rounds = self.value(ROUNDS)
        self.target = None if self.rounds else self.value(TARGET)
        self.dead = self.value(DEAD)
        self.cap = self.value(ROLLS) or (None if self.dead else ROLLS_WHEN_NOTHING_DIES)
        self.dice_return = self.value(RESET) == "turn"
        self.clean = self.value(SCORING) == "clean"
        self.bust_loses = self.value(BUST) == "lose"
        if self.target and len(self.dead) == len(FACES):
            raise BadSetup("No one could win: with all six faces dead nothing scores. Leave a face alive.")

    def roll(self, state: State, values: tuple[int, ...]) -> tuple[State, Effect]:
        alive = [value for value in values if value not in self.dead]
        points = 0 if self.clean and len(alive) < len(values) else sum(alive)
        effect = Effect(points, tuple(value in self.dead for value in values))
        state = replace(state, dice=len(alive), turn_total=state.turn_total + points)
        if not self.dice_return:
            state = state.with_hand(len(alive))
        if not alive and self.bust_loses:
            state, effect = replace(state, turn_total=0), replace(effect, kind="bust")
        if not alive or state.rolls == self.cap:
            state = self.end_turn(state)
        return state, effect
