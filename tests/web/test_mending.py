"""Mending and taking up stored games, as the page asks for them."""

import pytest

from tests.support.games import WORKED_EXAMPLE


@pytest.fixture
def post(table):
    token = table.pair()
    return lambda path, **body: table.call("POST", path, body, token)


def put_away(table, moves, **rules):
    table.start(**rules)
    table.play(*moves.split())
    path = f"/ui/games/{table.loop.snapshot.game_id}"
    table.start("fifty")
    table.play("66")
    return path


@pytest.mark.parametrize(("target", "winners"), [(25, ["Ann"]), (500, [])])
def test_reviving_the_last_die_of_a_past_game_banks_its_turn_and_can_be_undone(table, post, target, winners):
    path = put_away(table, WORKED_EXAMPLE, target=target)
    answer = post(f"{path}/mend", move=5, was=[2], values=[3]).json
    assert (answer["impossible"], answer["changes"]) == (None, "Ann goes from 29 to 32.")
    card = table.call("GET", path, token=table.pair()).json
    assert (card["scores"]["Ann"], card["winners"], card["can_undo_mend"]) == (32, winners, True)
    assert post(f"{path}/undo-mend").json == {"changes": "Ann goes from 32 to 29."}
    assert post(f"{path}/undo-mend").status == 409
    assert table.call("GET", path, token=table.pair()).json["scores"]["Ann"] == 29


def test_a_past_win_is_taken_away_only_after_a_warning(table, post):
    path = put_away(table, "66666 stop", target=30)
    mend = {"move": 1, "was": [6] * 5, "values": [6, 6, 6, 6, 4]}
    warnings = post(f"{path}/mend", **mend, dropping=[]).json["impossible"]
    assert warnings == ["Ann would no longer have won."]
    assert table.call("GET", path, token=table.pair()).json["winners"] == ["Ann"]
    post(f"{path}/mend", **mend, dropping=warnings)
    assert table.call("GET", path, token=table.pair()).json["winners"] == []


def test_only_a_paired_phone_takes_up_a_game(table, post):
    path = put_away(table, "35421")
    assert table.call("POST", f"{path}/take-up").status == 401
    assert post(f"{path}/take-up").json["turn_total"] == 8


def test_a_program_names_the_roll_to_hand_over(table, post):
    table.play("66666", "11111", "33333")
    state = post("/api/moves", move="next-players-roll", number=2).json
    assert (state["scores"]["Ann"], state["player"], state["turn_total"]) == (30, "Ben", 20)


@pytest.mark.parametrize("past", [False, True])
def test_a_preview_names_the_rolls_that_go_and_the_new_scores_and_changes_nothing(table, post, past):
    table.play("35421", "346", "stop")
    path = f"/ui/games/{table.loop.snapshot.game_id}"
    if past:
        table.start("fifty")
    harmless = post(f"{path}/mend", move=2, was=[3, 4, 6], values=[3, 4, 4], preview=True).json
    assert {"player": "Ann", "was": 21, "now": 19} in harmless["scores"]
    costly = post(f"{path}/mend", move=1, was=[3, 5, 4, 2, 1], values=[2, 5, 4, 2, 1], preview=True).json
    assert [move["values"] for move in costly["dropped"]] == [[3, 4, 6]]
    assert table.call("GET", path, token=table.pair()).json["scores"]["Ann"] == 21


def test_with_no_camera_no_roll_can_be_reported(table):
    assert table.call("GET", "/ui/reports?back=1", token=table.pair()).json == {"kept": False}
