"""Turns the two buttons' ups and downs into taps and long holds."""

import math
from collections.abc import Callable
from enum import Enum, auto

from hardware.panel import ButtonName, Edge

UNDO_HOLD_S = 2.0
LONG_HOLD_S = 5.0
TAP_S = 1.0  # While a phone asks to pair, a longer press of Stop is a try at pairing, and never a move.
# That rule lasts this long after the request expires, since its owner may still be walking to the tray.
LATE_S = 15.0
JAMMED_S = 30.0  # A button down this long no longer turns every press of the other into "both".


class Gesture(Enum):
    STOP = auto()
    CONTINUE = auto()
    UNDO = auto()  # Both buttons are held.
    STANDINGS = auto()  # Both are tapped.
    MENU = auto()  # Continue is held.
    PAIR = auto()  # Stop is held while a phone asks to pair.
    NOT_PAIRED = auto()  # Stop was held for a phone, but let go too soon or too late.


class Gestures:
    """Small children hold buttons down, so a button acts on release, however long it was held."""

    def __init__(self, phone_asks: Callable[[], bool] = lambda: False) -> None:
        self._phone_asks = phone_asks
        self._down_s: dict[ButtonName, float] = {}
        # These buttons are down, but have had their effect, so their release does nothing.
        self._spent: set[ButtonName] = set()
        self._both_s: float | None = None
        # This is when Stop began to be held while a phone was asking to pair.
        self._asked_s: float | None = None
        self._request_seen_s = -math.inf
        self._now_s = 0.0

    @property
    def pairing_countdown(self) -> int | None:
        """The seconds to go, once it is plain that Stop is being held for a phone."""
        if self._asked_s is None or self._held_s("stop", self._now_s) < TAP_S:
            return None
        return math.ceil(LONG_HOLD_S - (self._now_s - self._asked_s))

    def edge(self, edge: Edge) -> list[Gesture]:
        # Check for a hold first: a busy loop may get the release before any tick has seen the hold.
        held = self.tick(edge.time_s)
        return held + (self._press(edge) if edge.down else self._release(edge))

    def tick(self, now_s: float) -> list[Gesture]:
        """The hold, if any, that has now lasted long enough."""
        self._now_s = now_s
        if self._phone_asks():
            self._request_seen_s = now_s
        if not self._down_s:
            return []
        if self._both_s is not None and now_s - self._both_s >= UNDO_HOLD_S:
            self._both_s = None
            return [Gesture.UNDO]
        if self._held_s("continue", now_s) >= LONG_HOLD_S:
            self._spent.add("continue")
            return [Gesture.MENU]
        if self._held_for_phone_s(now_s) >= LONG_HOLD_S:
            self._spent.add("stop")
            self._request_seen_s = -math.inf
            return [Gesture.PAIR]
        return []

    def _press(self, edge: Edge) -> list[Gesture]:
        self._down_s[edge.button] = edge.time_s
        self._spent.discard(edge.button)
        self._asked_s = edge.time_s if self._phone_asks() else None
        if len(self._down_s) == 2 and edge.time_s - min(self._down_s.values()) < JAMMED_S:
            self._both_s = edge.time_s
            self._spent.update(self._down_s)
        return []

    def _release(self, edge: Edge) -> list[Gesture]:
        if edge.button not in self._down_s:
            return []  # It was already down at start-up.
        held_s = self._held_s("stop", edge.time_s)
        meant_to_pair = held_s >= TAP_S and edge.time_s - held_s - self._request_seen_s < LATE_S
        both_tapped = self._both_s is not None and edge.time_s - self._both_s < TAP_S
        del self._down_s[edge.button]
        self._both_s = None
        if both_tapped:
            return [Gesture.STANDINGS]
        if edge.button in self._spent:
            return []
        if edge.button == "continue":
            return [Gesture.CONTINUE]
        return [Gesture.NOT_PAIRED if meant_to_pair else Gesture.STOP]

    def _held_s(self, button: ButtonName, now_s: float) -> float:
        if button in self._spent or button not in self._down_s:
            return 0.0
        return now_s - self._down_s[button]

    def _held_for_phone_s(self, now_s: float) -> float:
        """Only time under a phone's request counts, or a child leaning on Stop would let anyone in."""
        if "stop" in self._spent or "stop" not in self._down_s or not self._phone_asks():
            self._asked_s = None
            return 0.0
        if self._asked_s is None:
            self._asked_s = now_s
        return now_s - self._asked_s
