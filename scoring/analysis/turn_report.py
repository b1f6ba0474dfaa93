"""The odds of a Drop Dead turn, as figures and a chart."""

from collections.abc import Mapping
from itertools import accumulate

from scoring.analysis.turn import TurnModel
from scoring.odds import Bar, Figure, Odds, round_width
from scoring.words import count

# With no deaths to thin them out, the totals of a longer turn are too many to go through.
_LONGEST_CHARTED = 200


def report(turn: TurnModel) -> Odds:
    outlook = turn.outlook(turn.dice)
    figures = (
        Figure("mean_turn", "Mean score of a turn played to the end", outlook.mean),
        Figure("zero_turn", "Chance that it scores 0", outlook.zero, is_chance=True),
        Figure("mean_rolls", "Mean rolls in it", outlook.rolls),
        Figure("mean_dice", "Mean dice rolled in it", outlook.dice_rolled),
        Figure(
            "first_roll_kills",
            "Chance that the first roll kills a die",
            1 - turn.survivors(turn.dice, turn.dice),
            True,
        ),
    )
    if not turn.dead and (turn.cap or 0) > _LONGEST_CHARTED:
        return Odds(figures, notes=(f"Turns of more than {_LONGEST_CHARTED} rolls are not charted.",))
    if not (turn.bust_loses and turn.dead):
        return Odds(figures, "Score of a turn played to the end", chart(turn.totals()))
    totals = turn.totals(stop_when_wise=True)
    mean = sum(total * chance for total, chance in totals.items())
    best = Figure("best_mean_turn", "Mean score of a turn stopped at the best moment", mean)
    return Odds((*figures, best), "Score of a turn stopped at the best moment", chart(totals), _stop_at(turn))


def _stop_at(turn: TurnModel) -> tuple[str, ...]:
    notes = []
    for dice in range(1, turn.dice + 1):
        gain = turn.roll_worth(dice, 0)
        total = int(gain / float(turn.survivors(dice, 0)) + 1e-9) + 1
        notes.append(f"{total:,} with {count(dice, 'die', 'dice')}")
    return (f"For the best mean turn, stop from {', '.join(notes)}.",)


def chart(totals: Mapping[int, float]) -> tuple[Bar, ...]:
    """Bars over the middle 99% of the totals. The first and last take in the rest, and 0 has its own."""
    scoring = sorted(total for total in totals if total)
    bars = [Bar(0, 0, totals[0])] if 0 in totals else []
    if not scoring:
        return tuple(bars)
    running = list(accumulate(totals[total] for total in scoring))
    low, high = (
        next(total for total, so_far in zip(scoring, running, strict=True) if so_far >= share * running[-1])
        for share in (0.005, 0.995)
    )
    width = round_width(high - low + 1, bars=14)
    starts = [scoring[0], *range((low - 1) // width * width + width + 1, high + 1, width)]
    for start, following in zip(starts, [*starts[1:], None], strict=True):
        end = following and following - 1
        bars.append(
            Bar(start, end, sum(totals[total] for total in scoring if start <= total <= (end or total)))
        )
    return tuple(bars)
