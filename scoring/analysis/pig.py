"""The exact odds of Pig: of one turn, and of a game between two players who play to win."""

from collections import defaultdict
from fractions import Fraction

from scoring.analysis.turn_report import chart
from scoring.odds import Figure, Odds

SCORING_FACES = (2, 3, 4, 5, 6)
BREAK_EVEN = sum(SCORING_FACES)  # At this turn total, a roll risks as much as it adds.
HIGHEST_SOLVED = 200  # The work grows with the cube of the target.


def roll_worth(turn_total: int) -> float:
    return (BREAK_EVEN - turn_total) / 6


def report(target: int) -> Odds:
    totals = _turn_totals()
    figures = [
        Figure(
            "mean_turn", f"Mean turn, stopping at {BREAK_EVEN} or more", sum(t * p for t, p in totals.items())
        ),
        Figure("zero_turn", "Chance that it scores 0", totals[0], is_chance=True),
    ]
    notes: tuple[str, ...] = (f"Who wins is worked out for targets up to {HIGHEST_SOLVED}.",)
    if target <= HIGHEST_SOLVED:
        label, notes = "Chance that the first of two optimal players wins", ()
        figures.append(Figure("first_wins", label, first_player_wins(target), is_chance=True))
    bars = chart({total: float(chance) for total, chance in totals.items()})
    return Odds(tuple(figures), "Score of such a turn", bars, notes)


def first_player_wins(target: int) -> float:
    """Banking only raises a score, so pairs of scores are solved from the highest down."""
    # This holds the chance to win at the start of a turn, by one's own score and then the other's.
    wins = [[0.5] * target for _ in range(target)]
    for mine in reversed(range(target)):
        for theirs in reversed(range(mine + 1)):
            _solve_pair(wins, mine, theirs)
    return wins[0][0]


def _solve_pair(wins: list[list[float]], mine: int, theirs: int) -> None:
    """Each player's chance depends on the other's after a 1. Policy iteration finds both."""
    last = len(wins) - 1
    me, them = wins[min(mine + 1, last)][theirs], wins[theirs][min(mine + 1, last)]
    while True:
        my_base, my_bust = _best_turn(wins, mine, theirs, 1 - them)
        their_base, their_bust = _best_turn(wins, theirs, mine, 1 - me)
        solved = (my_base + my_bust * (1 - their_base - their_bust)) / (1 - my_bust * their_bust)
        answer = their_base + their_bust * (1 - solved)
        settled = abs(solved - me) + abs(answer - them) < 1e-12
        me, them = solved, answer
        if settled:
            wins[mine][theirs], wins[theirs][mine] = me, them
            return


def _best_turn(wins: list[list[float]], mine: int, theirs: int, after_bust: float) -> tuple[float, float]:
    """Under the best stopping rule: the chance to bank and then win, and the chance to roll a 1."""
    needed, replies = len(wins) - mine, wins[theirs]
    base, bust = [1.0] * (needed + 7), [0.0] * (needed + 7)
    for total in reversed(range(needed)):
        base[total] = sum(base[total + 2 : total + 7]) / 6
        bust[total] = (1 + sum(bust[total + 2 : total + 7])) / 6
        if total and (banked := 1 - replies[mine + total]) > base[total] + bust[total] * after_bust:
            base[total], bust[total] = banked, 0.0
    return base[0], bust[0]


def _turn_totals() -> dict[int, Fraction]:
    chances: defaultdict[int, Fraction] = defaultdict(Fraction, {0: Fraction(1)})
    for total in range(BREAK_EVEN):
        reached = chances.pop(total, Fraction(0))
        for face in SCORING_FACES:
            chances[total + face] += reached / 6
    return {0: 1 - sum(chances.values(), Fraction(0)), **chances}
