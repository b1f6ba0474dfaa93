"""A player forgets Stop, and the next one throws on before anyone answers. Each of those throws is kept."""

from collections.abc import Sequence
from dataclasses import replace

from pi.loop.holding import could_be_roll
from pi.loop.open_question import HeldThrow, OpenQuestion, TrayQuestion, lies_among
from pi.loop.snapshot import QuestionView
from pi.loop.tray import Tray
from scoring import Game, ScoringError, Stop
from scoring.message import joined, msg
from vision.reading import Die
from vision.tracking import Question, Throw

Waiting = tuple[OpenQuestion, ...]  # The oldest throw comes first, and has the next player's number of dice.


def with_throw(game: Game, waiting: Waiting, event: Throw | Question, tray: Tray) -> Waiting | None:
    """The throws that wait once `event` is among them, or None if it takes their place."""
    *earlier, newest = waiting
    followed = newest.about if isinstance(newest, TrayQuestion) else None
    known = () if followed or isinstance(event, Throw) else newest.held().dice
    if all(lies_among(known, die) for die in event.dice):
        return waiting  # The event has no dice, or only dice that are kept already.
    is_new = followed is None or _is_another_throw(game, waiting, followed, event)
    if is_new and (not earlier or _could_come_next(game, earlier, len(newest.values))):
        earlier.append(newest.held())
    if not earlier:
        return None  # These are still the dice of the first throw.
    dice = _without_old_dice(game, earlier, event.dice)
    if not _could_come_next(game, earlier, len(dice)) and could_be_roll(game, len(event.dice)):
        return None  # The player threw too many by mistake, and has now thrown the right number.
    if isinstance(event, Throw):
        return (*earlier, HeldThrow.of(replace(event, dice=dice), tray))
    if not is_new and isinstance(newest, TrayQuestion):
        return (*earlier, newest.followed_by(replace(event, dice=dice), tray))
    return (*earlier, TrayQuestion.of(replace(event, dice=dice), tray))


def once_picked_up(game: Game, waiting: Waiting) -> Waiting:
    """The throws that still wait when the newest has left the tray. One with a wrong count does not."""
    *earlier, newest = waiting
    if earlier and not _could_come_next(game, earlier, len(newest.values)):
        return tuple(earlier)
    return (*earlier, newest.held())


def whose_throws(game: Game, waiting: Waiting) -> QuestionView:
    newest = waiting[-1].held()
    fits = could_be_roll(game, len(newest.values))
    theirs = msg(
        "These throws are not scored yet. If they are {name}'s, press Stop.",
        code="several_throws",
        name=game.apply(Stop()).player,
    )
    if fits:
        otherwise: str = msg("If the last one is {name}'s, press Continue.", name=game.player)
    else:  # Where there are boxes to fill, Continue steps through them.
        otherwise = "" if game.offers else msg("If not, press Continue and throw again.")
    return QuestionView(
        "several_throws",
        joined([theirs, otherwise]),
        fits,
        newest.dice,
        newest.image,
        next_players=waiting[0].values,
        waiting=tuple(each.values for each in waiting),
    )


def _is_another_throw(game: Game, waiting: Waiting, followed: Question, event: Throw | Question) -> bool:
    """False if these are the dice that the tracker `followed`, with some lifted, added or thrown again."""
    if sorted(event.values) == sorted(followed.values) and isinstance(event, Question):
        # The same faces in other places mean that the tray was pushed.
        return False
    fresh = [die for die in event.dice if not lies_among(followed.dice, die)]
    if len(fresh) == len(event.dice):
        return True
    if len(fresh) == 1 and any(die.doubt for die in followed.dice):
        return False  # The die in doubt was thrown again by itself.
    if fresh and _could_come_next(game, waiting, len(fresh)):
        return True  # The dead dice were left lying.
    # One die of a throw may land where an old one lay, with the same face up.
    return isinstance(event, Throw) and len(fresh) > len(event.dice) / 2


def _without_old_dice(game: Game, earlier: Sequence[OpenQuestion], dice: tuple[Die, ...]) -> tuple[Die, ...]:
    """The tracker counts dead dice that were left lying, since their throw was never scored."""
    old = [die for each in earlier for die in each.held().dice]
    fresh = tuple(die for die in dice if not lies_among(old, die))
    return fresh if fresh and _could_come_next(game, earlier, len(fresh)) else dice


def _could_come_next(game: Game, earlier: Sequence[OpenQuestion], count: int) -> bool:
    """Whether so many dice could be thrown after a Stop and the `earlier` throws."""
    try:
        game = game.apply(Stop())
        for each in earlier:
            throw = each.held().throw
            game = game.apply(throw.roll)
            if game.table.may_keep or not throw.sure:
                return count <= game.rules.dice  # How many are due depends on an answer still to come.
    except ScoringError:
        return False
    return could_be_roll(game, count)
