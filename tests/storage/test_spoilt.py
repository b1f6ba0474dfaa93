"""Folders that an earlier release spoilt by storing what a rulebook returned, unchecked.

Each sample was made by that release: one roll of Fifty, and then 1 2, 3 4, 6 6 and 1 1 in the game below.
"""

import json
import shutil
from pathlib import Path

import pytest

from pi.storage import Store, game_rows
from pi.storage.sqlite_file import is_sound_copy, set_aside_files
from scoring.registry import use_rulebooks_in
from tests.support.games import fifty, play
from tests.support.scoreboard import served

SAMPLES = Path(__file__).parent / "samples" / "spoilt"
RULEBOOK = """
from dataclasses import replace
import numpy as np
from scoring import Effect, Rules

class Slip(Rules):
    name, title, summary, dice = "slip", "Slip", "A slip.", 2
    def set_up(self): pass
    def roll(self, state, values):
        if values == (6, 6):
            return {slip}, Effect()
        return state.with_score(state.score + sum(values)).next_turn(), Effect(sum(values))
"""
SLIPS = {
    "nan": 'state.with_score(float("nan")).next_turn()',
    "inf": 'state.with_score(float("inf")).next_turn()',
    "winners": 'replace(state, winners=("A",))',
    "numpy": "state.with_score(state.score + np.sum(values)).next_turn()",
}


def strictly(answer):
    """As a browser reads JSON, with no Infinity or NaN."""
    assert answer.status == 200, answer.body
    return json.loads(answer.body, parse_constant=pytest.fail)


@pytest.mark.parametrize(
    ("slip", "scores"), [("nan", [3, 7]), ("inf", [0, 9]), ("winners", [3, 7]), ("numpy", [15, 9])]
)
def test_a_spoilt_folder_opens_and_plays_on(tmp_path, request, slip, scores):
    shutil.copy(SAMPLES / f"{slip}.db", tmp_path / "games.db")
    (tmp_path / "rulebooks").mkdir()
    (tmp_path / "rulebooks" / "slip.py").write_text(RULEBOOK.format(slip=SLIPS[slip]))
    use_rulebooks_in(tmp_path)
    request.addfinalizer(lambda: use_rulebooks_in(None))
    with served(tmp_path) as table:
        token = table.pair()
        listed = strictly(table.call("GET", "/ui/games", token=token))
        assert [[seat["score"] for seat in game["players"]] for game in listed["games"]] == [scores, [25, 0]]
        assert not any("damaged" in notice for notice in listed["notices"])
        assert any("slip.py" in notice for notice in listed["notices"]) == (slip in ("inf", "winners"))
        for path in "/ui/players", "/ui/menu", "/api/state":
            strictly(table.call("GET", path, token=token))
        table.start("fifty")
        table.play("66")
        assert len(json.loads("".join(table.loop.store.history.export("json")))["games"]) == 3
    assert set_aside_files(tmp_path) == []


def test_a_value_that_cannot_be_stored_is_not_called_damage(tmp_path, monkeypatch):
    with Store.open(tmp_path) as store:
        store.start(fifty("66"))
        monkeypatch.setattr(
            game_rows, "_write_seats", lambda db, *_: db.execute("UPDATE seats SET score = NULL")
        )
        store.save(play(store.game, "12"))
        assert "can't be stored" in store.warning
        assert (store.notices, set_aside_files(tmp_path)) == ((), [])


def test_a_copy_that_was_set_aside_for_nothing_is_known_to_be_sound(tmp_path):
    whole = (SAMPLES / "nan.db").read_bytes()
    for name, data in {"sound": whole, "cut": whole[:5000], "empty": b""}.items():
        (tmp_path / name).write_bytes(data)
        assert is_sound_copy(tmp_path / name) == (name == "sound")
