"""Each failure that the soak test has found, by name. A scene is a sitting, up to the round at fault."""

from itertools import islice

import pytest

from tests.support.watching import reader
from vision.soak.play import Mark, play
from vision.soak.script import Player

BRISK, CHILD, SLOW = Player.BRISK, Player.SMALL_CHILD, Player.SLOW
# The name, the seed, the round, the player, and a habit that shows that the script still makes this scene.
SCENES = {
    "leaning in the first throw": (10009, 0, BRISK, "leaning"),
    "leaning in a first throw of two": (10027, 0, BRISK, "leaning"),
    "leaning in a first throw of two, on another tray": (20414, 0, BRISK, "leaning"),
    "leaning, with a second read that is sure": (10102, 8, BRISK, "leaning"),
    "leaning beside one other die": (10124, 3, BRISK, "leaning"),
    "leaning only a little to the camera": (10134, 6, BRISK, "leaning"),
    "leaning among five": (10065, 5, BRISK, "leaning"),
    "leaning, before a cut": (20001, 7, BRISK, "leaning"),
    "set down by a hand the colour of the table": (10048, 6, BRISK, "set down"),
    "set down from the tips of faint fingers": (20708, 3, BRISK, "set down"),
    "set down where the last die lay": (20141, 2, BRISK, "set down"),
    "set down with the face of a die long gone": (22068, 2, SLOW, "set down"),
    "a cup the colour of the tray": (20034, 1, BRISK, "cup"),
    "a cup with less detail than the table": (20131, 3, BRISK, "cup"),
    "a cup leaves the value of three printed holes": (20664, 2, CHILD, "cup"),
    "a cup leaves the face of a dead die that it covers": (41188, 7, SLOW, "cup"),
    "a cup is read as the first die, and sets its size": (23025, 1, BRISK, "touching"),
    "slid aside under a hand-held camera": (10015, 3, BRISK, ""),
    "slid aside, a little ahead of the finger": (10074, 7, BRISK, "dead slid aside"),
    "slid aside by a hand the colour of the table": (10086, 4, BRISK, "dead slid aside"),
    "slid aside at ten frames a second": (10189, 4, BRISK, "dead slid aside"),
    "slid aside slowly": (22084, 6, SLOW, "dead slid aside"),
    "a knock, and then the focus hunts": (10116, 0, BRISK, "refocus"),
    "the focus hunts during a question": (10030, 8, BRISK, "refocus"),
    "a knock, and then a hand before any look": (20012, 9, BRISK, "knock"),
    "a knocked tray's rim passes for a hand": (20994, 2, BRISK, "nudge"),
    "a resting hand leaves a bare table": (23119, 9, BRISK, "hand rests"),
    "an old die is struck": (10047, 7, BRISK, "old die struck"),
    "an old die is struck within a heap": (10089, 6, BRISK, "old die struck"),
    "an old die is struck, and a heap passes for a hand": (10171, 8, BRISK, "old die struck"),
    "a die that was slid aside is struck": (10030, 4, BRISK, "old die struck"),
    "a die is struck after its neighbours have gone": (20104, 4, BRISK, "old die struck"),
    "a struck die shows the face of a thrown one": (20753, 7, BRISK, "old die struck"),
    "the side of a struck die has the face of the thrown one": (21496, 2, CHILD, "old die struck"),
    "two old dice are struck by one": (23593, 7, BRISK, "old die struck"),
    "thrown dice tumble across a dead one": (10171, 2, BRISK, ""),
    "a dead die is read afresh when its neighbours have gone": (22540, 2, SLOW, ""),
    "a one lands on a printed one": (10047, 6, BRISK, ""),
    "a three lands beside three printed holes": (10074, 9, BRISK, ""),
    "a die lands exactly as one lay at the start": (20633, 8, BRISK, ""),
    "a one lands where a one lay at the start, among too many": (40055, 0, BRISK, "too many"),
    "a knock slides the dice, but not a printed one": (40005, 7, BRISK, "knock"),
    "a late die lands on a sticker": (10153, 5, BRISK, "late die"),
    "a late die lands in a change of light": (10078, 6, BRISK, "late die"),
    "a three is dropped where a three lay": (41256, 5, CHILD, "dropped"),
    "a die flies over a dead one that a lamp had hidden": (41267, 9, BRISK, "snatched"),
    "a hand-held camera over a bare table": (10112, 2, BRISK, ""),
    "snatched under a hand-held camera": (10015, 7, BRISK, "snatched"),
    "snatched after dropped frames": (20098, 9, BRISK, "snatched"),
    "snatched, with one frame of the die at rest": (23303, 8, BRISK, "snatched"),
    "snatched by a hand that comes in unseen": (10152, 3, CHILD, "snatched"),
    "snatched from beside print": (23501, 6, BRISK, "snatched"),
    "the last of five is snatched before it is read": (21121, 3, BRISK, "snatched"),
    "a long row of dice is snatched": (20387, 9, BRISK, "touching"),
    "a die rolls under the hand to a printed one": (20047, 4, BRISK, "hand lingers"),
    "a die rolls under the hand with the same face as before": (20226, 7, BRISK, "hand lingers"),
    "one of two rolls under the hand, with no count": (21240, 4, CHILD, "hand lingers"),
    "one of two stops behind the fingers, with no count": (20432, 9, CHILD, "hand lingers"),
    "fingertips at the picture's edge hide one of two, with no count": (60000, 9, CHILD, "hand lingers"),
    "a die is dropped a short way and snatched": (60184, 2, CHILD, "snatched"),
    "a hand passes over a question about such dice": (21110, 9, BRISK, "hand passes"),
    "a die is dropped to the same face": (20520, 5, CHILD, "dropped"),
    "a spinning die as bright as the felt": (20322, 3, BRISK, "spinning die"),
    "a spinning die that the reader loses": (20584, 2, CHILD, "spinning die"),
    "too many, and the first rests while the others roll": (21048, 9, CHILD, "too many"),
    "five dark dice in a row, with no count": (10099, 0, BRISK, "touching"),
    "two dice touch, with no count": (20503, 5, BRISK, "touching"),
    "two dice touch in a steep view, with no count": (20894, 1, BRISK, "touching"),
    "three dice touch, with no count": (21110, 7, BRISK, "touching"),
    "five dice touch, with no count": (21151, 8, BRISK, "touching"),
    "four dice form a square, with no count": (21215, 1, BRISK, "touching"),
    "a die behind two others, with no count": (23473, 1, BRISK, "touching"),
    "the last of a row is taken for its neighbour's side": (40165, 2, BRISK, "touching"),
    "a touching die is read worse the second time": (22540, 1, SLOW, "touching"),
}
NOT_YET = {
    "a dead die is slid aside and scored, with no count": (70070, 7, BRISK, "dead slid aside"),
    "three dice are set down, and no question is put": (70204, 2, SLOW, "set down"),
    "one of three ones is left out, with no count": (70238, 5, BRISK, ""),
    "two dice are snatched, and no question is put": (70517, 4, BRISK, "snatched"),
    "a slow, pale hand gathers dice from pale wood, with no count": (60172, 3, SLOW, "cup"),
    "a white one lands exactly on a printed white one, with no count": (40132, 5, SLOW, ""),
    # The reader's slant for these is within the scatter of flat dice.
    "leaning, and seen as flat in a first throw": (22548, 0, SLOW, "leaning"),
    "leaning, and seen as flat beside one other die": (22548, 2, SLOW, "leaning"),
    "leaning, and seen as flat among dead dice": (42007, 5, BRISK, "leaning"),
    "leaning, and seen as flat in a flicker": (70205, 0, BRISK, "leaning"),
    "leaning, and seen as flat among five": (23605, 2, BRISK, "leaning"),
}
# Not mended either, but so near a limit that a processor's rounding decides them.
CLOSE_CALLS = {
    "a stack of two is scored as two flat dice": (70523, 3, BRISK, "stacked"),
    "the side of a stacked die is read as a die": (21496, 7, CHILD, "stacked"),
    "leaning alone, beside a printed one": (41037, 7, BRISK, "leaning"),
    "leaning, and read as two dice": (21120, 7, CHILD, "leaning"),
    "a stack in a steep view": (20569, 8, BRISK, "stacked"),
}


def faults(seed, index, player, habit):
    results = list(islice(play(reader(), seed, player), index + 1))
    if habit and habit not in results[-1].round.habits:
        raise LookupError("The soak's script has changed, and no longer makes this scene.")
    return [str(result) for result in results if result.failed]


@pytest.mark.parametrize("name", SCENES)
def test_a_scene(name):
    assert faults(*SCENES[name]) == []


def test_dice_snatched_with_one_half_covered_are_asked_about_before_the_next_throw_lands():
    *_, snatched, following = islice(play(reader(), 23398), 8)
    assert snatched.mark is Mark.ASKED or following.asked_first
    assert following.mark is Mark.RIGHT


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="A known limit: see docs/tracking.md")
@pytest.mark.parametrize("name", NOT_YET)
def test_a_scene_that_still_fails(name):
    assert faults(*NOT_YET[name]) == []


@pytest.mark.parametrize("name", CLOSE_CALLS)
def test_a_close_call_spoils_no_other_throw(name):
    seed, index, player, habit = CLOSE_CALLS[name]
    results = list(islice(play(reader(), seed, player), index + 2))
    assert habit in results.pop(index).round.habits
    assert [str(result) for result in results if result.failed] == []
