"""A slip in a rulebook refuses one move, with the file and the reason. The loop and the API go on."""

from contextlib import closing

import pytest

from pi.loop.commands import NewGame
from scoring.registry import use_rulebooks_in
from tests.support.scoreboard import read_events, served
from tests.support.stepped import card, in_question

RULEBOOK = """
import sys
from dataclasses import replace
from scoring import Effect, Rules

class Slip(Rules):
    name, title, summary, dice = "slip", "Slip", "Each roll has its own slip.", 2
    def set_up(self): pass
    def roll(self, state, values):
        if values == (1, 1):
            sys.exit()
        slips = {(2, 2): {"seat": 7}, (3, 3): {"turn_total": None}, (4, 4): {"game_data": "bad sheet"}}
        return replace(state, **slips.get(values, {})), Effect()
    def score_sheet(self, state, seat):
        return [1] if state.game_data and seat == 1 else ()
    def end_turn(self, state):
        return 1 / 0
"""


@pytest.fixture(autouse=True)
def rulebook(tmp_path):
    (tmp_path / "rulebooks").mkdir()
    (tmp_path / "rulebooks" / "slip.py").write_text(RULEBOOK)
    use_rulebooks_in(tmp_path)
    yield
    use_rulebooks_in(None)


def test_the_api_names_the_file_and_the_page_still_draws(tmp_path):
    with served(tmp_path) as table, closing(table.connect()) as page:
        token = table.pair()
        table.start("slip")
        table.play("56", "56")
        for move in [*({"move": "roll", "values": [face] * 2} for face in (1, 2, 3, 4)), {"move": "skip"}]:
            answer = table.call("POST", "/api/moves", move, token)
            assert (answer.status, "slip.py" in answer.json["error"]) == (409, True)
        assert table.loop.snapshot.game.length == 2
        page.request("GET", "/ui/stream")
        assert next(read_events(page.getresponse()))["state"]["game"] == "slip"


def test_throws_and_questions_at_the_tray_outlive_it(sit_down):
    table = sit_down()
    table.send(NewGame("slip", ("Ann", "Ben")))
    table.throw("11")
    assert "slip.py" in table.log.of("refused")[-1].call
    table.throw("56")
    table.throw("65", leaning=True)
    assert (card(table), in_question(table)) == (["Ann 56"], "65")
