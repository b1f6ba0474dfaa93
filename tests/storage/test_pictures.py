"""Which pictures of rolls are kept."""

import pytest

from pi.storage import Store
from pi.storage.picture_files import DiskFiles
from pi.storage.pictures import Pictures
from scoring import Roll, mend
from tests.support.disks import contents
from tests.support.games import fifty
from tests.support.pictures import save_picture

OLD_GAME, NEW_GAME = "a" * 12, "b" * 12


def roll(store, questioned=False):
    name = save_picture(store.pictures, store.game_id, b"jpeg", questioned, {"dice": []})
    store.save(store.game.apply(Roll((1, 2), name)))
    return name


@pytest.mark.parametrize("on_disk", [True, False])
def test_only_questioned_and_corrected_rolls_outlast_their_game(tmp_path, on_disk):
    with Store.open(tmp_path if on_disk else None) as store:
        store.start(fifty())
        names = [roll(store), roll(store, questioned=True), roll(store), roll(store)]
        store.save(mend(store.game, 3, (2, 2)).game)
        store.start(fifty())
        assert all(map(store.pictures.load, names)), "the rematch can still be taken back"
        assert store.pictures.notes(roll(store)) == {"dice": []}
        assert [store.pictures.load(name) for name in names] == [None, b"jpeg", b"jpeg", None]


def test_the_oldest_go_to_stay_within_the_budget_across_restarts(tmp_path):
    names = []
    for game in [OLD_GAME] * 6 + [NEW_GAME] * 2:
        pictures = Pictures(DiskFiles(tmp_path), budget_bytes=5000)
        names.append(save_picture(pictures, game, b"x" * 1000, questioned=True))
        assert sum(map(len, contents(tmp_path).values())) <= 5000
    assert [bool(pictures.load(name)) for name in names] == [False] * 4 + [True] * 4
    assert save_picture(pictures, NEW_GAME, b"x" * 6000) is None
    assert pictures.load(names[-1])


def test_files_that_are_not_ours_are_neither_served_nor_deleted(tmp_path):
    (tmp_path / "pictures").mkdir()
    for path in (tmp_path / "holiday.jpg", tmp_path / "pictures" / "holiday.jpg"):
        path.write_bytes(b"mine")
    pictures = Pictures.open(tmp_path)
    assert save_picture(pictures, "../..", b"jpeg") is None
    assert save_picture(pictures, NEW_GAME, b"jpeg")
    pictures.delete([NEW_GAME])
    assert [pictures.load(name) for name in ("holiday", "../holiday", None)] == [None] * 3
    assert contents(tmp_path / "pictures") == {"holiday.jpg": b"mine"}


def test_notes_spoilt_by_a_pulled_plug_read_as_none(tmp_path):
    pictures = Pictures.open(tmp_path)
    name = save_picture(pictures, NEW_GAME, b"jpeg", notes={"dice": [1]})
    (tmp_path / "pictures" / f"{name}.json").write_bytes(b"\0\0\0")
    assert (pictures.notes(name), pictures.load(name)) == ({}, b"jpeg")
