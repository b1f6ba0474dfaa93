"""Fifty: roll two dice for doubles, and hope they are not 3s."""

from math import gcd
from types import MappingProxyType

from scoring.analysis import race
from scoring.analysis.phrases import worth_of_roll
from scoring.errors import BadSetup
from scoring.message import joined, msg
from scoring.moves import FACES
from scoring.odds import Advice, Odds
from scoring.options import MAX_POINTS, number, one_of
from scoring.rules import Rules
from scoring.state import Effect, State
from scoring.words import percent

GENTLE_LOSS = 25

TARGET = number("target", msg("Points to win"), 50, 25, 100)
AGAIN = one_of(
    "again", msg("After a double"), off=msg("the next player rolls"), on=msg("roll again, except after 3s")
)
THREE = one_of(
    "three", msg("Double 3"), reset=msg("back to 0"), gentle=msg("lose {points} points", points=GENTLE_LOSS)
)
EXACT = one_of(
    "exact", msg("Passing the target"), off=msg("wins"), on=msg("does not count: land on it exactly")
)
DOUBLE = number("double", msg("Points for double 1, 2, 4 or 5"), 5, 10, least=0, most=MAX_POINTS)
SIX = number("six", msg("Points for double 6"), 25, 20, 50, least=0, most=MAX_POINTS)


class Fifty(Rules):
    name = "fifty"
    title = msg("Fifty")
    summary = msg("Roll two dice. Doubles score 5, double 6 scores 25, and double 3 sends you back to 0.")
    dice = 2
    options = (TARGET, AGAIN, THREE, EXACT, DOUBLE, SIX)
    short_game = MappingProxyType({"target": "25", "exact": "off"})

    def set_up(self) -> None:
        self.target = self.goal = self.value(TARGET)
        self.again = self.value(AGAIN) == "on"
        self.gentle = self.value(THREE) == "gentle"
        self.exact = self.value(EXACT) == "on"
        self.double = self.value(DOUBLE)
        self.six = self.value(SIX)
        if not (self.double or self.six):
            raise BadSetup(
                msg("No one could win: no roll scores. Give double or six some points.", code="unwinnable")
            )
        if self.exact and not self._can_land_on_target():
            raise BadSetup(
                msg(
                    "No one could win: scores of {double} and {six} never make exactly {target}. "
                    "Change the target or the points, or let a score pass the target.",
                    code="unwinnable",
                    double=self.double,
                    six=self.six,
                    target=self.goal,
                )
            )

    def roll(self, state: State, values: tuple[int, ...]) -> tuple[State, Effect]:
        face, other = values
        if face != other:
            return self.end_turn(state), Effect()
        score = self._after_double(state.score, face)
        points = score - state.score
        state = state.with_score(score)
        if face == 3:
            return self.end_turn(state), Effect(points, kind="crash")
        again = self.again and score < self.goal
        kind = "overshoot" if points < self._points(face) else "again" if again else ""
        return state if again else self.end_turn(state), Effect(points, kind=kind)

    def name_of_roll(self, values: tuple[int, ...]) -> str:
        return msg("double {face}", face=values[0]) if len(values) == 2 and values[0] == values[1] else ""

    def luck(self, state: State, values: tuple[int, ...]) -> float:
        face, other = values
        points = self._after_double(state.score, face) - state.score if face == other else 0
        return points - self._roll_worth(state.score)

    def advice(self, state: State) -> Advice:
        worth = self._roll_worth(state.score)
        said = [worth_of_roll(worth, another=False)]
        if winning := sum(self._after_double(state.score, face) >= self.goal for face in FACES):
            said.append(msg("{chance} chance to win with it.", chance=percent(winning / 36)))
        if at_stake := state.score - self._after_double(state.score, 3):
            said.append(msg("{chance} chance to lose {points}.", chance=percent(1 / 36), points=at_stake))
        return Advice(joined(said), worth)

    def odds(self, players: int) -> Odds:
        return race.report(self.board(), self.again, players)

    def board(self) -> race.Board:
        """The scores that can occur short of the target, and where each double leads from them."""
        unit = gcd(self.double, self.six, GENTLE_LOSS if self.gentle else 0)
        scores = range(0, self.goal, unit)
        if len(scores) > race.MOST_SCORES:
            raise race.too_long()

        def index(score: int, face: int) -> int:
            return min(len(scores), self._after_double(score, face) // unit)

        return [(index(score, 1), index(score, 6), index(score, 3)) for score in scores]

    def _roll_worth(self, score: int) -> float:
        return sum(self._after_double(score, face) - score for face in FACES) / 36

    def _after_double(self, score: int, face: int) -> int:
        if face == 3:
            return max(0, score - GENTLE_LOSS) if self.gentle else 0
        raised = score + self._points(face)
        return score if self.exact and raised > self.goal else raised

    def _points(self, face: int) -> int:
        return self.six if face == 6 else self.double

    def _can_land_on_target(self) -> bool:
        small, large = sorted((self.double or self.six, self.six or self.double))
        if not self.gentle:
            # Using `small` of the large steps makes the same as `large` of the small ones.
            most = min(small - 1, self.goal // large)
            return any((self.goal - large * used) % small == 0 for used in range(most + 1))
        if self.goal >= large + 2 * GENTLE_LOSS:
            # There is room to take the steps up and down in any mixture.
            return self.goal % gcd(small, large, GENTLE_LOSS) == 0
        reached, fresh = {0}, {0}
        while fresh and self.goal not in reached:
            fresh = {self._after_double(score, face) for score in fresh for face in (1, 3, 6)} - reached
            reached |= fresh
        return self.goal in reached
