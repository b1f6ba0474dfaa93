"""Whatever a rulebook returns or does, the move is refused with its file and the reason."""

import json
import subprocess
import sys

import pytest

import dicecam
from scoring.errors import RulebookError
from scoring.hangs import watch_for_hangs
from scoring.registry import rulebook_problems, use_rulebooks_in
from scoring.views import catalogue_json, game_json, page_scorecard

RULEBOOK = """
import os, sys
from dataclasses import replace
from fractions import Fraction
from scoring import *

class Mine(Rules):
    name = title = summary = "mine"
    dice = 1
    has_stop = True

    def set_up(self):
        self.target = 10

    def roll(self, state, values):
        return state, Effect()

    def {hook}(self, state=None, *_):
        {body}
"""


def write(data, hook, body):
    (data / "rulebooks").mkdir(exist_ok=True)
    (data / "rulebooks" / "mine.py").write_text(RULEBOOK.format(hook=hook, body=body))


def play(data, hook, body):
    write(data, hook, body)
    game = dicecam.new_game("mine", ["Ann", "Ben"], data=data).apply(dicecam.Roll((3,))).checked()
    game.advice()
    return game


@pytest.mark.parametrize(
    ("hook", "body", "reason"),
    [
        ("roll", "return state.with_score(float('nan')), Effect()", "scores must be a whole number, not nan"),
        ("roll", "return state.with_score(2.5), Effect()", "not 2.5"),
        ("roll", "return state.with_score('3'), Effect()", "not '3'"),
        ("roll", "return state.with_score(10**5000), Effect()", "not a huge number"),
        ("roll", "return replace(state, scores=(1,)), Effect()", "one for each seat"),
        ("roll", "return replace(state, winners=('Ann',)), Effect()", "winners must be seats"),
        ("roll", "return replace(state, winners=0), Effect()", "winners must be a tuple"),
        ("roll", "return state.won_by(2), Effect()", "winners must be from 0 to 1"),
        ("roll", "return replace(state, seat=-1), Effect()", "seat must be from 0 to 1"),
        ("roll", "return replace(state, turn_total=None), Effect()", "turn_total"),
        ("roll", "return state, Effect(float('inf'))", "points"),
        ("roll", "return state, Effect(dead=(True, False))", "one flag for each die"),
        ("roll", "return state, Effect(words=['Hello'])", "words must be text"),
        ("roll", "sys.exit(0)", r"line 19: it calls sys.exit\(\)"),
        ("end_turn", "return replace(state, seat=7)", "in on_stop, seat"),
        ("set_up", "self.target = 'ten'", "self.target"),
        ("luck", "return float('nan')", "in luck"),
        ("allowed_counts", "return 1", "a tuple or a list"),
        ("legal_moves", "return [Offer('double', 'Double')]", "scoring.Act"),
        ("legal_moves", "return [Offer(Act('pass'), 'Pass')]", "verb must be a word that is no move"),
        ("legal_moves", "return [Offer(Act('7up'), 'Up')]", "verb must be a word that is no move"),
        ("__init__", "sys.exit()", "sys.exit"),
        ("has_turn_total", "return True", "has_turn_total must be True or False"),
        ("turn_details", "return 3", "scoring.TurnDetails"),
        ("points_table", "return [3]", "TypeError"),
        ("legal_moves", "yield 1 / 0", "ZeroDivisionError"),
        ("dice_on_table", "return Table((7,))", "dice showing"),
        ("score_sheet", "return [Box('', 'One', 1) if _ == (0,) else ('One', 1)]", "scoring.Box"),
        ("turn_prompt", "return b'Roll'", "text"),
        ("name_of_roll", "return 3", "text"),
        ("advice", "return Advice('Roll.', float('nan'))", "roll_worth"),
    ],
)
def test_a_bad_result_is_refused_with_the_file_and_the_reason(tmp_path, hook, body, reason):
    with pytest.raises(RulebookError, match=f"mine.py failed: .*{reason}"):
        play(tmp_path, hook, body)


@pytest.mark.parametrize("seven", ["numpy.int64(7)", "numpy.float32(7)", "7.0", "Fraction(14, 2)"])
def test_a_whole_number_of_any_type_becomes_an_int(tmp_path, seven):
    won = f"replace(state.with_score({seven}), winners=[numpy.int8(0)])"
    game = play(tmp_path, "roll", f"import numpy; return {won}, Effect({seven}, numpy.array([True]))")
    assert (json.dumps(game.scores), game.winners) == ('{"Ann": 7, "Ben": 0}', ("Ann",))
    assert json.dumps([game_json(game), page_scorecard(game)])
    assert game.rematch().rules.name == "mine"


@pytest.mark.parametrize(
    ("member", "reason"),
    [
        ("short_game = 20", "needs short_game = a dict"),
        ("move_verbs = None", "needs move_verbs = a tuple"),
        ("move_verbs = ('double')", "with its comma"),
        ("from scoring.options import number; options = (number('target', 'Target'),)", "needs a value"),
    ],
)
def test_a_slip_in_what_the_menus_read_is_named_and_leaves_them_whole(tmp_path, request, member, reason):
    write(tmp_path, "luck", f"return 0\n    {member}")
    use_rulebooks_in(tmp_path)
    request.addfinalizer(lambda: use_rulebooks_in(None))
    (problem,) = rulebook_problems()
    assert ("mine.py" in problem, reason in problem) == (True, True)
    assert "yahtzee" in json.dumps(catalogue_json())


def test_new_game_finds_own_games_in_the_usual_folder_and_names_a_missing_one(tmp_path, monkeypatch):
    write(tmp_path, "luck", "return 0")
    monkeypatch.setenv("DICECAM_DATA", str(tmp_path))
    assert dicecam.new_game("mine", ["Ann"]).dice == 1
    with pytest.raises(dicecam.BadSetup, match="no folder"):
        dicecam.new_game("pig", ["Ann"], data=tmp_path / "missing")


def run(data, game):
    command = [sys.executable, "-m", "dicecam", "play", game, "--source", "keys", "--data", data]
    return subprocess.run(command, input="3\n", capture_output=True, text=True)


def test_a_restart_names_the_rulebook_that_hung_and_leaves_it_out_if_it_hangs_again(tmp_path):
    write(tmp_path, "roll", "os.kill(os.getpid(), 9)")  # This is what the watchdog does to a hung service.
    first, second, third = (run(tmp_path, game) for game in ("mine", "mine", "pig"))
    assert (first.returncode, first.stderr, second.returncode, third.returncode) == (-9, "", -9, 0)
    assert "mine.py hung in roll" in second.stderr
    assert "mine.py is left out" in third.stderr
    write(tmp_path, "luck", "return 0")
    mended = run(tmp_path, "mine")
    assert (mended.returncode, mended.stderr) == (0, "")


def test_a_hang_that_was_ended_with_ctrl_c_is_named_too(tmp_path, request):
    request.addfinalizer(lambda: watch_for_hangs(None))
    write(tmp_path, "roll", "raise KeyboardInterrupt")
    watch_for_hangs(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        dicecam.new_game("mine", ["Ann"], data=tmp_path).apply(dicecam.Roll((3,)))
    assert "mine.py hung in roll" in watch_for_hangs(tmp_path)[0]


def test_a_stored_note_of_a_hang_while_loading_keeps_that_file_from_running_again(tmp_path):
    write(tmp_path, "luck", "return 0\nos.kill(os.getpid(), 9)")
    modified_ns = (tmp_path / "rulebooks" / "mine.py").stat().st_mtime_ns
    note = {"version": 1, "running": [["mine.py", "loading", modified_ns]], "hung": []}
    (tmp_path / "running-rulebook.json").write_text(json.dumps(note))
    played = run(tmp_path, "pig")
    assert (played.returncode, "mine.py is left out" in played.stderr) == (0, True)
