"""Deleting one player costs no one else anything, and no name is kept without need."""

import pytest

from pi.storage import PALETTE, Store
from scoring import Join, Leave, Rename, Roll, mend, new_game
from tests.support.disks import contents
from tests.support.games import drop_dead, fifty, play
from tests.support.pictures import save_picture


@pytest.fixture
def store(tmp_path):
    with Store.open(tmp_path) as store:
        yield store


def make(store, *moves):
    for move in moves:
        store.save(store.game.apply(move))


def pictured_roll(store):
    picture = save_picture(store.pictures, store.game_id, b"dice", questioned=True)
    make(store, Roll((1, 2), picture))
    return picture


def known(store):
    return sorted(player["name"] for player in store.history.players())


def test_only_the_deleted_players_own_pictures_go(store):
    store.start(fifty(players=("Player 1", "Ben")))
    make(store, Rename("Player 1", "Ann"))
    anns, bens = pictured_roll(store), pictured_roll(store)
    store.forget_player("Player 1")
    assert store.pictures.load(anns) and store.pictures.load(bens)
    store.forget_player("Ben")
    assert (store.pictures.load(anns), store.pictures.load(bens)) == (b"dice", None)


def test_every_earlier_name_goes_with_a_renamed_player(store, tmp_path):
    store.start(fifty("66 12", players=("Zebedee", "Ben")))
    make(store, Rename("Zebedee", "Zebby"), Roll((1, 1)), Rename("Zebby", "Zeb"))
    store.save(mend(store.game, 2, (2, 2)).game)
    scores = store.game.state.scores
    store.forget_player("Zeb")
    assert b"zeb" not in b"".join(contents(tmp_path).values()).lower()
    assert "zeb" not in "".join(store.history.export("json")).lower()
    assert (store.game.state.scores, store.game.undo().state.scores, known(store)) == (
        scores,
        (30, 0),
        ["Ben"],
    )


def test_the_earlier_name_that_a_release_left_behind_goes_too(store):
    store.start(fifty("66 12", players=("Zebedee", "Ben")))
    make(store, Rename("Zebedee", "Former player"))  # as a deletion used to leave it
    past = store.game_id
    store.start(fifty())
    store.tidy()
    assert "Zebedee" not in "".join(store.history.export("json"))
    assert store.history.game(past).scores == {"Former player": 25, "Ben": 0}


def test_a_name_that_another_player_has_taken_over_stays(store):
    store.start(fifty("66 12", players=("Ann", "Ben")))
    make(store, Rename("Ann", "Zeb"), Rename("Ben", "Ann"))
    store.forget_player("Zeb")
    assert store.game.players == ("Former player", "Ann")


def test_names_that_never_played_are_not_kept(store):
    store.start(fifty(players=("Zebedee", "Ben")))
    store.start(fifty("12", players=("Ann", "Bne")))
    make(store, Rename("Bne", "Ben"))
    assert known(store) == ["Ann", "Ben"]


def test_a_new_game_starts_from_the_last_players_and_each_games_rules(store):
    store.start(drop_dead("11111", "target=30"))
    store.start(fifty("12", "target=25", players=("Cat", "Dev", "Eve")))
    make(store, Leave("Dev"))
    store.start(play(new_game("free", []), "123"))
    last = store.history.last_setup()
    assert (last.players, last.present) == (("Cat", "Dev", "Eve"), ("Cat", "Eve"))
    assert (last.rules["drop-dead"], last.rules["fifty"]) == ({"target": "30"}, {"target": "25"})


def test_no_one_at_the_table_loses_their_colour_to_a_newcomer(tmp_path):
    with Store.open(tmp_path) as store:
        store.start(fifty("12", players=("Ann", "Ben", "Cat")))
        store.start(fifty("12", players=("Ben",)))
        store.set_colour("Ben", PALETTE[0])  # which is Ann's too
        store.start(fifty("12", players=("Ann", "Ben")))
        seated = store.colours(store.game.players)
        store.set_colour("Cat", seated["Ben"])
        make(store, Join("Cat"), *(Join(f"Guest {number}") for number in range(len(PALETTE) - 3)))
        colours = store.colours(store.game.players)
        assert seated.items() <= colours.items()
        assert sorted(colours.values()) == sorted(PALETTE)
        assert store.colours(["Ben"]) == {"Ben": PALETTE[0]}
