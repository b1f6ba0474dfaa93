"""The production loop, one step at a time on a film's clock, over a tray whose dice a test names."""

import queue
import threading
from itertools import count

import numpy as np

from hardware.frames import Frame, FrameSource
from hardware.panel import Edge
from pi.errors import RefusedError
from pi.loop.commands import PressStop, TypedRoll
from pi.loop.loop import Loop
from pi.loop.snapshot import CameraView
from pi.loop.tray import Tray
from pi.outputs.state import page_state
from pi.settings import Settings
from pi.storage import Store
from pi.terminal.typed import parse_line
from scoring import new_game
from tests.support.evening import Log
from vision.reading import Die, Doubt, Reading
from vision.tracking import Cleared, Question, QuestionKind, Throw

BLANK = np.zeros((8, 8, 3), np.uint8)
PATIENCE_S = 60


def _dice(values):
    return tuple(Die(int(value), 0, 100, 40, 1.0) for value in values)


class ScriptedTray(Tray):
    """It keeps the tracker's side of the interface, with no pixels. Each throw's picture has its own name."""

    settling = False
    sight = None

    def __init__(self):
        self._dice, self._due, self._news = (), None, False
        self._throws, self._time_s = count(1), 0

    def land(self, values, leaning, stayed="", lifted=()):
        self._stayed, self._lifted = _dice(stayed), tuple(map(_dice, lifted))
        doubts = [Doubt.UNCLEAR if leaning else None] + [None] * len(values)
        self._time_s, self._news, self.settling = next(self._throws), True, False
        y = 200 * self._time_s  # each throw lands somewhere else
        self._dice = tuple(Die(value, 50 * at, y, 40, 1.0, doubts[at]) for at, value in enumerate(values))
        self.show(self._dice)

    def show(self, dice):
        self.sight = CameraView(BLANK, Reading(tuple(dice)))

    def see(self, frame):
        news, self._news = self._news, False
        return (self._judge() or Cleared()) if news else None

    def expect(self, count, stay=()):
        changed, self._due = count != self._due, count
        return self._judge() if changed else None

    def accept(self):
        return self._take(accepted=True) if self._dice and not self._extra() and not self.settling else None

    def dismiss(self):
        self._dice = ()

    def scored(self, throw):
        return f"throw {throw.time_s}"

    def answered(self, asked, values):
        return self.scored(asked)

    def _judge(self):
        if not self._dice or self.settling:
            return None
        extra = self._extra()
        if not (extra or self._dice[0].doubt):
            return self._take(accepted=False)
        kind = QuestionKind.TOO_MANY if extra > 0 else QuestionKind.TOO_FEW if extra else QuestionKind.UNCLEAR
        return Question(kind, f"{kind.value}.", self._dice, BLANK, None, self._time_s, acceptable=not extra)

    def _extra(self):
        count = len(self._dice)
        allowed = [self._due] if isinstance(self._due, int) else self._due or [count]
        return min((count - due for due in allowed), key=abs)

    def _take(self, accepted):
        dice, self._dice = self._dice, ()
        return Throw(dice, BLANK, None, self._time_s, accepted, self._stayed, self._lifted)


class SteppedTable(FrameSource):
    """Each method returns when the loop has dealt with it."""

    def __init__(self, folder, game="drop-dead", players=("Ann", "Ben"), rules=None, **settings):
        self._folder, self._settings = folder, Settings(**settings)
        self._wanted, self._done = queue.SimpleQueue(), queue.SimpleQueue()
        self._now_s = 0.0
        self.tray, self.log = ScriptedTray(), Log()
        self._switch_on(new_game(game, players, rules))

    @property
    def snapshot(self):
        return self.loop.snapshot

    @property
    def game(self):
        return self.snapshot.game

    @property
    def page(self):
        return page_state(self.snapshot, {})

    def wait(self, seconds=2.0, presses=()):
        self._now_s += seconds
        self._wanted.put(Frame(0, self._now_s, BLANK, presses=presses))
        self._done.get(timeout=PATIENCE_S)

    def throw(self, values, leaning=False, stayed="", lifted=()):
        """With no values, the dice are taken out."""
        self.tray.land([int(value) for value in values], leaning, stayed, lifted)
        self.wait()

    def send(self, command, after_s=2.0):
        """Return why it was refused, or None."""
        future = self.loop.submit(command)
        self.wait(after_s)
        if (error := future.exception(0)) and not isinstance(error, RefusedError):
            raise error
        return error and str(error)

    def type(self, moves):
        for move in moves.split():
            assert self.send(PressStop() if move == "stop" else TypedRoll(tuple(map(int, move)))) is None

    def enter(self, *lines):
        """As typed at the keys. Return why the last was refused, or None."""
        return [self.send(parse_line(line, self.game.rules.move_verbs)) for line in lines][-1]

    def press(self, *buttons, hold_s=0.1, after_s=2.0):
        down_s = self._now_s + after_s
        edges = [
            Edge(button, down, down_s + hold_s * (not down)) for down in (True, False) for button in buttons
        ]
        self.wait(after_s + hold_s, tuple(edges))

    def restart(self):
        self.switch_off()
        self.tray.dismiss()
        self.tray.settling = False
        self._switch_on(None)

    def switch_off(self):
        self.loop.close()
        self._wanted.put(Frame(0, self._now_s, BLANK))
        self._thread.join(PATIENCE_S)
        self.store.close()

    def frames(self):
        while True:
            self._done.put(None)
            yield self._wanted.get()

    def _switch_on(self, game):
        self.store = Store.open(self._folder)
        if game:
            self.store.start(game)
        self.loop = Loop(self.store, self.store.resume(), self.tray, self._settings)
        self.loop.add_output(self.log)
        self._thread = threading.Thread(target=self.loop.run, args=(self, game is None), daemon=True)
        self._thread.start()
        self._done.get(timeout=PATIENCE_S)
        self.wait()


def card(table):
    return [
        f"{table.game.players[step.seat]} {str(step.move).replace(' ', '')}" for step in table.game.steps()
    ]


def in_question(table):
    return table.snapshot.question and "".join(str(die.value) for die in table.snapshot.question.dice)
