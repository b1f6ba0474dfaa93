"""The words for what happens. A player who only listens must be able to follow the game from them."""

from pi.loop.snapshot import Asking
from scoring import Game, Roll, Step, words
from scoring.correction import Correction, fork
from scoring.views import house_rules


def start(game: Game, resumed: bool) -> str:
    if resumed:
        return f"Going on with {game.rules.title}. {standings(game)}"
    goal = f", first to {game.rules.target}" if game.rules.target else ""
    if game.rules.rounds:
        goal = f", {words.count(game.rules.rounds, 'round')}"
    who = words.listed(game.players) if len(game.players) <= 4 else f"{len(game.players)} players"
    rules = "".join(f" {line}." for line in house_rules(game))
    return f"{game.rules.title} for {who}{goal}.{rules}"


def standings(game: Game) -> str:
    """The leaders' scores; a list of 32 would outlast the next roll."""
    leaders = sorted(game.scores.items(), key=lambda entry: -entry[1])[:4]
    return ", ".join(f"{name} {score}" for name, score in leaders) + "."


def roll(game: Game, step: Step, move: Roll) -> str:
    name = game.players[step.seat]
    if step.roll_off:
        return f"{name}: {move.values[0]}."
    if not game.rules.has_stop:
        return f"{name}: {_faces(move.values)}. {_outcome(step)}"
    said = f"{name}: {step.effect.points or 'nothing'}."
    if step.turn_ended:
        why = "No dice left." if step.dead_dice == game.rules.dice else "That was the last roll."
        return f"{said} {why} {bank(game, step)}"
    if step.before.turn_total and step.effect.points:
        said += f" That makes {step.after.turn_total}."
    said += f" {words.dice(step.after.dice)} left."
    return f"{said} Stop to win!" if game.stop_wins else said


def bank(game: Game, step: Step) -> str:
    name, score = game.players[step.seat], step.after.scores[step.seat]
    if step.effect.kind == "bust":
        return f"{name} loses the turn, and stays on {score}."
    if step.banked == score:
        return f"{name} banks {step.banked or 'nothing'}."
    return f"{name} banks {step.banked or 'nothing'}, and has {score}."


def next_up(game: Game) -> str:
    """Who rolls now, and what they stand on."""
    if game.over:
        return win(game)
    if game.rolling_off:
        return f"{game.player}, roll one die to see who starts."
    if game.state.rolls:
        so_far = f" has {game.turn_total} this turn, and" if game.rules.has_stop else " has"
        return f"{game.player}{so_far} {words.dice(game.dice)} to roll."
    score = f", on {game.state.score}" if game.state.score else ""
    dice = f", with {words.dice(game.dice)}" if game.dice != game.rules.dice else ""
    return f"{game.player}'s turn{score}{dice}."


def win(game: Game) -> str:
    verb = "wins" if len(game.winners) == 1 else "share the win"
    score = game.scores[game.winners[0]]
    return f"{words.listed(game.winners)} {verb} with {score}! Press Continue for a rematch."


def question(asking: Asking) -> str:
    if not asking.acceptable or "Continue" in asking.reason:
        return asking.reason
    values = words.listed(die.value for die in asking.dice)
    return f"{asking.reason} I read {values}. If that is right, press Continue."


def change_named(game: Game, change: Step | Correction) -> str:
    if isinstance(change, Step):
        return _move_named(game, change)
    if change.kind != "discard":
        return f"the {change.kind}"
    _, steps = fork(change.before, change.after)
    return _move_named(game, steps[-1]) if steps else "dropping that throw"


def _move_named(game: Game, step: Step) -> str:
    what = f"roll of {words.listed(step.move.values)}" if isinstance(step.move, Roll) else "stop"
    return f"{game.players[step.seat]}'s {what}"


def _faces(values: tuple[int, ...]) -> str:
    return f"double {values[0]}" if len(values) == 2 and values[0] == values[1] else words.listed(values)


def _outcome(step: Step) -> str:
    """What a roll did in a game that banks each roll at once."""
    score = step.after.scores[step.seat]
    if step.effect.kind == "crash":
        said = f"Crash! Back to {score}."
    elif step.effect.kind == "overshoot":
        said = f"Too many: still {score}."
    elif points := step.effect.points:
        said = f"{words.count(points, 'point')}." + (f" That makes {score}." if score != points else "")
    else:
        said = "Nothing."
    return said if step.turn_ended else f"{said} Roll again."
