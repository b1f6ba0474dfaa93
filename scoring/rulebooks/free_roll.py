"""Free roll: the tray calls whatever is thrown, for board games and for testing dice."""

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction

from scoring.analysis.sums import sum_chart
from scoring.message import msg
from scoring.odds import Figure, Odds
from scoring.options import limit
from scoring.rules import Rules
from scoring.state import Effect, State
from scoring.words import dice, faces

COUNT = limit("dice", msg("Dice in each throw"), msg("any number"), 1, 2, 3, 5)


class FreeRoll(Rules):
    name = "free"
    title = msg("Free roll")
    summary = msg("Throw any number of dice, and hear their faces and their sum. No players, and no score.")
    dice = 0
    options = (COUNT,)
    has_players = False

    def set_up(self) -> None:
        self.dice = self.value(COUNT) or 0

    def allowed_counts(self, state: State) -> Collection[int] | None:
        return (self.dice,) if self.dice else None

    def roll(self, state: State, values: tuple[int, ...]) -> tuple[State, Effect]:
        total = sum(values)
        said = msg("{faces}: {total}.", faces=faces(values), total=total) if values[1:] else f"{total}."
        return replace(state, rolls=0, turn=state.turn + 1, round=state.round + 1), Effect(total, words=said)

    def turn_prompt(self, state: State) -> str:
        return msg("Throw the dice.")

    def odds(self, players: int) -> Odds:
        """With any number of dice allowed, they are the odds of two."""
        count = self.dice or 2
        mean = Figure("mean_sum", f"Mean sum of {dice(count)}", Fraction(7 * count, 2))
        return Odds((mean,), f"Sum of {dice(count)}", sum_chart(count))
