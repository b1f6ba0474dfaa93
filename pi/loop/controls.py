"""What a press does just now, on the tray or a phone: a move, a step in the menu, or nothing."""

import math
from collections.abc import Callable, Mapping

from pi.errors import RefusedError, StaleError
from pi.loop import calls, commands
from pi.loop.events import Event, notice
from pi.loop.gestures import Gesture
from pi.loop.menu import MOST_PLAYERS, Menu
from pi.loop.referee import Referee
from pi.loop.snapshot import MenuChoice
from pi.loop.turned_die import dice_event
from pi.storage import LastSetup
from scoring import Game
from scoring.message import joined, msg

# No one throws, reads the dice and decides to stop in less time than this.
DOUBLE_PRESS_S = 1.5
MENU_DOUBLE_PRESS_S = 0.5
MENU_TIMEOUT_S = 20.0
# For this long after the dice are called, another tap of both buttons begins to mend them.
TAP_AGAIN_S = 15.0
MENDING_TIMEOUT_S = 60.0
_CLOSE_THE_MENU = ("start", "roll", "turn", "win", "join", "leave", "rename", "question")


class Controls:
    def __init__(
        self,
        referee: Referee,
        announce: Callable[[Event], None],
        house_rules: Mapping[str, Mapping[str, str]],
        last_setup: Callable[[], LastSetup],
    ) -> None:
        self._referee = referee
        self._announce = announce
        self._house_rules = house_rules
        self._last_setup = last_setup
        # This is the game in which the dice were last called, and when.
        self._dice_called: tuple[Game | None, float] = (None, -math.inf)
        self._mending_touched_s = -math.inf
        self._menu: Menu | None = None
        # The menu offers these names, also after a game that has no players.
        self._names = referee.game.present
        self._menu_touched_s = self._menu_picked_s = -math.inf
        self._stopped_s = self._won_s = -math.inf

    @property
    def menu(self) -> MenuChoice | None:
        return self._menu.choice if self._menu else None

    def act(self, gesture: Gesture, now_s: float) -> None:
        """Raises RefusedError if the gesture asks for a move that is not allowed."""
        if self._menu:
            self._act_in_menu(self._menu, gesture, now_s)
        elif self._referee.turned_die.waiting:
            self._mending_touched_s = now_s
            if gesture is Gesture.CONTINUE:
                self._referee.execute(commands.PressContinue())
            else:
                self._referee.turned_die.leave()
        elif gesture is Gesture.MENU:
            game, last = self._referee.game, self._last_setup()
            self._menu = Menu(
                game, game.present or self._names or last.present, self._house_rules, last.rules
            )
            how = [msg("Stop steps, Continue picks."), msg("Tap both for more.")]
            self._offer(self._menu, now_s, joined([self._menu.title, *how]))
        elif gesture is Gesture.STANDINGS:
            self._call_or_mend_dice(now_s)
        elif gesture is Gesture.UNDO:
            self.execute(commands.Undo(), now_s)
        elif gesture is Gesture.STOP and (self._stop_steps() or not self._just_stopped(now_s)):
            self.execute(commands.PressStop(), now_s)
        elif gesture is Gesture.CONTINUE and now_s - self._won_s >= DOUBLE_PRESS_S:
            self.execute(commands.PressContinue(), now_s)

    def execute(self, command: commands.Command, now_s: float) -> None:
        """Every command comes this way, whoever sent it. Raises RefusedError."""
        if isinstance(command, commands.ForgetPlayer):
            # Otherwise the menu could seat the deleted player again.
            self._names = ()
        if not isinstance(command, commands.PressStop):
            # Any other command resets the double-press guard, so a program may roll and stop at any speed.
            stopped_s, self._stopped_s = self._stopped_s, -math.inf
            try:
                self._referee.execute(command)
            except RefusedError:
                self._stopped_s = stopped_s
                raise
        elif self._just_stopped(now_s) and self._referee.stop_would_act:
            # A second Stop would drop the roll that the first waits for, or end the next player's turn.
            raise StaleError(msg("Stop was pressed a moment ago, and counts once.", code="double_press"))
        else:
            self._referee.execute(command)
            self._stopped_s = now_s

    def notice(self, event: Event, now_s: float) -> None:
        """Follow the game, whatever moved it."""
        self._names = self._referee.game.present or self._names
        if event.kind == "stop":
            self._stopped_s = now_s
        elif event.kind == "win":
            self._won_s = now_s
        elif event.kind in ("undo", "start"):
            self._stopped_s = self._won_s = -math.inf
        if self._menu and event.kind in _CLOSE_THE_MENU:
            # Play has gone on, so the menu's choices are out of date.
            self._close_menu()

    def tick(self, now_s: float) -> None:
        if self._menu and now_s - self._menu_touched_s >= MENU_TIMEOUT_S:
            self._leave_menu()
        if self._referee.turned_die.waiting and now_s - self._mending_touched_s >= MENDING_TIMEOUT_S:
            self._referee.turned_die.leave()

    def _call_or_mend_dice(self, now_s: float) -> None:
        game, question, turned_die = self._referee.game, self._referee.question, self._referee.turned_die
        (called_in, called_s), self._dice_called = self._dice_called, (game, now_s)
        if called_in is game and now_s - called_s < TAP_AGAIN_S and turned_die.possible:
            self._dice_called, self._mending_touched_s = (None, -math.inf), now_s
            turned_die.begin()
            return
        if game.last_roll:
            self._announce(
                dice_event(game, msg("If one is wrong, tap both again.") if turned_die.possible else "")
            )
        what_now = calls.question(question) if question else calls.next_up(game)
        self._announce(notice(joined([calls.standings(game, MOST_PLAYERS), what_now])))

    def _stop_steps(self) -> bool:
        asking = self._referee.question
        return bool(asking and asking.keeps)

    def _just_stopped(self, now_s: float) -> bool:
        return now_s - self._stopped_s < DOUBLE_PRESS_S

    def _act_in_menu(self, menu: Menu, gesture: Gesture, now_s: float) -> None:
        if gesture is Gesture.STANDINGS and menu.more():
            self._offer(menu, now_s, menu.title)
        elif gesture in (Gesture.UNDO, Gesture.STANDINGS):
            self._leave_menu()
        elif gesture is Gesture.STOP:
            menu.step()
            self._offer(menu, now_s)
        elif now_s - self._menu_picked_s >= MENU_DOUBLE_PRESS_S:
            # Any other gesture is Continue, however long it was held.
            self._menu_picked_s = now_s
            if command := menu.pick():
                self._close_menu()
                self._referee.execute(command)
            else:
                self._offer(menu, now_s, menu.title)

    def _offer(self, menu: Menu, now_s: float, lead: str = "") -> None:
        self._menu_touched_s = now_s
        self._announce(
            Event("menu", {"choice": menu.choice.label}, joined([lead, calls.sentence(menu.choice.label)]))
        )

    def _leave_menu(self) -> None:
        self._close_menu(joined([msg("Back to the game."), calls.next_up(self._referee.game)]))

    def _close_menu(self, call: str = "") -> None:
        self._menu = None
        self._announce(Event("menu", {"choice": None}, call))
