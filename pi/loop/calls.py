"""The full words for what happens: a player who only listens must be able to follow the game from them."""

from pi.loop.snapshot import QuestionView
from scoring import Game, Roll, Step, words
from scoring.correction import Correction, fork
from scoring.message import code_of, joined, msg, plural
from scoring.moves import Act, Finish, HeadStart, Join, Keep, Leave, Pass, PlayerMove, Rename, Skip, Stop
from scoring.views import house_rules

# The words of these questions already give the values, and say that Continue scores them.
_OFFER_CONTINUE = {"knocked", "left_over", "wrong_dice", "not_seen_rolling"}
_HELD_KINDS = {"unconfirmed", "restored", "which_kept", "several_throws"}


def start(game: Game, resumed: bool) -> str:
    title, count = game.rules.title, len(game.players)
    if not game.players:
        return sentence(title)

    if resumed:
        return joined([msg("Going on with {game}.", game=title), standings(game)])
    who = words.listed(game.players) if count <= 4 else plural("{n} player", "{n} players", count)
    if rounds := game.rules.rounds:
        said = plural(
            "{game} for {who}, {n} round.", "{game} for {who}, {n} rounds.", rounds, game=title, who=who
        )
    elif target := game.rules.target:
        said = msg("{game} for {who}, first to {target}.", game=title, who=who, target=target)
    else:
        said = msg("{game} for {who}.", game=title, who=who)
    table = game.rules.table_in_use()
    named = msg("The table is: {table}.", table=table.label) if table else ""
    return joined([said, named, *map(sentence, house_rules(game))])


def standings(game: Game, most: int = 4) -> str:
    """Only the leaders' scores, since a list of 32 would outlast the next roll."""
    leaders = sorted(((name, game.scores[name]) for name in game.present), key=lambda entry: -entry[1])[:most]
    return sentence(joined(map(joined, leaders), ", ")) if leaders else ""


def roll(game: Game, step: Step, move: Roll) -> str:
    if not game.players:
        return step.effect.words or sentence(words.faces(move.values))
    name = game.players[step.seat]
    if step.roll_off:
        return _by(name, move.values[0])
    if step.effect.words:
        said = joined([name, step.effect.words], ": ")
        return joined([said, stop_to_win(game) if not step.turn_ended else _what_turn_came_to(name, step)])
    if not game.rules.has_turn_total:
        faces = game.rules.name_of_roll(move.values) or words.faces(move.values)
        return joined([_by(name, faces), _outcome(step)])
    return _roll_toward_total(game, step, name)


def _roll_toward_total(game: Game, step: Step, name: str) -> str:
    said = [_by(name, step.effect.points or msg("nothing"))]
    if step.turn_ended:
        why = msg("No dice left.") if step.dead_dice == game.rules.dice else msg("That was the last roll.")
        return joined([*said, why, bank(game, step)])
    if step.before.turn_total and step.effect.points:
        said.append(msg("That makes {total}.", total=step.after.turn_total))
    said.append(plural("{n} die left.", "{n} dice left.", step.after.dice))
    return joined([*said, stop_to_win(game)])


def stop_to_win(game: Game) -> str:
    """Say nothing in a game such as Yatzy, where Stop is only one of several ways to end the turn."""
    if game.offers:
        return ""
    return msg("Stop to win!") if game.stop_wins else msg("Stop to share the win!") if game.stop_ties else ""


def bank(game: Game, step: Step) -> str:
    name, score = game.players[step.seat], step.after.scores[step.seat]
    if step.effect.words:
        return joined([step.effect.words, msg("{name} has {score}.", name=name, score=score)])
    if step.effect.kind == "bust":
        return msg("{name} loses the turn, and stays on {score}.", name=name, score=score)
    return _banks(name, step.banked, score)


def _what_turn_came_to(name: str, step: Step) -> str:
    """What follows a rulebook's own words for a roll that ends the turn."""
    score = step.after.scores[step.seat]
    if step.turn_points < 0:
        return msg("{name} has {score}.", name=name, score=score)
    return _banks(name, step.turn_points, score) if step.turn_points else ""


def _banks(name: str, banked: int, score: int) -> str:
    points = banked or msg("nothing")
    if banked == score:
        return msg("{name} banks {points}.", name=name, points=points)
    return msg("{name} banks {points}, and has {score}.", name=name, points=points, score=score)


def next_up(game: Game) -> str:
    """Who rolls now, and what they stand on."""
    name, dice = game.player, words.dice(game.dice)
    if game.over:
        return win(game)
    if game.rolling_off:
        return msg("{name}, roll one die to see who starts.", name=name)
    if game.prompt or not name:
        return joined([name or "", game.prompt], ": ")
    if game.state.rolls and game.rules.has_turn_total:
        return msg(
            "{name} has {total} this turn, and {dice} to roll.", name=name, total=game.turn_total, dice=dice
        )
    if game.state.rolls:
        return msg("{name} has {dice} to roll.", name=name, dice=dice)
    return joined([_new_turn(game, name), last_turn(game)])


def last_turn(game: Game) -> str:
    to_beat = game.rules.turn_details(game.state).to_beat
    return "" if to_beat is None else msg("Last turn: {score} to beat.", score=to_beat)


def _new_turn(game: Game, name: str) -> str:
    dice, score = words.dice(game.dice), game.state.score
    if game.dice != game.rules.dice and score:
        return msg("{name}'s turn, on {score}, with {dice}.", name=name, score=score, dice=dice)
    if game.dice != game.rules.dice:
        return msg("{name}'s turn, with {dice}.", name=name, dice=dice)
    return (
        msg("{name}'s turn, on {score}.", name=name, score=score)
        if score
        else msg("{name}'s turn.", name=name)
    )


def win(game: Game) -> str:
    won = plural(
        "{names} wins with {score}!",
        "{names} share the win with {score}!",
        len(game.winners),
        names=words.listed(game.winners),
        score=game.scores[game.winners[0]],
    )
    return joined([won, msg("Press Continue for a rematch.")])


def question(asking: QuestionView) -> str:
    if not asking.acceptable or asking.kind in _HELD_KINDS or code_of(asking.reason) in _OFFER_CONTINUE:
        return asking.reason
    values = words.faces([die.value for die in asking.dice])
    return joined([asking.reason, msg("I read {values}. If that is right, press Continue.", values=values)])


def dice_heard(game: Game) -> str:
    """The faces of the latest roll, for players with no screen to check against the tray."""
    step = game.last_roll
    if not (step and isinstance(step.move, Roll)):
        return msg("No one has rolled yet.")
    name, thrown = game.name_at(step.seat), words.faces(step.move.values)
    showing = () if step.roll_off else game.rules.dice_on_table(step.after).showing
    return joined(
        [
            msg("{name} threw {values}.", name=name, values=thrown) if name else sentence(thrown),
            msg("With those held, that is {values}.", values=words.faces(showing))
            if len(showing) > len(step.move.values)
            else "",
        ]
    )


def change_named(game: Game, change: Step | Correction) -> str:
    if isinstance(change, Step):
        return _move_named(game, change)
    if change.kind != "discard":
        return msg("the mend") if change.kind == "mend" else msg("the hand-over")
    _, steps = fork(change.before, change.after)
    return _move_named(game, steps[-1]) if steps else msg("dropping that throw")


def sentence(text: object) -> str:
    return joined([text, "."], "")


def _by(name: str, what: object) -> str:
    return sentence(joined([name, what], ": "))


def _move_named(game: Game, step: Step) -> str:
    name = game.name_at(step.seat)
    match step.move:
        case Roll(values) if name is None:
            return msg("the roll of {values}", values=words.faces(values))
        case Roll(values):
            return msg("{name}'s roll of {values}", name=name, values=words.faces(values))
        case Stop() | Pass():
            return msg("{name}'s stop", name=name)
        case Keep() | Act():
            return msg("{name}'s choice", name=name)
        case Skip():
            return msg("skipping {name}", name=name)
        case Finish():
            return msg("finishing the game")
        case move:
            return _player_move_named(move)


def _player_move_named(move: PlayerMove) -> str:
    match move:
        case Join():
            return msg("{name} joining", name=move.name)
        case Leave():
            return msg("{name} leaving", name=move.name)
        case Rename():
            return msg("{name}'s new name", name=move.name)
        case HeadStart():
            return msg("{name}'s head start", name=move.name)


def _outcome(step: Step) -> str:
    """What a roll did in a game that banks each roll at once."""
    score = step.after.scores[step.seat]
    if step.effect.kind == "crash":
        said = msg("Crash! Back to {score}.", score=score)
    elif step.effect.kind == "overshoot":
        said = msg("Too many: still {score}.", score=score)
    elif points := step.effect.points:
        total = msg("That makes {total}.", total=score) if score != points else ""
        said = joined([plural("{n} point.", "{n} points.", points), total])
    else:
        said = msg("Nothing.")
    return said if step.turn_ended else joined([said, msg("Roll again.")])
