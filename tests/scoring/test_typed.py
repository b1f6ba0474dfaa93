"""Names, rolls and rules from any keyboard, or pasted from a chat."""

import pytest

from scoring import BadSetup, new_game, parse_players, parse_roll, rules_for


@pytest.mark.parametrize("comma", "\uff0c\u3001\uff64\u060c\uff1b")
def test_every_scripts_comma_parts_players_and_dice(comma):
    assert parse_players(f"李明{comma}王芳") == ("李明", "王芳")
    assert parse_roll(comma.join("134")).values == (1, 3, 4)
    assert rules_for("drop-dead", {"dead": f"1{comma}6"}).chosen == {"dead": "1,6"}


@pytest.mark.parametrize("mark", "\u200e\u200f\u061c\u202a\u202c\u2068\u2069\u200b\ufeff\u00ad")
def test_unseen_marks_are_dropped(mark):
    assert parse_players(f"{mark}Sara{mark},Ben") == ("Sara", "Ben")
    assert parse_roll(f"{mark}1 3{mark} 4").values == (1, 3, 4)
    with pytest.raises(BadSetup, match="Two players"):
        new_game("fifty", ["Sam", f"sam{mark}"])


@pytest.mark.parametrize("zero", [0x660, 0x6F0, 0x966, 0xE50, 0xFF10], ids=hex)
def test_every_scripts_digits_are_read(zero):
    digits = {ord("0") + value: zero + value for value in range(10)}
    assert parse_roll("1 3 4".translate(digits)).values == (1, 3, 4)
    assert rules_for("fifty", {"target": "100".translate(digits)}).target == 100


@pytest.mark.parametrize("name", ["Drop Dead", " DROP_DEAD", "drop\u00a0dead\u200f"])
def test_a_game_goes_by_any_spelling_of_its_name(name):
    assert rules_for(name).name == "drop-dead"
