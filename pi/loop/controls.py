"""What a tap or a hold of the buttons does just now: a move, a step in the menu, or nothing."""

import math
from collections.abc import Callable, Mapping

from pi.loop import calls, commands
from pi.loop.events import Event
from pi.loop.gestures import Gesture
from pi.loop.menu import Menu
from pi.loop.referee import Referee
from pi.loop.snapshot import MenuChoice

DOUBLE_PRESS_S = 1.5  # no one throws, reads the dice and decides to stop in less
MENU_DOUBLE_PRESS_S = 0.5
MENU_PATIENCE_S = 20.0


class Controls:
    def __init__(
        self,
        referee: Referee,
        announce: Callable[[Event], None],
        house_rules: Mapping[str, Mapping[str, str]],
    ) -> None:
        self._referee = referee
        self._announce = announce
        self._house_rules = house_rules
        self._menu: Menu | None = None
        self._menu_touched_s = self._menu_picked_s = -math.inf
        self._stopped_s = self._won_s = -math.inf

    @property
    def menu(self) -> MenuChoice | None:
        return self._menu.choice if self._menu else None

    def act(self, gesture: Gesture, now_s: float) -> None:
        """Raises RefusedError if the gesture asks for a move that is not allowed."""
        if self._menu:
            self._act_in_menu(self._menu, gesture, now_s)
        elif gesture is Gesture.MENU:
            self._menu = Menu(self._referee.game, self._house_rules)
            self._offer(self._menu, now_s, "New game. Stop steps, Continue picks. ")
        elif gesture is Gesture.UNDO:
            self._referee.obey(commands.Undo())
        elif gesture is Gesture.STOP and now_s - self._stopped_s >= DOUBLE_PRESS_S:
            # The first press may have handed a throw to the next player, whose turn a second would end.
            self._referee.obey(commands.Stop())
            self._stopped_s = now_s
        elif gesture is Gesture.CONTINUE and now_s - self._won_s >= DOUBLE_PRESS_S:
            self._referee.obey(commands.Continue())

    def notice(self, event: Event, now_s: float) -> None:
        """Follow the game, whatever moved it."""
        if event.kind == "stop":
            self._stopped_s = now_s
        elif event.kind == "win":
            self._won_s = now_s
        elif event.kind in ("undo", "start"):
            self._stopped_s = self._won_s = -math.inf
        if self._menu and event.kind in ("start", "roll", "stop", "undo", "redo", "mend", "question"):
            self._close_menu()  # play has gone on without it

    def tick(self, now_s: float) -> None:
        if self._menu and now_s - self._menu_touched_s >= MENU_PATIENCE_S:
            self._leave_menu()

    def _act_in_menu(self, menu: Menu, gesture: Gesture, now_s: float) -> None:
        if gesture is Gesture.UNDO:
            self._leave_menu()
        elif gesture is Gesture.STOP:
            menu.step()
            self._offer(menu, now_s)
        elif now_s - self._menu_picked_s >= MENU_DOUBLE_PRESS_S:  # Continue, however long it was held
            self._menu_picked_s = now_s
            if new_game := menu.pick():
                self._close_menu()
                self._referee.obey(new_game)
            else:
                self._offer(menu, now_s, "How many? ")

    def _offer(self, menu: Menu, now_s: float, lead: str = "") -> None:
        self._menu_touched_s = now_s
        self._announce(Event("menu", {"choice": menu.choice.label}, f"{lead}{menu.choice.label}."))

    def _leave_menu(self) -> None:
        self._close_menu(f"Back to the game. {calls.next_up(self._referee.game)}")

    def _close_menu(self, call: str = "") -> None:
        self._menu = None
        self._announce(Event("menu", {"choice": None}, call))
