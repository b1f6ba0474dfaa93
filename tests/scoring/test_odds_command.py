"""`dicecam odds` and `dicecam fairness`, as a user runs them."""

import json
import shlex

import pytest

from pi.cli import run
from pi.storage import Store
from tests.support.games import fifty


def test_odds_are_one_line_of_json(capsys):
    assert run(["odds", "fifty", "--players", "4", "--json"]) == 0
    odds = json.loads(capsys.readouterr().out)
    assert (odds["mean_rounds"], odds["median_rounds"]) == (pytest.approx(27.681741), 25)


def test_odds_for_people_have_exact_fractions_and_a_chart(capsys):
    assert run(["odds", "drop-dead", "--rule", "scoring=clean"]) == 0
    shown = capsys.readouterr().out
    assert all(
        part in shown for part in ("the roll scores nothing", "16.065", "837242/52117", "20.47%", "████")
    )


@pytest.mark.parametrize(
    ("command", "status", "reason"),
    [
        ("odds chess", 2, "drop-dead, fifty, pig"),
        ("odds fifty --players 0", 2, "1 to 32"),
        ("odds fifty --players many", 2, "1 to 32"),
        ("odds fifty --rule dead=1", 2, "no rule 'dead'"),
        ("odds fifty --rule exact=on --rule target=51", 2, "No one could win"),
        ("odds fifty --rule target=1000000000", 2, "lower target"),
        ("fairness --data /no/such/folder", 1, "no folder"),
        ("fairness --last 0", 2, "--last"),
    ],
)
def test_bad_input_gets_one_line(capsys, command, status, reason):
    assert run(shlex.split(command)) == status
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert reason in printed.err


def test_fairness_with_no_games_says_too_few(capsys):
    assert run(["fairness"]) == 0
    assert capsys.readouterr().out.startswith("Too few throws to tell")


def test_fairness_reads_beside_a_running_game(tmp_path, capsys):
    with Store.open(tmp_path) as store:
        store.start(fifty("12 34 56 " * 100))
        store.start(fifty("16 " * 40))
        assert run(["fairness", "--data", str(tmp_path), "--last", "1", "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["verdict"] == "unfair"
        assert run(["fairness", "--data", str(tmp_path)]) == 0
        assert "Chi-square 18.82" in capsys.readouterr().out


def test_fairness_leaves_a_damaged_database_alone(tmp_path, capsys):
    (tmp_path / "games.db").write_bytes(b"not a database" * 100)
    assert run(["fairness", "--data", str(tmp_path)]) == 1
    assert "damaged" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["games.db"]
