"""What the tray is to expect of a game, and which dice a throw shows to have been held."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import accumulate

from scoring import Game, Roll, Step
from scoring.analysis.rolls import Dice, selections


def counts_to_watch(game: Game) -> Collection[int] | None:
    """The sizes of throw that the tray is to report. Where dice are held, throwing the others says which."""
    if game.table.may_keep or (game.counts == () and not game.over):
        return range(1, (len(game.table.showing) or game.rules.dice) + 1)
    return game.counts or None


def could_be_roll(game: Game, count: int) -> bool:
    return game.allows_count(count) or (game.table.may_keep and count <= len(game.table.showing))


def dead_faces(game: Game) -> tuple[int, ...]:
    """The faces of this turn's last roll that are not to be thrown again."""
    step, roll = _last_roll(game)
    return tuple(value for value, dead in zip(roll, step.effect.dead, strict=False) if dead) if step else ()


def every_keep(game: Game, thrown: int, stayed: Sequence[int] = ()) -> list[Dice]:
    """All that could have been held for a throw of so many dice, the likeliest first."""
    showing = game.table.showing

    def likelihood(keep: Dice) -> tuple[int, int, int]:
        return (Counter(keep) & Counter(stayed)).total(), -len(set(keep)), sum(keep)

    return sorted(selections(showing, len(showing) - thrown), key=likelihood, reverse=True)


def keep_seen(game: Game, thrown: int, stayed: Sequence[int], lifted: Sequence[Sequence[int]]) -> Dice | None:
    """What was held, if the dice that `stayed` and the order in which the rest were `lifted` tell it."""
    table = game.table
    size, showing = len(table.showing) - thrown, Counter(table.showing)
    if size == 0:
        return ()
    if len(stayed) > size == (Counter(stayed) & showing).total():
        # The other dice that stayed are spares, which are no part of this turn.
        return tuple(sorted((Counter(stayed) & showing).elements()))
    if not Counter(stayed) <= showing:
        return None  # One was turned over, or is no die of this turn.
    taken = Counter(value for group in lifted for value in group)
    accounted = Counter(stayed) + taken
    if len(stayed) == size:
        # A die that is pushed into a heap may be misread as one that was in fact taken out.
        return None if taken <= showing and not accounted <= showing else tuple(sorted(stayed))
    if len(table.kept) == size and Counter(stayed) <= Counter(table.kept):
        return table.kept
    groups = [tuple(group) for group in lifted]
    if not accounted <= showing:
        return None
    # Dice that are held out of the tray since an earlier roll were lifted before any other.
    outside = tuple(((showing - Counter(_last_roll(game)[1])) & (showing - accounted)).elements())
    if outside and len(stayed) + len(outside) == size and groups and len(groups[0]) < thrown:
        return None  # Some dice left the tray before the rest, perhaps to be held in place of one outside.
    keep = _first_lifted(stayed, [outside, *groups], size)
    # Or those were thrown again, and some of the tray's dice lifted out in their place.
    swapped = _first_lifted(stayed, groups, size) if size + len(outside) < len(table.showing) else None
    return keep if swapped in (None, keep) else None


def _first_lifted(stayed: Sequence[int], groups: Sequence[Dice], size: int) -> Dice | None:
    """Keepers are lifted out before the dice that are to be thrown."""
    return next(
        (tuple(sorted(dice)) for dice in accumulate(groups, initial=tuple(stayed)) if len(dice) == size), None
    )


def _last_roll(game: Game) -> tuple[Step | None, tuple[int, ...]]:
    """The last roll of this turn, and its values."""
    step = game.last_roll if game.state.rolls else None
    return (step, step.move.values) if step and isinstance(step.move, Roll) else (None, ())
