"""The demo plays by itself only until a visitor does something."""

import threading
from contextlib import ExitStack, contextmanager

import pytest

import scoring
from hardware.panel import Panel
from pi import assembly
from pi.demo.virtual_table import VirtualTable
from pi.loop.loop import Loop
from pi.settings import Settings
from pi.storage import Store
from pi.web.server import Scoreboard
from tests.support.scoreboard import PATIENCE_S, Client
from tests.support.waiting import wait_until


@contextmanager
def demo():
    with ExitStack() as stack:
        store, settings = stack.enter_context(Store.open(None)), Settings()
        store.start(scoring.new_game("fifty", ["Ann", "Ben"], {"target": 1000}))
        table = VirtualTable(
            1, lambda: loop.snapshot, stack.enter_context(Panel()), paced=False, endless=True
        )
        tray, _ = assembly.watch_tray(stack, table, settings, store, None)
        loop = Loop(store, store.game, tray, settings)
        url = assembly.open_scoreboard(
            stack, loop, Scoreboard(loop, None, "127.0.0.1", 0, None, table, paired=True)
        )
        thread = threading.Thread(target=loop.run, args=(table,), daemon=True)
        thread.start()
        stack.callback(thread.join, PATIENCE_S)
        stack.callback(loop.close)
        yield loop, table, Client(int(url.strip("/").rpartition(":")[2]), None)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/games", {"game": "fifty", "players": ["Cleo"]}),
        ("/api/moves", {"move": "roll", "values": [6, 6]}),
    ],
)
def test_a_new_game_or_a_roll_by_hand_ends_the_demos_own_play(path, body, monkeypatch):
    monkeypatch.setattr("pi.demo.virtual_table.LONGEST_THROW_S", PATIENCE_S)  # the film may run slowly here
    with demo() as (loop, table, client):
        wait_until(lambda: loop.run_soon(lambda: table._table.now_s).result() > 1)
        revision = client.call("POST", path, body).json["revision"]
        then_s = table._table.now_s
        wait_until(lambda: table._table.now_s > then_s + 5)
        assert (table.autoplay, client.state()["revision"]) == (False, revision)
