"""What the LEDs show in each state of the game, apart from animations."""

from dataclasses import dataclass
from typing import Literal

from hardware.patterns import LED_COUNT
from pi.loop.snapshot import Snapshot
from scoring import Game

Status = Literal["ready", "confirm", "question", "fault", "win", "menu"]


@dataclass(frozen=True)
class Lights:
    leds: int  # So many of the five are lit.
    status: Status


def lights_for(snapshot: Snapshot) -> Lights:
    return Lights(min(number_shown(snapshot), LED_COUNT), _status(snapshot))


def number_shown(snapshot: Snapshot) -> int:
    """What the row of LEDs counts. In the menu and after a win it may be more than there are LEDs."""
    game = snapshot.game
    if snapshot.pairing_countdown:
        return snapshot.pairing_countdown
    if snapshot.menu:
        return snapshot.menu.number
    if game.seat is None:
        return game.state.winners[0] + 1
    return game.dead_dice if game.rules.dice_die else _progress(game, game.seat)


def leds_after_turn(game: Game) -> int | None:
    """If the last roll ended a turn, that player's LED count, which stays lit for a moment."""
    step = game.last
    if step is None or step.roll_off or not step.turn_ended:
        return None
    return step.dead_dice if game.rules.dice_die else _progress(game, step.seat)


def _progress(game: Game, seat: int) -> int:
    return int(game.progress(seat) * LED_COUNT + 1e-9)


def _status(snapshot: Snapshot) -> Status:
    if snapshot.menu or snapshot.mending:
        return "menu"
    if snapshot.question and "camera" not in snapshot.faults:
        return "question"
    if snapshot.faults:
        return "fault"
    if snapshot.game.over:
        return "win"
    return "confirm" if snapshot.needs_continue else "ready"
