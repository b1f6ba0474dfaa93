"""Free roll: its calls and its summary."""

import re
from collections import Counter
from itertools import product

import pytest
from pytest import approx
from rich.console import Console

from hardware.panel import Panel
from pi.loop.events import Event
from pi.loop.snapshot import Snapshot
from pi.outputs.lines import LinePrinter
from pi.terminal.board import TerminalBoard
from scoring import IllegalMove, Stop, rules_for
from scoring.analysis.sums import MOST_BARS, sum_chart
from scoring.views import game_json
from tests.support.games import game_of


def test_it_takes_any_dice_and_has_no_players():
    game = game_of("free", "346; 6; 1234561234")
    assert (game.players, game.scores, game.player, game.length) == ((), {}, None, 3)
    with pytest.raises(IllegalMove, match="no players"):
        game.apply(Stop())


def test_over_six_dice_are_called_by_counts():
    calls = [step.effect.words for step in game_of("free", "346121; 6166363").steps()]
    assert calls == ["3, 4, 6, 1, 2 and 1: 17.", "1 one, 2 threes and 4 sixes: 31."]


def test_the_summary_counts_every_face_and_charts_the_throws_of_as_many_dice():
    summary = game_json(game_of("free", "34; 6; 25; 66; 11; undo"))["summary"]
    assert (summary["throws"], summary["last"][0], summary["faces"]) == (4, (6, 6), [0, 1, 1, 1, 1, 3])
    assert {bar["low"]: bar["count"] for bar in summary["sums"] if bar["count"]} == {7: 2, 12: 1}
    assert summary["sums"][5] == {"low": 7, "high": 7, "count": 2, "expected": approx(3 / 6)}
    assert game_json(game_of("free"))["summary"]["sums"] == []


@pytest.mark.parametrize("dice", [1, 2, 4, 5, 6])
def test_the_expected_sums_are_those_of_every_possible_roll(dice):
    ways = Counter(map(sum, product(range(1, 7), repeat=dice)))
    for bar in rules_for("free", {"dice": dice}).odds(1).chart:
        assert bar.chance == approx(sum(ways[total] for total in range(bar.low, bar.high + 1)) / 6**dice)


def test_the_bars_of_any_number_of_dice_are_few_and_cover_each_sum_once():
    for dice in (*range(1, 41), 200):
        bars = sum_chart(dice)
        assert [total for bar in bars for total in range(bar.low, bar.high + 1)] == list(
            range(dice, 6 * dice + 1)
        )
        assert (len(bars) <= MOST_BARS, sum(bar.chance for bar in bars)) == (True, approx(1))


def test_printed_lines_end_with_the_summary(capsys):
    LinePrinter(as_json=False).show(Snapshot(0, game_of("free", "34; 66")), [Event("end", {"scores": {}})])
    lines = capsys.readouterr().out.splitlines()
    assert (lines[0], len(lines)) == ("2 throws. The last sums, newest first: 12, 7", 6)


def test_the_terminal_shows_the_summary_and_all_of_thirty_dice():
    game, console = game_of("free", "123456" * 5), Console(width=80, height=40)
    with Panel() as panel, console.capture() as drawn:
        console.print(TerminalBoard(Snapshot(0, game), panel))
    lines = drawn.get().splitlines()
    assert any("1s: 5" in line and "6s: 5" in line for line in lines)
    assert any("sum  30" in line and " 105 " in line for line in lines)
    assert sum(len(re.findall(r"(?<= )[1-6](?= )", line)) for line in lines[6:]) == 30
