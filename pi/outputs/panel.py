"""Drives the LEDs, the status LED and the buzzer, which are all that a tray with no screen has."""

from collections.abc import Iterator, Sequence

from hardware.panel import Panel
from hardware.patterns import LED_COUNT, OFF, ON, Pattern, blink, first, pulses, steady
from pi.loop.events import Event, Kind
from pi.loop.snapshot import Snapshot
from pi.outputs.lights import Status, leds_after_turn, lights_for, number_shown
from pi.settings import Settings

LINGER_S = 2.5  # The fifth dead die stays lit this long into the next turn.
MOST_DICE_BEEPED = 10
PAUSE = steady(0, 0.45)  # It parts a sound from the count of beeps that follows.

STATUS: dict[Status, Pattern] = {
    "ready": ON,
    "win": ON,
    "confirm": blink(0.9, 0.15),
    "question": blink(0.12, 0.12),
    "menu": blink(0.5, 0.5),
    "fault": Pattern(((1, 0.1), (0, 0.15), (1, 0.1), (0, 1.6)), repeat=True),
}

# An active buzzer has one pitch, so each sound is a rhythm.
TICK = pulses(1, 0.02, 0.02)
CHIRP = pulses(2, 0.025, 0.04)
FANFARE = Pattern(
    tuple(step for on_s in (0.09, 0.09, 0.09, 0.4, 0.15, 0.7) for step in ((1, on_s), (0, 0.07)))
)
SOUNDS: dict[Kind, Pattern] = {
    "roll": TICK,
    "continue": CHIRP,
    "offer": TICK,
    "join": CHIRP,
    "leave": CHIRP,
    "paired": CHIRP.then(CHIRP),
    "undo": Pattern(((1, 0.35), (0, 0.08), (1, 0.06), (0, 0.05))),
    "question": Pattern(((1, 0.06), (0, 0.08), (1, 0.35), (0, 0.05))),
    "refused": pulses(1, 0.3),
    "win": FANFARE,
}
FAULT_SOUND = pulses(1, 0.9)
CHASE = Pattern(tuple((1 << led, 0.09) for _ in range(4) for led in (0, 1, 2, 3, 4, 3, 2, 1)))
# By the state of the network. They take the LEDs until that or the game next changes.
NETWORK_LEDS = {
    "none": Pattern(tuple((1 << led, 0.25) for led in (0, 1, 2, 3, 4, 3, 2, 1)), repeat=True),
    "joining": blink(0.15, 0.15, first(LED_COUNT)),
}
NETWORK_SOUNDS = {"joining": CHIRP, "joined": SOUNDS["paired"], "hotspot": SOUNDS["paired"]}


class PanelOutput:
    def __init__(self, panel: Panel, buzzer: bool = True) -> None:
        self._panel = panel
        self._buzzer = buzzer
        self._drawn: object = None
        self._status: Status | None = None

    def configure(self, settings: Settings) -> None:
        self._buzzer = settings.buzzer

    def show(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        kinds = {event.kind for event in events}
        # Restart the LEDs only when their state changes, or any event would cut a lingering pattern short.
        if (drawn := (snapshot.game, snapshot.menu, snapshot.pairing_countdown)) != self._drawn:
            self._drawn = drawn
            self._panel.play("leds", _leds(snapshot, kinds))
        for state in (event.details["state"] for event in events if event.kind == "network"):
            self._panel.play("leds", NETWORK_LEDS.get(state) or _leds(snapshot, set()))
        status = lights_for(snapshot).status
        if status == "ready" and "turn" in kinds:
            self._panel.play("status", _wink(_player_number(snapshot)))
        elif status != self._status:
            self._panel.play("status", STATUS[status])
        self._status = status
        if self._buzzer and (sound := _sound(snapshot, events)):
            self._panel.play("buzzer", sound)


def _leds(snapshot: Snapshot, kinds: set[Kind]) -> Pattern:
    number = number_shown(snapshot)
    # Past five the row blinks, and counts from one again.
    resting = steady(first(number)) if number <= LED_COUNT else blink(0.4, 0.2, first(number - LED_COUNT))
    lead = Pattern(())
    if "roll" in kinds and (lingering := leds_after_turn(snapshot.game)) is not None:
        lead = steady(first(lingering), LINGER_S)
    if "win" in kinds:
        lead = lead.then(CHASE)
    if not lead.steps:
        return resting
    return lead.then(Pattern(resting.steps * 100).then(OFF) if resting.repeat else resting)


def _wink(number: int) -> Pattern:
    """The status LED goes dark once for player 1 and twice for player 2, for tables with the sound off."""
    return Pattern(((1, 0.3), (0, 0.25)) * number).then(ON)


def _player_number(snapshot: Snapshot) -> int:
    state = snapshot.game.state
    return (state.winners[0] if state.winners else state.seat) + 1


def _sound(snapshot: Snapshot, events: Sequence[Event]) -> Pattern | None:
    sounds = [sound for event in events for sound in _sounds_of(event, snapshot)]
    if not sounds:
        return TICK if snapshot.stop_waiting or snapshot.pairing_countdown else None
    return Pattern(tuple(step for sound in sounds for step in sound.then(PAUSE).steps))


def _sounds_of(event: Event, snapshot: Snapshot) -> Iterator[Pattern]:
    if event.kind in SOUNDS:
        yield SOUNDS[event.kind]
    if event.kind in ("turn", "win"):
        yield pulses(_player_number(snapshot), 0.12, 0.18)
    elif event.kind == "menu" and snapshot.menu:
        yield pulses(snapshot.menu.number, 0.05, 0.12)
    elif event.kind == "dice":
        yield from (pulses(value, 0.05, 0.12) for value in event.details["values"][:MOST_DICE_BEEPED])
    elif event.kind == "fault" and event.details["reason"]:
        yield FAULT_SOUND
    elif event.kind == "network" and event.details["state"] in NETWORK_SOUNDS:
        yield NETWORK_SOUNDS[event.details["state"]]
