"""The event, with its call, for each move that is neither a roll nor a Stop."""

from pi.loop import calls
from pi.loop.events import Event
from scoring import Finish, Game, HeadStart, Join, Keep, Leave, Offer, Rename, Skip, Step, words
from scoring.message import joined, msg


def move_event(game: Game, step: Step) -> Event:
    player = game.players[step.seat]
    banked = calls.bank(game, step) if step.turn_ended and step.before.rolls else ""
    match step.move:
        case Skip():
            return Event(
                "skip",
                {"player": player, "banked": step.banked},
                banked or msg("{name} is skipped.", name=player),
            )
        case Finish():
            return Event(
                "finish",
                {"player": player, "banked": step.banked},
                joined([banked, msg("The game ends here.")]),
            )
        case Join(name):
            return Event("join", {"player": name}, _welcome(game, step, name))
        case Leave(name):
            return Event("leave", {"player": name}, joined([banked, msg("{name} leaves.", name=name)]))
        case Rename(was, name):
            return Event(
                "rename", {"player": name, "was": was}, msg("{was} is now {name}.", was=was, name=name)
            )
        case HeadStart(name, points):
            said = msg("{name} gets a head start of {points}.", name=name, points=points)
            return Event("head-start", {"player": name, "points": points}, said)
        case Keep(values):
            said = msg("Keeping {dice}.", dice=words.listed(values)) if values else msg("Keeping none.")
            return Event("keep", {"player": player, "values": list(values)}, said)
    details = {"player": player, "move": str(step.move), "points": step.effect.points}
    return Event("move", details, calls.bank(game, step) if step.turn_ended else step.effect.words)


def _welcome(game: Game, step: Step, name: str) -> str:
    if len(step.after.scores) > len(step.before.scores):
        return msg("{name} joins.", name=name)
    score, target = step.after.scores[step.subject], game.rules.target
    if target is not None and score >= target:
        return msg("{name} is back, and has reached the target with {score}.", name=name, score=score)
    return msg("{name} is back.", name=name)


def offer_event(offer: Offer) -> Event:
    details = {"move": str(offer.move), "label": offer.label, "points": offer.points}
    return Event("offer", details, msg("{label}, {points}?", label=offer.label, points=offer.points))
