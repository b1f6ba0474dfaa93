"""The soak's marks, its players, and its command."""

import json
import runpy
import sys

import cv2
import pytest

from lab.soak.film import Said
from lab.soak.holding import play_game
from lab.soak.marks import Mark, RoundResult, summary
from lab.soak.play import play
from lab.soak.world.script import Round, Want
from pi.loop import holding
from pi.loop.tray import Tray
from vision.reading import Die, Reading
from vision.tracking import Throw

SCORE, QUESTION = Said(5.1, (4, 3)), Said(5.05, (3, 4), "unclear")
LATE_QUESTION = Said(7.0, (1,), "too_few")
SEED = 1  # any episode of Drop Dead will do


def result(want, *said):
    return RoundResult(7, 2, Round(2, want, (3, 4), rest_s=5.0, shown_s=5.0, habits=["toss"]), said)


@pytest.mark.parametrize(
    ("want", "said", "mark", "needless"),
    [
        (Want.ROLL, [SCORE], Mark.RIGHT, False),
        (Want.ROLL, [], Mark.MISSED, False),
        (Want.ROLL, [QUESTION], Mark.ASKED, True),
        (Want.ROLL, [QUESTION, SCORE], Mark.RIGHT, True),
        (Want.ROLL, [SCORE, LATE_QUESTION], Mark.RIGHT, True),
        (Want.ROLL, [Said(5.1, (3, 5))], Mark.WRONG, False),
        (Want.ROLL, [Said(4.0, (3, 4))], Mark.FALSE, False),
        (Want.ROLL, [SCORE, Said(7.0, (3, 4))], Mark.FALSE, False),
        (Want.EITHER, [QUESTION, SCORE], Mark.RIGHT, False),
        (Want.EITHER, [], Mark.MISSED, False),
        (Want.QUESTION, [QUESTION], Mark.ASKED, False),
        (Want.QUESTION, [SCORE], Mark.FALSE, False),
        (Want.QUESTION, [], Mark.MISSED, False),
        (Want.SLIGHT, [SCORE], Mark.RIGHT, False),
        (Want.SLIGHT, [QUESTION], Mark.ASKED, False),
        (Want.SLIGHT, [], Mark.MISSED, False),
        (Want.SLIGHT, [Said(5.1, (3, 5))], Mark.WRONG, False),
    ],
)
def test_each_outcome_is_marked(want, said, mark, needless):
    marked = result(want, *said)
    assert (marked.mark, marked.needless) == (mark, needless)
    assert marked.failed == (mark not in (Mark.RIGHT, Mark.ASKED))


def test_the_headline_counts_only_honest_throws_scored_with_no_question():
    honest = [result(Want.ROLL, *said) for said in ([SCORE], [QUESTION, SCORE], [QUESTION], [])]
    figures = summary([*honest, result(Want.QUESTION, QUESTION), result(Want.EITHER, SCORE)])
    assert (figures["clean"], figures["clean_scored_%"], figures["clean_asked"]) == (4, 25, 2)
    assert figures["median_delay_ms"] == 100


def test_a_failure_says_where_to_look():
    line = str(result(Want.ROLL, Said(5.1, (3, 5))))
    assert all(
        part in line for part in ("wrong", "seed 7 round 2", "rest 5.00", "toss", "roll [3, 5] at 5.10")
    )


class Told(Tray):
    """A tray that is told what to report and when, and notes how many dice the game expects."""

    def __init__(self, reports):
        self.reports, self.expected, self._now_s = list(reports), [], 0.0

    def wants(self, time_s):
        return time_s - self._now_s > 0.2

    def expect(self, count, stay=()):
        self.expected.append((self._now_s, count))

    def see(self, frame):
        self._now_s = frame.time_s
        if self.reports and self.reports[0][0] <= frame.time_s:
            dice = tuple(Die(value, 0, 0, 40, 1) for value in self.reports.pop(0)[1])
            return Throw(dice, frame.image, Reading(), frame.time_s)
        return None


def play_told(monkeypatch, reports, rounds):
    tray = Told(reports)
    monkeypatch.setattr("pi.assembly.watch_tray", lambda *args, **options: (tray, None))
    return play(SEED, rounds), tray


def test_a_blind_tracker_loses_every_throw_and_the_players_type_them_in(monkeypatch):
    results, tray = play_told(monkeypatch, [], 6)
    assert [each.mark for each in results] == [Mark.MISSED] * 6
    for this in (each.round for each in results):
        count = [count for time_s, count in tray.expected if time_s < this.rest_s][-1]
        assert this.due in ([count] if isinstance(count, int) else count)


def test_a_wrong_roll_is_undone_and_spoils_no_later_round(monkeypatch):
    rounds = [each.round for each in play_told(monkeypatch, [], 6)[0]]
    reports = [(this.shown_s, this.values) for this in rounds if this.want.counts]
    reports[0] = (reports[0][0], (2,) * 5 if set(reports[0][1]) - {2, 5} else (1,) * 5)
    results, _ = play_told(monkeypatch, reports, 6)
    marks = [each.mark for each in results if each.round.want.counts]
    assert marks == [Mark.WRONG] + [Mark.RIGHT] * (len(reports) - 1)
    assert not any(each.stop_lost for each in results)


def run(monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", ["soak", *map(str, arguments)])
    with pytest.raises(SystemExit) as ended:
        runpy.run_module("lab.soak", run_name="__main__")
    return ended.value.code


def test_the_command_plays_through_the_real_loop_and_films_the_episode(monkeypatch, capsys, tmp_path):
    status = run(monkeypatch, "--throws", 2, "--seed", SEED, "--json", "--film", tmp_path / "one.mp4")
    *throws, figures = map(json.loads, capsys.readouterr().out.splitlines())
    assert (status, len(throws), figures["throws"]) == (0, 2, 2)
    assert figures["right"] + figures["asked"] == 2
    video = cv2.VideoCapture(str(tmp_path / "one.mp4"))
    seconds = video.get(cv2.CAP_PROP_FRAME_COUNT) / video.get(cv2.CAP_PROP_FPS)
    assert seconds == pytest.approx(throws[-1]["end_s"], abs=0.3)


def test_a_film_that_cannot_be_written_is_a_plain_error(monkeypatch, capsys, tmp_path):
    assert run(monkeypatch, "--film", tmp_path / "missing" / "one.mp4") == 1
    assert "folder that exists" in capsys.readouterr().err


def test_a_turn_with_held_dice_is_marked_against_the_truth(monkeypatch):
    marks = play_game("yatzy", 1, most_turns=1)
    assert {each.mark for each in marks} == {Mark.RIGHT}
    assert any(each.keep for each in marks)

    def other_dice(game, thrown, stayed, lifted):
        return holding.every_keep(game, thrown, stayed)[-1] if lifted or stayed else game.table.kept

    monkeypatch.setattr(holding, "keep_seen", other_dice)
    assert Mark.WRONG in {each.mark for each in play_game("yatzy", 1, most_turns=1)}
